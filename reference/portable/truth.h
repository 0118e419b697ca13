// A true value, and its place on a format's grid.
#pragma once

#include "reference/portable/format.h"

// A real result is (high + low) * 2^exponent, where high is the double nearest high + low, and is subnormal
// only if exponent is 0. An integer result is the pattern `integer`.
typedef struct {
    double high, low;
    int64_t exponent;
    uint64_t integer;
} Truth;

LANE Truth truth_of(double high, double low, int64_t exponent) {
    Truth truth = {high, low, exponent, 0};
    return truth;
}

LANE Truth plain_truth(double value) {
    return truth_of(value, 0, 0);
}

LANE Truth integer_truth(uint64_t bits) {
    Truth truth = {0, 0, 0, bits};
    return truth;
}

// Field by field, which vectorises where a choice between structures does not.
LANE Truth choose_truth(bool first, Truth a, Truth b) {
    return truth_of(first ? a.high : b.high, first ? a.low : b.low, first ? a.exponent : b.exponent);
}

// A screen's answer for a double input that it leaves to MPFR.
LANE Truth unknown_truth(void) {
    return truth_of(1, DOUBLE_NAN, 0);
}

// A screen's value for half or float needs only one double. The exponent saturates far outside their range.
LANE Truth truth_for(Format format, Truth truth) {
    return format.bits == 64
               ? truth
               : plain_truth(truth.high * power_of_two(clamp_integer(truth.exponent, -600, 600)));
}

// The true value in units of 2^ulp_exponent, the spacing of the format in its binade.
typedef struct {
    double high, low;
    int64_t ulp_exponent;
    double whole;     // |high| rounded to an integer.
    uint64_t nearest; // The value rounded to the format, with no regard to low.
} Target;

LANE Target target_of(Format format, Truth truth) {
    // A low part that points toward zero takes a power of two into the binade below.
    const uint64_t opposed = truth.low != 0 ? (bits_of(truth.high) ^ bits_of(truth.low)) >> 63 : 0;
    const int64_t own = exponent_of(double_of(bits_of(truth.high) - opposed));
    const int64_t binade =
        clamp_integer(truth.high == 0 ? -1023 : own + truth.exponent, emin_of(format), format.emax);
    Target target;
    target.ulp_exponent = binade - (format.precision - 1);
    // Saturates under 2^-200 ulp and over 2^(emax + 2), which keeps the sign and changes no verdict.
    const int64_t shift =
        clamp_integer(truth.exponent - target.ulp_exponent, -200 - own, format.precision + 2 - own);
    target.high = scaled(truth.high, shift);
    target.low = scaled(truth.low, shift);
    target.whole = nearest_whole(magnitude(target.high));
    const uint64_t units = target.whole < 0x1p52
                               ? bits_of(target.whole + 0x1p52) - bits_of(0x1p52)
                               : bits_of(target.whole) - bits_of(0x1p52) + (UINT64_C(1) << 52);
    const uint64_t size = target.whole >= power_of_two(format.precision + 1)
                              ? infinity_bits(format)
                              : units + ((uint64_t)(binade - emin_of(format)) << (format.precision - 1));
    const uint64_t number = (size > infinity_bits(format) ? infinity_bits(format) : size) |
                            ((bits_of(truth.high) >> 63) << (format.bits - 1));
    target.nearest = is_nan(truth.high) ? quiet_nan_bits(format) : number;
    return target;
}
