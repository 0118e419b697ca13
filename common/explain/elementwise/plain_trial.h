// Runs variations on the device, in a kernel as plain as a person would write, and judges what they give.
#pragma once

#include "common/explain/elementwise/variation.h"
#include "reference/judge.h"

// What the judged lane gave. A wrong result that the expectations excuse is unsettled, so that no search can
// drift from a new fault into a known one.
typedef struct {
    Showing showing;
    Verdict verdict;
    uint64_t got[MAX_OUTPUTS];
} TrialResult;

TrialResult try_variation(Trials *trials, const Variation *variation);

// Variations that differ only in their lanes, in one launch. Each must then be one small work-group; if they
// are not, only the first is run.
void try_variations(Trials *trials, const Variation *variations, size_t count, TrialResult *results);

// Whether the expectations would excuse the variation for breaking this rule by so many ulps.
bool is_known_failure(Trials *trials, const Variation *variation, Rule rule, double error);

// For one that was wrong: fills in the explanation's smallest call and its reproducer.
void describe_smallest(Trials *trials, const Variation *variation, const TrialResult *result,
                       Explanation *explanation);
