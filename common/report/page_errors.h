// The pictures and statistics of one line's errors.
#pragma once

#include "common/report/markup.h"
#include "common/report/table_lines.h"

// The line has a worst input. `earlier` has the baseline's cases by name, or is NULL.
void write_line_errors(Markup *markup, const TableLine *line, GHashTable *earlier);
