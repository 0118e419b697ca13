// The comparison with a baseline, as text on standard output.
#pragma once

#include "common/model/results.h"

// Prints nothing if there was none.
void print_changes(const Changes *baseline);
