// Arithmetic in a screen's working precision, so that each formula is written once: narrow, or plain double,
// for half and float, and wide, or double-double, for double. In the first, `low` is never read. A comment
// that gives two bounds gives them in that order; reference/portable/pair.h defines u and k.
#pragma once

#include "reference/portable/exponential.h"

LANE bool is_wide(Format format) {
    return format.bits == 64;
}

LANE Pair exactly(double value) {
    return pair_of(value, 0);
}

// By masks: GCC turns a row of selects on related conditions into branches that it cannot vectorise.
LANE double blend(bool first, double a, double b) {
    return double_of(bits_of(b) ^ ((bits_of(a) ^ bits_of(b)) & -(uint64_t)first));
}

// A NaN passes through. After clamp_real, GCC would work out each later step for the limits too, and select.
LANE double at_most(double value, double most) {
    return blend(value > most, most, value);
}

LANE Pair choose(bool first, Pair a, Pair b) {
    return pair_of(blend(first, a.high, b.high), blend(first, a.low, b.low));
}

// The factor is plus or minus a power of two.
LANE Pair rescaled(Pair a, double factor) {
    return pair_of(a.high * factor, a.low * factor);
}

// Within u of the sum, or (4k + 2) u^2 of the larger operand. Normalised.
LANE Pair plus(Format format, Pair a, Pair b) {
    const Pair sum = exact_sum(a.high, b.high);
    return is_wide(format) ? ordered_sum(sum.high, sum.low + (a.low + b.low)) : exactly(sum.high);
}

// This and the next: u, or the pair's bound.
LANE Pair times(Format format, Pair a, Pair b) {
    return is_wide(format) ? pair_product(a, b) : exactly(a.high * b.high);
}

LANE Pair over(Format format, Pair a, Pair b) {
    return is_wide(format) ? pair_quotient(a, b) : exactly(a.high / b.high);
}

// u, or by a step of Newton's, with two roundings and the term that it leaves out, 4.2 u^2 for k = 1.
LANE Pair square_root(Format format, Pair a) {
    const double root = sqrt(a.high);
    const double low = (fma(-root, root, a.high) + a.low) / (2 * root);
    return pair_of(root, is_wide(format) && root != 0 ? low : 0);
}

// How many terms of a series each precision sums, and how many of the first ones double sums as pairs.
typedef struct {
    int32_t narrow, wide, paired;
} SeriesLength;

LANE double plain_series(double z, const double *divisors, int32_t count) {
    double sum = 1 / divisors[count - 1];
    UNROLLED for (int32_t k = count - 2; k >= 0; k--) {
        sum = fma(sum, z, 1 / divisors[k]);
    }
    return sum;
}

// The sum of z^k / divisors[k], where each term is under half of the one before. Where they fall fast, a
// plain sum is good to about 2 u: the roundings of its first coefficient and of its last step.
LANE Pair series(Format format, Pair z, const double *divisors, SeriesLength length) {
    if (!is_wide(format)) {
        return exactly(plain_series(z.high, divisors, length.narrow));
    }
    Pair sum = exactly(plain_series(z.high, divisors + length.paired, length.wide - length.paired));
    UNROLLED for (int32_t k = length.paired - 1; k >= 0; k--) {
        sum = plus_product(pair_reciprocal(divisors[k]), z, sum);
    }
    return sum;
}

// A number as size * sign * 2^exponent.
typedef struct {
    double size, sign;
    int64_t exponent;
} Lifted;

// Lifts a tiny double to about 2^-100, where no pair underflows. Down there each function that uses this is a
// constant, or a multiple of x or of 1 / x, to within 2^-99.
LANE Lifted lifted(Format format, double x) {
    const double size = magnitude(x);
    const bool tiny = is_wide(format) & (size < 0x1p-100) & (size != 0);
    const Reduced parts = reduced_any(size);
    return (Lifted){blend(tiny, parts.fraction * 0x1p-100, size), with_sign_of(1, x),
                    (to_integer(parts.exponent) + 100) & -(int64_t)tiny};
}

// value * 2^exponent. A zero, an infinity or a NaN is taken from `high` alone.
LANE Truth finished(Format format, Pair value, int64_t exponent) {
    if (!is_wide(format)) {
        return truth_of(value.high, 0, exponent);
    }
    const Pair normal = pair_normalised(value);
    return choose_truth((value.high != 0) & (magnitude(value.high) < DOUBLE_INFINITY),
                        truth_of(normal.high, normal.low, exponent), plain_truth(value.high));
}

// For an odd function, from its value at x.size.
LANE Truth finished_odd(Format format, Pair value, Lifted x) {
    return finished(format, rescaled(value, x.sign), x.exponent);
}

// |y| and |x| with 2^exponent taken out of both. For double, the larger is then near 1, and a smaller one is
// lifted to about 2^-100 if it is under that; `lift` is the exponent that this takes out of y besides.
typedef struct {
    double y, x;
    int64_t exponent, lift;
} Legs;

LANE double scaled_leg(double size, Reduced parts, double top) {
    const double leg = parts.fraction * power_of_two(to_integer(clamp_real(parts.exponent - top, -100, 0)));
    return blend((size > 0) & (size < DOUBLE_INFINITY), leg, size);
}

LANE Legs legs_of(Format format, double y, double x) {
    if (!is_wide(format)) {
        return (Legs){magnitude(y), magnitude(x), 0, 0};
    }
    const Reduced rise = reduced_any(magnitude(y));
    const Reduced run = reduced_any(magnitude(x));
    const double top = rise.exponent > run.exponent ? rise.exponent : run.exponent;
    return (Legs){scaled_leg(magnitude(y), rise, top), scaled_leg(magnitude(x), run, top), to_integer(top),
                  to_integer(clamp_real(rise.exponent - top + 100, -4000, 0))};
}
