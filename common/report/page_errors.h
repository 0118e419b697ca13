// The pictures and statistics of one row's errors.
#pragma once

#include "common/report/digest.h"
#include "common/report/markup.h"

// The row has a worst input. `earlier` has the baseline's cases by name, or is NULL.
void write_row_errors(Markup *markup, const DigestRow *row, GHashTable *earlier);
