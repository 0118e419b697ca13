// The quick look that clears most results without the judge.
#pragma once

#include "reference/portable/truth.h"

// Stands for the nearest value of an unknown truth. It is the poison of output buffers, which never clears.
#define UNKNOWN_BITS UINT64_C(0xa5a5a5a5a5a5a5a5)

// What a screen's value tells of any result for its input. Errors are good to the screen's slack.
typedef struct {
    uint64_t nearest;
    double nearest_error; // NaN or infinite if even that needs the judge.
    double high, low;     // In ulps. NaN where any other result needs the judge.
    int64_t ulp_exponent;
} Expected;

// target_of for a screen's half or float value, which is one double and needs no care for its range.
LANE Target narrow_target_of(Format format, double value) {
    const uint64_t binade = (uint64_t)clamp_integer((int64_t)(bits_of(value) & bits_of(DOUBLE_INFINITY)),
                                                    (int64_t)bits_of(power_of_two(emin_of(format))),
                                                    (int64_t)bits_of(power_of_two(format.emax)));
    Target target;
    target.ulp_exponent = (int64_t)(binade >> 52) - 1023 - (format.precision - 1);
    target.high = value * power_of_two(-target.ulp_exponent);
    target.low = 0;
    target.whole = (magnitude(target.high) + 0x1p52) - 0x1p52;
    target.nearest = encode_real(format, value);
    return target;
}

LANE Target screened_target(Format format, Truth truth) {
    return format.bits == 64 ? target_of(format, truth) : narrow_target_of(format, truth.high);
}

// How far the value lies from the nearest whole number of ulps.
LANE double offset_of(Format format, Target target) {
    return magnitude(format.bits == 64 ? with_sign_of(target.whole, target.high) - target.high - target.low
                                       : target.whole - magnitude(target.high));
}

// Every prescribed result and every change of ulp lies at a value of the format, so near one only that value
// itself is cleared. Values with any of `free_bits` set are known to be neither.
LANE Expected expected_of(Format format, Truth truth, double slack, uint64_t free_bits) {
    const bool wide = format.bits == 64;
    const Target target = screened_target(format, truth);
    const double size = magnitude(target.high);
    const double offset = offset_of(format, target);
    const bool finite = magnitude_bits(format, target.nearest) < infinity_bits(format);
    const double clearance = (target.nearest & free_bits) != 0 ? DOUBLE_INFINITY : offset;
    // Far past overflow, no finite result has a finite error.
    const bool is_plain = (clearance > slack) & (size < 1.5 * power_of_two(format.precision));
    // Just past the overflow threshold, the true value may still lie under it.
    const double low = (wide & (size < DOUBLE_INFINITY)) ? target.low * with_sign_of(1, target.high) : 0;
    const double beyond = (size - power_of_two(format.precision)) + 0.5 + low <= slack ? DOUBLE_INFINITY : 0;
    const bool unknown = wide && is_nan(truth.low) & (magnitude(truth.high) < DOUBLE_INFINITY);
    Expected expected = {unknown ? UNKNOWN_BITS : target.nearest, finite ? offset : beyond,
                         is_plain ? target.high : DOUBLE_NAN, target.low, target.ulp_exponent};
    return expected;
}

// Whether a result is other than 0, 1, -1, inf and NaN.
LANE bool is_nontrivial(Format format, uint64_t bits) {
    const uint64_t size = magnitude_bits(format, bits);
    return (size - 1 < infinity_bits(format) - 1) & (size != one_bits(format));
}

// Equal patterns, or two NaNs of which the second is quiet.
LANE bool same_value(Format format, uint64_t nearest, uint64_t got) {
    return (magnitude_bits(format, got) >= quiet_nan_bits(format) ? quiet_nan_bits(format) : got) == nearest;
}

// A result in ulps, with inf standing for 2^(emax + 1): infinite or NaN if it is NaN or is far too large.
// Doubles go by way of their integer significands, since arithmetic on subnormals is slow.
LANE double in_ulps(Format format, uint64_t bits, int64_t ulp_exponent) {
    if (format.bits < 64) {
        const double top = power_of_two(format.emax + 1);
        return clamp_real(decode_real(format, bits), -top, top) * power_of_two(-ulp_exponent);
    }
    const int64_t field = (int64_t)(bits >> 52 & 0x7ff);
    const double significand =
        double_of((bits & DOUBLE_FRACTION) | bits_of(0x1p52)) - (field == 0 ? 0x1p52 : 0);
    const int64_t shift = is_nan(double_of(bits)) ? 1023 : (field == 0 ? 1 : field) - 1075 - ulp_exponent;
    return with_sign_of(significand * power_of_two(clamp_integer(shift, -900, 1023)), double_of(bits));
}

// The error of `got` in ulps; infinite or NaN if any rule but the budget could bear on it.
LANE double plain_error(Format format, Expected expected, uint64_t got) {
    const double distance = in_ulps(format, got, expected.ulp_exponent) - expected.high;
    const double error = magnitude(format.bits == 64 ? distance - expected.low : distance);
    return same_value(format, expected.nearest, got)       ? expected.nearest_error
           : got == (~expected.nearest & sign_bit(format)) ? DOUBLE_INFINITY // A zero of the other sign.
                                                           : error;
}

// Whether a result with this plain error needs the judge.
LANE bool is_suspect(double error, double limit, uint64_t got, uint64_t poison) {
    return !(error < limit) | (got == poison);
}
