// The results that the judge accepts for one call, as spans that a program with no reference can test.
#pragma once

#include "common/opencl/reproducer.h"
#include "reference/subject.h"

// Fills in the check of one output, of which `got` is refused. `results` has the other outputs.
void find_permitted(const Subject *subject, Arguments in, const uint64_t results[MAX_OUTPUTS], size_t output,
                    uint64_t got, Check *check);

// Adds a check for each output that is to blame for the finding, at that output's place. `negates_true` if
// the kernel stores a vector's true as 1.
void check_outputs(Reproducer *reproducer, const Subject *subject, const Finding *finding,
                   const Check places[MAX_OUTPUTS], Width width, bool negates_true);
