// The results that the judge accepts for one call, as spans that a program with no reference can test.
#pragma once

#include "common/device/reproducer.h"
#include "reference/subject.h"

// Fills in the check of one output, of which `got` is refused. `results` has the other outputs.
void find_permitted(const Subject *subject, Arguments in, const uint64_t results[MAX_OUTPUTS], size_t output,
                    uint64_t got, Check *check);
