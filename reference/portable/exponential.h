// log2 and exp2, in double and in double-double, from plain series: no tables, nothing to regenerate.
#pragma once

#include "reference/portable/pair.h"
#include "reference/portable/truth.h"

#define LN2 pair_of(0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56)
#define LOG2_E pair_of(0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56)

// A positive finite number as fraction * 2^exponent, with the fraction in [sqrt(1/2), sqrt(2)).
typedef struct {
    double fraction, exponent;
} Reduced;

LANE Reduced reduced_normal(double x) {
    const uint64_t field = (bits_of(x) + (bits_of(1.0) - bits_of(0x1.6a09e667f3bcdp-1))) >> 52;
    Reduced reduced = {double_of(bits_of(x) - (field << 52) + bits_of(1.0)), to_real((int64_t)field - 1023)};
    return reduced;
}

LANE Reduced reduced_any(double x) {
    // A subnormal's pattern is its value in units of 2^-1074; arithmetic on the subnormal itself is slow.
    const bool subnormal = x < 0x1p-1022;
    Reduced reduced = reduced_normal(subnormal ? double_of(bits_of(x) | bits_of(0x1p52)) - 0x1p52 : x);
    reduced.exponent -= subnormal ? 1074 : 0;
    return reduced;
}

// The sum of square^(k - first) / (2k + 1) for k from first to last: part of the series of atanh(s) / s.
LANE double atanh_terms(double square, int32_t first, int32_t last) {
    double sum = 1.0 / (2 * last + 1);
    UNROLLED for (int32_t k = last - 1; k >= first; k--) {
        sum = fma(sum, square, 1.0 / (2 * k + 1));
    }
    return sum;
}

// log(m) = 2 atanh(s) with s = (m - 1) / (m + 1), and s^2 < 2^-5.08. The first term left out, s^18 / 19, is
// under 2^-50, and six roundings add 2^-50.4: within 2^-49.1 in all. Adding the exponent magnifies nothing,
// since |log2(m)| <= 1/2.
LANE double short_log2(Reduced x) {
    const double s = (x.fraction - 1) / (x.fraction + 1);
    return fma(s * (2 * LOG2_E.high), atanh_terms(s * s, 0, 8), x.exponent);
}

// The same series. The first term left out, s^30 / 31, is under 2^-80; those summed in plain double, from
// s^8 / 9 on, are under 2^-23.4 and good to 2 u: within 2^-75 in all. Normalised.
LANE Pair long_log2(Reduced x) {
    const Pair s = pair_quotient(pair_of(x.fraction - 1, 0), exact_sum(x.fraction, 1));
    const Pair square = pair_product(s, s);
    Pair sum = plus_product(pair_reciprocal(7), square, pair_of(atanh_terms(square.high, 4, 14), 0));
    UNROLLED for (int32_t k = 2; k >= 0; k--) {
        sum = plus_product(pair_reciprocal(2 * k + 1), square, sum);
    }
    const Pair lead = pair_product(s, pair_of(2 * LOG2_E.high, 2 * LOG2_E.low));
    return pair_normalised(plus_product(pair_of(x.exponent, 0), lead, sum));
}

// Exact up to 22!.
LANE double factorial(int32_t n) {
    double product = 1;
    UNROLLED for (int32_t k = 2; k <= n; k++) {
        product *= k;
    }
    return product;
}

// The sum of r^(k - first) / k! for k from first to last.
LANE double exp_terms(double r, int32_t first, int32_t last) {
    double divisor = factorial(last);
    double sum = 1 / divisor;
    UNROLLED for (int32_t k = last; k > first; k--) {
        divisor /= k;
        sum = fma(sum, r, 1 / divisor);
    }
    return sum;
}

// For |t| < 2^51. With |r| < 0.347, the first term left out, r^12 / 12!, is under 2^-46.7 of the sum, and the
// roundings add 4 u: within 2^-46.
LANE Truth short_exp2(double t) {
    const double whole = (t + 0x1.8p52) - 0x1.8p52;
    return truth_of(exp_terms((t - whole) * LN2.high, 0, 11), 0, to_integer(t));
}

// (e^r - 1) / r for |r| < 0.347, which is over 0.84. The terms summed in plain double, from r^5 / 6! on, are
// under 2^-17 and good to 2 u, and the first one left out, r^16 / 17!, is under 2^-72.5: within 2^-68.5.
LANE Pair long_expm1_ratio(Pair r) {
    Pair sum = pair_of(exp_terms(r.high, 6, 16), 0);
    UNROLLED for (int32_t k = 5; k >= 1; k--) {
        sum = plus_product(pair_reciprocal(factorial(k)), r, sum);
    }
    return sum;
}

// For |t| < 2^12. The series enters through e^r - 1, which is at most 0.415 of e^r: within 2^-69.
LANE Truth long_exp2(Pair t) {
    const double whole = (t.high + 0x1.8p52) - 0x1.8p52;
    const Pair r = pair_product(exact_sum(t.high - whole, t.low), LN2);
    const Pair sum = pair_normalised(plus_product(pair_of(1, 0), r, long_expm1_ratio(r)));
    return truth_of(sum.high, sum.low, to_integer(t.high));
}
