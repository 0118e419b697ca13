// The dialect of the portable/ folders, whose headers compile as both C and OpenCL C.
// A LANE function handles one input. It uses integer operations and correctly rounded + - * / fma alone, so
// every host and device gets the same bits, and selects in place of branches, so that host loops vectorise.
#pragma once

#ifdef __OPENCL_VERSION__
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;
#define UINT64_C(digits) digits##UL
#define LANE static inline
#else
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#define LANE static inline __attribute__((always_inline))
#endif

#define UNROLLED _Pragma("GCC unroll 32")
#define DOUBLE_SIGN (UINT64_C(1) << 63)
#define DOUBLE_FRACTION ((UINT64_C(1) << 52) - 1)
#define DOUBLE_INFINITY ((double)INFINITY)
#define DOUBLE_NAN ((double)NAN)

typedef union {
    double real;
    uint64_t bits;
} DoubleBits;

typedef union {
    float real;
    uint32_t bits;
} FloatBits;

LANE uint64_t bits_of(double value) {
    DoubleBits both = {.real = value};
    return both.bits;
}

LANE double double_of(uint64_t bits) {
    DoubleBits both = {.bits = bits};
    return both.real;
}

LANE double magnitude(double value) {
    return double_of(bits_of(value) & ~DOUBLE_SIGN);
}

LANE double with_sign_of(double value, double sign) {
    return double_of((bits_of(value) & ~DOUBLE_SIGN) | (bits_of(sign) & DOUBLE_SIGN));
}

LANE bool is_nan(double value) {
    return value != value;
}

LANE int64_t clamp_integer(int64_t value, int64_t least, int64_t most) {
    const int64_t raised = value < least ? least : value;
    return raised > most ? most : raised;
}

// A NaN passes through.
LANE double clamp_real(double value, double least, double most) {
    const double raised = value < least ? least : value;
    return raised > most ? most : raised;
}

// -1023 for zero and subnormals, 1024 for inf and NaN.
LANE int64_t exponent_of(double value) {
    return (int64_t)((bits_of(value) >> 52) & 0x7ff) - 1023;
}

// For exponents in [-1022, 1023].
LANE double power_of_two(int64_t exponent) {
    return double_of((uint64_t)(exponent + 1023) << 52);
}

// For exponents in [-2044, 2046]. Exact unless the result is subnormal or overflows.
LANE double scaled(double value, int64_t exponent) {
    const int64_t first = clamp_integer(exponent, -1022, 1023);
    return value * power_of_two(exponent - first) * power_of_two(first);
}

// Ties go to even. Any argument.
LANE double nearest_whole(double value) {
    const double size = magnitude(value);
    return with_sign_of(size < 0x1p52 ? (size + 0x1p52) - 0x1p52 : size, value);
}

// Conversions for magnitudes under 2^51; AVX2 has no instruction for either.
LANE int64_t to_integer(double value) {
    return (int64_t)(bits_of(value + 0x1.8p52) - bits_of(0x1.8p52));
}

LANE double to_real(int64_t value) {
    return double_of((uint64_t)value + bits_of(0x1.8p52)) - 0x1.8p52;
}

// 2^place, for a place under 64. GCC 12 does not vectorise the shift of a constant by a variable.
LANE uint64_t single_bit(uint64_t place) {
    return (bits_of(power_of_two((int64_t)(place & 31)) + 0x1p52) & DOUBLE_FRACTION) << (place & 32);
}

// The output function of SplitMix64.
LANE uint64_t scramble(uint64_t word) {
    word = (word ^ (word >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    word = (word ^ (word >> 27)) * UINT64_C(0x94d049bb133111eb);
    return word ^ (word >> 31);
}

#define GOLDEN_STEP UINT64_C(0x9e3779b97f4a7c15)

// Word `counter` of the random stream named by `key`.
LANE uint64_t random_word(uint64_t key, uint64_t counter) {
    return scramble(key + counter * GOLDEN_STEP);
}
