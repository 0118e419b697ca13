// Shortcuts for the commonest right results that the scan cannot clear. Each costs a fraction of the judge,
// and is for a function with one real output, whose screen gave `truth`.
#pragma once

#include "reference/subject.h"

// Whether the result passes with no error and nothing to observe, though it is not `nearest`: another NaN, a
// flushed subnormal, or the other result that a correctly rounded function may give.
bool is_excused(const Subject *subject, Arguments in, Truth truth, uint64_t nearest, uint64_t got);

// As plain_error, for a true value at or next to a number of the format, and by the finer ulp where there
// are two.
double error_beside_a_number(const Subject *subject, Arguments in, Truth truth, uint64_t got);
