// Number formats. A value of any format travels as its bit pattern in the low bits of a uint64_t.
#pragma once

#include "reference/portable/lane.h"

typedef struct {
    int32_t bits;
    int32_t precision; // Significant bits; 0 for an integer format.
    int32_t emax;
    int32_t is_signed;
} Format;

#define HALF_FORMAT ((Format){16, 11, 15, 1})
#define FLOAT_FORMAT ((Format){32, 24, 127, 1})
#define DOUBLE_FORMAT ((Format){64, 53, 1023, 1})

enum { MAX_ARGUMENTS = 3, MAX_OUTPUTS = 2 };

typedef struct {
    uint64_t bits[MAX_ARGUMENTS];
} Arguments;

LANE bool is_real(Format format) {
    return format.precision != 0;
}

LANE int64_t emin_of(Format format) {
    return 1 - format.emax;
}

// The exponent of the smallest subnormal.
LANE int64_t etiny_of(Format format) {
    return emin_of(format) - (format.precision - 1);
}

LANE uint64_t sign_bit(Format format) {
    return UINT64_C(1) << (format.bits - 1);
}

LANE uint64_t all_bits(Format format) {
    return ~UINT64_C(0) >> (64 - format.bits);
}

LANE uint64_t smallest_normal_bits(Format format) {
    return UINT64_C(1) << ((format.precision - 1) & 63);
}

LANE uint64_t one_bits(Format format) {
    return (uint64_t)format.emax << (format.precision - 1);
}

LANE uint64_t infinity_bits(Format format) {
    return sign_bit(format) - smallest_normal_bits(format);
}

LANE uint64_t quiet_nan_bits(Format format) {
    return infinity_bits(format) | (smallest_normal_bits(format) >> 1);
}

LANE uint64_t magnitude_bits(Format format, uint64_t bits) {
    return bits & (sign_bit(format) - 1);
}

LANE bool is_inf_or_nan_bits(Format format, uint64_t bits) {
    return magnitude_bits(format, bits) >= infinity_bits(format);
}

LANE bool is_nan_bits(Format format, uint64_t bits) {
    return magnitude_bits(format, bits) > infinity_bits(format);
}

LANE bool is_signaling(Format format, uint64_t bits) {
    return is_nan_bits(format, bits) & (magnitude_bits(format, bits) < quiet_nan_bits(format));
}

LANE bool is_subnormal_bits(Format format, uint64_t bits) {
    return magnitude_bits(format, bits) - 1 < smallest_normal_bits(format) - 1;
}

// The value of an integer format's pattern, sign-extended if the format is signed.
LANE int64_t decode_integer(Format format, uint64_t bits) {
    const uint64_t sign = format.is_signed ? sign_bit(format) : 0;
    return (int64_t)(((bits & all_bits(format)) ^ sign) - sign);
}

// Exact. Subnormal halves and floats become normal doubles without passing through a float unit.
LANE double decode_real(Format format, uint64_t bits) {
    if (format.bits == 64) {
        return double_of(bits);
    }
#ifndef __OPENCL_VERSION__ // A device may flush floats.
    if (format.bits == 32) {
        FloatBits both = {.bits = (uint32_t)bits};
        return (double)both.real;
    }
#endif
    const uint64_t size = magnitude_bits(format, bits);
    const uint64_t aligned = size << (53 - format.precision);
    const double least = power_of_two(emin_of(format));
    const double finite = size < smallest_normal_bits(format)
                              ? double_of(aligned | bits_of(least)) - least
                              : double_of(aligned + ((uint64_t)(1023 - format.emax) << 52));
    const uint64_t wide =
        size >= infinity_bits(format) ? aligned | bits_of(DOUBLE_INFINITY) : bits_of(finite);
    return double_of(wide | ((bits & sign_bit(format)) << (64 - format.bits)));
}

// Rounds to nearest, ties to even. Every NaN becomes the positive quiet one, since hosts differ in NaNs.
LANE uint64_t encode_real(Format format, double value) {
    if (format.bits == 64) {
        return is_nan(value) ? quiet_nan_bits(format) : bits_of(value);
    }
#ifndef __OPENCL_VERSION__
    if (format.bits == 32) {
        FloatBits both = {.real = (float)value};
        return is_nan(value) ? quiet_nan_bits(format) : both.bits;
    }
#endif
    const double size = clamp_real(magnitude(value), 0, power_of_two(format.emax + 1));
    const int64_t binade = clamp_integer(exponent_of(size), emin_of(format), format.emax + 1);
    const double shifter = power_of_two(binade + 53 - format.precision);
    const uint64_t rounded = bits_of(size + shifter) - bits_of(shifter) +
                             ((uint64_t)(binade - emin_of(format)) << (format.precision - 1));
    return is_nan(value) ? quiet_nan_bits(format) : rounded | ((bits_of(value) >> 63) << (format.bits - 1));
}

LANE double real_argument(Format format, Arguments in, int32_t position) {
    return decode_real(format, in.bits[position]);
}

// For an argument that is an int whatever the type under test.
LANE int64_t int_argument(Arguments in, int32_t position) {
    return (int64_t)(((in.bits[position] & 0xffffffff) ^ 0x80000000) - 0x80000000);
}

// Maps patterns to unsigned ranks in the order of their values, -0 just under +0.
LANE uint64_t rank_of(Format format, uint64_t bits) {
    const bool reversed = is_real(format) && (bits & sign_bit(format)) != 0;
    return bits ^ (reversed ? all_bits(format) : format.is_signed ? sign_bit(format) : 0);
}

LANE uint64_t bits_at_rank(Format format, uint64_t rank) {
    const bool reversed = is_real(format) && (rank & sign_bit(format)) == 0;
    return rank ^ (reversed ? all_bits(format) : format.is_signed ? sign_bit(format) : 0);
}
