// The report as text on standard output.
#pragma once

#include "common/model/results.h"

// What the summary needs to know of the command line.
typedef struct {
    const char *program; // It starts each command that is printed.
    bool verbose;
    const GPtrArray *parts;   // The paths that --merge read, or NULL.
    bool writes_expectations; // It has --write-expect.
} Invocation;

void print_heading(const RunResults *results);
void print_summary(const RunResults *results, const Invocation *invocation);
