// The lines that record a case's faults.
#pragma once

#include "common/model/results.h"

// A case that likely runs the same code of the driver, and may have met faults that this one had too few
// inputs, or none, to show.
enum { KIN_COUNT = 3 };

// `result` is NULL for a case that was not run, and so may be any of `kin`. Free the texts.
Texts *describe_case(const RunRecord *run, const CaseResult *result, const CaseResult *const kin[KIN_COUNT],
                     bool has_literals);

// The ceiling to list for a fault whose largest error among so many failures is this, in a format of this
// precision.
double error_ceiling(double largest, uint64_t count, int precision);
