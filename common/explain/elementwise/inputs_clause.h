// The end of a fault's sentence, such as "for 2% of the values with 1 <= |x| < 8".
#pragma once

#include "common/explain/elementwise/sentence.h"

enum { SAMPLE_CALLS = 256 };

// "" if every argument is a literal. Sets the arguments whose ranges it gives. Free it.
char *inputs_clause(const Explained *explained, uint32_t *ranged);

// SAMPLE_CALLS variations: the plainest, and then others with this set of arguments drawn from their ranges.
// Free them.
Variation *sample_calls(const Explained *explained, uint32_t ranged);
