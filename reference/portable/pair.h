// Double-double arithmetic: a value is high + low, about 104 bits. Bounds are relative, barring underflow
// (Joldes, Muller and Popescu, "Tight and rigorous error bounds for basic building blocks of double-word
// arithmetic", 2017).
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

// Within 2^-102. Like the next four, it leaves low up to a few ulps of high.
LANE Pair pair_product(Pair a, Pair b) {
    const Pair product = exact_product(a.high, b.high);
    return pair_of(product.high, fma(a.high, b.low, fma(a.low, b.high, product.low)));
}

LANE Pair pair_times(Pair a, double b) {
    const Pair product = exact_product(a.high, b);
    return pair_of(product.high, fma(a.low, b, product.low));
}

// large + a b, within 2^-101. For |large| >= 2 |a b| or large = 0, where large - sum is exact (Sterbenz).
LANE Pair plus_times(Pair large, Pair a, double b) {
    const double sum = fma(a.high, b, large.high);
    const double lost = fma(a.high, b, large.high - sum);
    return pair_of(sum, fma(a.low, b, lost + large.low));
}

LANE Pair plus_product(Pair large, Pair a, Pair b) {
    const Pair sum = plus_times(large, a, b.high);
    return pair_of(sum.high, fma(a.high, b.low, sum.low));
}

// Within 2^-100.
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
