// Cutting down the lanes of a failing call. A worker tries the results in the case's own kernel, and the
// explainer in a plain one.
#pragma once

#include <string.h>

#include "common/model/finding.h"

static inline bool same_arguments(Arguments one, Arguments other) {
    return memcmp(&one, &other, sizeof one) == 0;
}

// Any lane of the vector, where the last that is given stands for the rest.
Arguments witness_lane(const Witness *witness, size_t lane);

// The same call with `own` in the first lane and `other` in the rest.
Witness witness_beside(const Witness *whole, Arguments own, Arguments other);

// The calls to try in place of one whose lane `own` is wrong, the simplest first: `own` alone, and then
// beside each of the call's other values. Returns how many there are.
size_t simpler_witnesses(const Witness *whole, Arguments own, Witness simpler[MAX_LANES + 1]);
