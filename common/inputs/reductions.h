// The numbers of each binade that lie nearest a multiple of pi / 2, from continued fractions.
#pragma once

#include <glib.h>

#include "reference/portable/format.h"

// Appends, as doubles, a few near even multiples and a few near odd ones for each binade from 1 up.
void add_hardest_reductions(Format format, GArray *values);
