// The screens of pow, pown and powr.
#pragma once

#include "reference/portable/exponential.h"

// The exponent t = y log2(x) is held to the relative error of the logarithm, and the result to ln(2) times
// the absolute error of t. In float, |t| < 151 where an ulp depends on the value: 2^-42.2, and 2^-46 from
// exp2. In double, |t| < 1076: 2^-65.4, and 2^-69.
#define POWER_NARROW_ERROR 0x1p-42
#define POWER_WIDE_ERROR 0x1p-65

// exp2(y log2(x)) for x >= 0, with the NaNs that the product gives: 0 times inf, or a NaN argument.
LANE Truth power_of_magnitude(Format format, double x, double y) {
    const bool wide = format.bits == 64;
    const Pair finite_log = wide ? long_log2(reduced_any(x)) : pair_of(short_log2(reduced_normal(x)), 0);
    const double log = x == 0 ? -DOUBLE_INFINITY : x < DOUBLE_INFINITY ? finite_log.high : x;
    const Pair t = pair_times(pair_of(log, finite_log.low), y);
    const Truth narrow = short_exp2(t.high);
    const Truth value = wide ? long_exp2(t) : plain_truth(narrow.high * power_of_two(narrow.exponent));
    const double beyond = t.high > 0 ? DOUBLE_INFINITY : t.high < 0 ? 0 : t.high;
    return choose_truth(magnitude(t.high) < format.emax + 200, value, plain_truth(beyond));
}

LANE Truth signed_power(Format format, double x, double y) {
    const double size = magnitude(x);
    const double shift = magnitude(y) < 0x1p52 ? 0x1p52 : 0;
    const double shifted = magnitude(y) + shift; // Its last bit is that of the whole number nearest y.
    const bool whole = shifted - shift == magnitude(y);
    const uint64_t sign = (whole & (shifted < 0x1p53)) ? bits_of(x) & bits_of(shifted) << 63 : 0;
    const bool one = (y == 0) | (x == 1) | ((x == -1) & whole);
    const bool invalid = (x < 0) & (size < DOUBLE_INFINITY) & !whole;
    const Truth value =
        choose_truth(one | invalid, plain_truth(one ? 1 : DOUBLE_NAN), power_of_magnitude(format, size, y));
    return truth_of(double_of(bits_of(value.high) ^ sign), double_of(bits_of(value.low) ^ sign),
                    value.exponent);
}

LANE Truth pow_lane(Format format, Arguments in) {
    return signed_power(format, real_argument(format, in, 0), real_argument(format, in, 1));
}

LANE Truth pown_lane(Format format, Arguments in) {
    return signed_power(format, real_argument(format, in, 0), to_real(int_argument(in, 1)));
}

LANE Truth powr_lane(Format format, Arguments in) {
    const double x = real_argument(format, in, 0);
    return choose_truth(x < 0, plain_truth(DOUBLE_NAN),
                        power_of_magnitude(format, magnitude(x), real_argument(format, in, 1)));
}
