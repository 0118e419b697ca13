// The verdict on one call. With the reference's truths it is never JUDGED_UNSURE.
#pragma once

#include "reference/subject.h"

typedef enum { JUDGED_PASS, JUDGED_FAIL, JUDGED_UNSURE, JUDGED_UNDEFINED } Outcome;

typedef struct {
    Outcome outcome;
    Rule rule; // The one broken, on a failure.
    Observation observation;
    // The error in ulps lies between these. It is 0 for a result that only flushing or latitude explains, and
    // for the right result of a correctly rounded function.
    double least_error, most_error;
} Verdict;

// The bound on this input; its force is UNDEFINED if the arguments alone put the input out of bounds.
Bound judge_bound(const Subject *subject, Arguments in);

// The same for a block. The first finds its first lanes that are undefined whatever their bounds, and the
// second gives the bounds of the others.
void judge_arguments(const Subject *subject, const ArgumentBlock *in, size_t lanes, bool *is_undefined);
void judge_bounds(const Subject *subject, const ArgumentBlock *in, BoundBlock *bounds);

// JUDGED_PASS if the spec says what the results of this input must be.
Outcome judge_input(const Subject *subject, Bound bound, const Truths *truths);

// The same under finite math for the screen's values of a real output, where the bounds are not UNDEFINED.
void judge_overflows(Format format, const TruthBlock *truths, uint8_t *outcomes);

// The correctly rounded value of an output.
uint64_t judge_wanted(const Subject *subject, const Truths *truths, size_t output);

// What is left of a failure whose bound is DERIVED, since relaxed math permits a formula too.
Verdict by_formula(const Subject *subject, Arguments in, Bound bound, uint64_t got, Verdict verdict);

Verdict judge(const Subject *subject, Arguments in, const Truths *truths, const uint64_t got[MAX_OUTPUTS]);
