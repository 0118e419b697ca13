// The other results that length, distance and normalize may give for small lanes.
#pragma once

#include "reference/subject.h"

// OpenCL C, Edge Case Behavior in Flush to Zero Mode: any of the subnormal lanes may be taken as zeros.
bool is_careful_result_flushed(const Mismatch *mismatch);

// OpenCL C, Geometric Functions: for a fast_ function, so may any whose square is subnormal. Even without
// flushing, fast_normalize may return its operand where the sum of the squares is subnormal.
bool is_fast_result_flushed(const Mismatch *mismatch);
