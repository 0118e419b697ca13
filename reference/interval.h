// Interval arithmetic on floats under relaxed math. A result holds all that the operation may give: rounded
// either way or, as in a contraction, not at all, and flushed or not. An end that may overflow is infinite.
#pragma once

#include "reference/subject.h"

static const Interval any_result = {DOUBLE_NAN, DOUBLE_NAN};

static inline Interval point(double value) {
    return (Interval){value, value};
}

static inline Interval negated(Interval x) {
    return (Interval){-x.most, -x.least};
}

Interval hull(Interval x, Interval y);

// From the float at or under the interval to the one at or over it.
Interval rounded_outward(Interval x);

Interval interval_sum(Interval x, Interval y);
Interval interval_product(Interval x, Interval y);

// All that is within the bound of a value in the interval.
Interval widened(Interval exact, Bound bound);

// A function of one argument, to within its bound. It must be monotonic on x to within 2^-40 of its value,
// and its bound must be loosest at an end.
Interval interval_call(const Definition *function, BoundAt *bound_at, Interval x, bool embedded);

// A dividend that may cancel to under the bound's domain is held to the bound of its larger end.
Interval interval_quotient(Interval x, Interval y, BoundAt *bound_at, bool embedded);

// The screen's value for float arguments, which is the same on every host. `widened` covers its error.
static inline double screened_value(const Definition *function, Arguments in) {
    return function->screen->one(&(Subject){.format = FLOAT_FORMAT}, in).high;
}
