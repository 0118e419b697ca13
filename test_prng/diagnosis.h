// How a generator that failed on the device departs from the published one.
#pragma once

#include "test_prng/kernels.h"

// Runs the job's kernel from `start`, and appends what it finds in that lane: the first step and state word
// that differ from the model's, and the period if that is short.
void append_diagnosis(GString *note, Batch *batch, const Job *job, Width width, size_t lane, State start);
