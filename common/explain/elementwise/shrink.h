// Reduces a failing call to the plainest that still shows its fault.
#pragma once

#include "common/explain/elementwise/plain_trial.h"
#include "common/explain/values.h"

typedef struct {
    Trials *trials;
    Variation variation; // The plainest so far,
    TrialResult result;  // and what it gave. That is not WRONG if no plain kernel shows the fault.
} Shrinking;

// `finding` is one of the fault's failures. Values stay within the fault's region, so that they are still
// that fault's. Only `widths_to_try` are tried in place of its own, since each costs a build.
Shrinking shrink(Trials *trials, const Unexplained *unexplained, const Finding *finding,
                 uint32_t widths_to_try);

// Whether one fault can break both. Which rule a large error breaks depends on the mode.
bool rules_are_alike(Rule one, Rule other);

// Whether the variation is wrong in the way that the plainest is.
Showing shrinking_try(const Shrinking *shrinking, const Variation *variation);

// The same call at another width. A lane that the width lacks becomes the first.
Variation variation_at_width(Trials *trials, const Variation *variation, Width width);

// As a least error: any wrong result will do, even of a lone input whose result is prescribed.
#define ANY_ERROR (-1.0)

// As try_variations runs them. A result that is wrong by less than `least_error` ulps is unsettled.
void shrinking_try_many(const Shrinking *shrinking, const Variation *variations, size_t count,
                        double least_error, Showing *showings);

// One argument of the plainest call, in a set of its lanes.
typedef struct {
    const Shrinking *shrinking;
    uint32_t lanes;
    size_t position;
    double least_error;
} Varied;

// For a search along that argument. It points to `varied`.
SearchAxis axis_of(const Varied *varied);
