// The report as text on standard output.
#pragma once

#include "common/model/results.h"

void print_heading(const RunResults *results);

// `program` starts each replay command.
void print_summary(const RunResults *results, const char *program, bool verbose);
