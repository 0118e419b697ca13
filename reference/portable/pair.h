// Double-double arithmetic: a value is high + low, about 104 bits. Bounds here and in every screen are
// relative unless they say otherwise, bar underflow, and count roundings to first order in u = 2^-53, the
// most that one adds.
// Results are not normalised, so the bounds depend on k, where each operand's low is at most k u of its high.
// Up to k = 32 all are under 2^-94, which the transcendental screens count as nothing.
#pragma once

#include "reference/portable/lane.h"

typedef struct {
    double high, low;
} Pair;

LANE Pair pair_of(double high, double low) {
    Pair pair = {high, low};
    return pair;
}

// Exact.
LANE Pair exact_sum(double a, double b) {
    const double sum = a + b;
    const double b_part = sum - a;
    return pair_of(sum, (a - (sum - b_part)) + (b - b_part));
}

// Exact if |large| >= |small| or large is 0.
LANE Pair ordered_sum(double large, double small) {
    const double sum = large + small;
    return pair_of(sum, small - (sum - large));
}

// Exact.
LANE Pair exact_product(double a, double b) {
    const double product = a * b;
    return pair_of(product, fma(a, b, -product));
}

// Drops the product of the lows, k^2 u^2, and rounds sums of (k + 1) u and (2k + 1) u: within
// (k^2 + 3k + 2) u^2. The result's k is 2k + 1.
LANE Pair pair_product(Pair a, Pair b) {
    const Pair product = exact_product(a.high, b.high);
    return pair_of(product.high, fma(a.high, b.low, fma(a.low, b.high, product.low)));
}

// One rounding: within (k + 1) u^2.
LANE Pair pair_times(Pair a, double b) {
    const Pair product = exact_product(a.high, b);
    return pair_of(product.high, fma(a.low, b, product.low));
}

// large + a b, for |large| >= 2 |a b| or large = 0, where large - sum is exact (Sterbenz). It rounds sums of
// u, (2k + 1) u and (3k + 1) u of the result: within (5k + 3) u^2.
LANE Pair plus_times(Pair large, Pair a, double b) {
    const double sum = fma(a.high, b, large.high);
    const double lost = fma(a.high, b, large.high - sum);
    return pair_of(sum, fma(a.low, b, lost + large.low));
}

// The same with one more rounding, and the product of the lows dropped: within (k^2 + 9k + 4) u^2.
LANE Pair plus_product(Pair large, Pair a, Pair b) {
    const Pair sum = plus_times(large, a, b.high);
    return pair_of(sum.high, fma(a.high, b.low, sum.low));
}

// The remainder is (2k + 2) u of a, the result's k. Its three roundings add (3k + 6) u^2, and the inverse is
// off by (k + 2) u: within (2k^2 + 9k + 10) u^2, or 21 u^2 for k = 1.
LANE Pair pair_quotient(Pair a, Pair b) {
    const double inverse = 1 / b.high;
    const double first = a.high * inverse;
    return pair_of(first, fma(-first, b.low, fma(-first, b.high, a.high) + a.low) * inverse);
}

// Makes high the double nearest the value.
LANE Pair pair_normalised(Pair a) {
    return ordered_sum(a.high, a.low);
}

// Folded at compile time for a constant, so that series need no tables.
LANE Pair pair_reciprocal(double whole) {
    const double high = 1 / whole;
    return pair_of(high, fma(-high, whole, 1.0) / whole);
}
