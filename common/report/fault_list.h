// The summary's account of the faults that no expectation covers.
#pragma once

#include "common/report/digest.h"

// All that is known of each, or of the worst few where there are many and the user has not asked for all.
void print_faults(const RunResults *results, const GPtrArray *failures, const char *program, bool verbose);

// A line for each with its replay command, and then the command that accepts them.
void print_fault_lines(const RunResults *results, const GPtrArray *failures, const char *program,
                       bool verbose);
