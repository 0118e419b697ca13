// The results file of the Khronos CTS, which its users' scripts read.
#pragma once

#include "common/model/results.h"

// "pass", "fail" or "skip" for each function. It has no word for an unfinished function, nor for one that
// failed as expected, and its "pass" means conformance: those are "fail". Free it.
char *cts_results_text(const RunResults *results);
