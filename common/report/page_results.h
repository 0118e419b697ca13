// The parts of the page that go function by function. `lines` is table_lines' result.
#pragma once

#include "common/model/results.h"
#include "common/report/markup.h"

// Tables of functions by types, with the largest error against the budget.
void write_result_tables(Markup *markup, const GPtrArray *lines);

// For each function, the charts and counts of each type.
void write_result_details(Markup *markup, const GPtrArray *lines, const GPtrArray *baseline);

// The status as a coloured label.
void write_status(Markup *markup, Status status);
