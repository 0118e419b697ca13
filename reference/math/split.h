// A number as fraction and exponent, for the definitions of exact.h.
#pragma once

#include "reference/math/define.h"
#include "reference/math/exact.h"
#include "reference/math/working.h"

LANE bool is_finite(double value) {
    return magnitude(value) < DOUBLE_INFINITY;
}

LANE int64_t blend_integers(bool first, int64_t a, int64_t b) {
    return (int64_t)bits_of(blend(first, double_of((uint64_t)a), double_of((uint64_t)b)));
}

// A number as fraction * 2^exponent, with the fraction's magnitude in [1, 2). Zero, inf and NaN are their own
// fractions, with an exponent far below or above any other.
typedef struct {
    double fraction;
    int64_t exponent;
} Split;

enum { FAR_EXPONENT = 5000 };

LANE Split split(Format format, double value) {
    // A subnormal's pattern is its value in units of 2^-1074; arithmetic on the subnormal itself is slow.
    const double size = magnitude(value);
    const bool subnormal = is_wide(format) & (size < 0x1p-1022);
    const double normal = blend(subnormal, double_of(bits_of(size) | bits_of(0x1p52)) - 0x1p52, size);
    const double fraction = double_of((bits_of(normal) & DOUBLE_FRACTION) | bits_of(1.0));
    const bool regular = bits_of(size) - 1 < bits_of(DOUBLE_INFINITY) - 1;
    const int64_t exponent = exponent_of(normal) - blend_integers(subnormal, 1074, 0);
    const int64_t far = size == 0 ? -FAR_EXPONENT : FAR_EXPONENT;
    return (Split){blend(regular, with_sign_of(fraction, value), value),
                   blend_integers(regular, exponent, far)};
}

LANE Split split_argument(Format format, Arguments in, int32_t position) {
    return split(format, real_argument(format, in, position));
}
