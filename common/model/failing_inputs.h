// The failing inputs of a case, for --failures. Where there are too many, those with the least keys are kept:
// a fair sample, which depends on the set of failures alone and not on the order in which they were found.
#pragma once

#include <glib.h>

#include "common/model/finding.h"

enum { MOST_FAILING_INPUTS = 1000 };

typedef struct {
    uint64_t key;
    Arguments in;
    uint64_t got[MAX_OUTPUTS], want[MAX_OUTPUTS];
    double error; // In ulps; 0 for an integer result.
    Rule rule;
} FailingInput;

// Under UINT64_MAX.
static inline uint64_t failing_input_key(Arguments in) {
    return random_word(random_word(random_word(1, in.bits[0]), in.bits[1]), in.bits[2]) >> 1;
}

FailingInput failing_input_of(const Finding *finding);

// Sorts them by key, and leaves each input once and no more than the most. An element may be any structure
// that starts with a FailingInput.
void failing_inputs_settle(GArray *inputs);

// Either may be NULL, which is an empty list. The result is settled.
void failing_inputs_merge(GArray **into, const GArray *other);

// Only an input whose key is under this can change the settled list.
uint64_t failing_inputs_limit(const GArray *inputs);
