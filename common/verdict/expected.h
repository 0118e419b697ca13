// The gate: holds each case's faults against the lines that list it. It works on results, so that a merged
// run is treated as any other.
#pragma once

#include "common/verdict/expectations.h"

// Where the run has no --expect file, a case keeps the lines that it had in its part.
void expected_apply(const Expectations *expectations, RunResults *results);

// For one case, perhaps unfinished, and without ever deciding that a fault is gone.
void expected_excuse(CaseResult *result, const RunRecord *run);

// Whether recording the case again would only repeat its lines.
bool is_as_recorded(const CaseResult *result);

// What a line records of the largest error in a sample: three digits, rounded up.
double sample_ceiling(double error);
