// What the input families of the transcendental functions share.
#pragma once

#include "common/inputs/family.h"
#include "test_math/portable/power_inputs.h"

// Defines the Family `name` of one argument, whose pattern is an expression in `format` and `draw`.
#define UNARY_FAMILY(name, ...)                            \
    LANE Arguments name##_lane(Format format, Draw draw) { \
        return arguments_of(__VA_ARGS__, 0, 0);            \
    }                                                      \
    REAL_FAMILY(name, name##_lane)

// One of an array's elements, by the low 16 bits of the word.
#define ONE_OF(array, word) (array)[between(word, 0, (int64_t)(sizeof(array) / sizeof *(array)) - 1)]

LANE double by_format(Format format, double half, double single, double wide) {
    return format.bits == 64 ? wide : format.bits == 32 ? single : half;
}

// A finite number some steps from the value, on either side. The count has up to `most_bits` bits, every
// length as likely, and is 0 one time in 8 or so.
LANE uint64_t near_value(Format format, Draw draw, double value, int64_t most_bits) {
    const uint64_t word = fill_word(draw, 3);
    const int64_t length = clamp_integer(between(word >> 1, -most_bits / 8, most_bits), 0, 63);
    const int64_t steps = (int64_t)(word >> 1 >> (63 - length));
    const int64_t size = (int64_t)encode_real(format, magnitude(value)) + ((word & 1) != 0 ? steps : -steps);
    return (uint64_t)clamp_integer(size, 0, (int64_t)infinity_bits(format) - 1) |
           (bits_of(value) >> 63 << (format.bits - 1));
}

LANE uint64_t either_sign(Format format, Draw draw, uint64_t bits) {
    return with_random_sign(format, bits, shape_word(draw, 0) >> 63);
}

// At every distance from the value, up to a few parts in a hundred.
LANE uint64_t around(Format format, Draw draw, double value) {
    return near_value(format, draw, value, format.precision - 5);
}

// Evenly spread, with random last bits even near 0.
LANE uint64_t evenly(Format format, Draw draw, double least, double most) {
    return encode_real(format, real_between(fill_word(draw, 0), least, most)) ^
           (fill_word(draw, 0) & (format.bits == 64 ? 0xfff : 0));
}

// The general families, for what no other foresees.
#define GENERAL_FAMILIES                                       \
    {&uniform_bits_family, 2}, {&patterned_reals_family, 3}, { \
        &edge_reals_family, 2                                  \
    }

// Of either sign: from where x^2 stops counting up to 1; from 1/4 to 32; around the short fractions at which
// libraries change polynomial, such as 0.4375, 0.84375 and 22; around 1.
extern const Family small_reals_family, middling_reals_family, switch_points_family, around_unit_family;

// Evenly over [-1, 1]; every binade under 1; every positive binade; from 2 to where all are even integers.
extern const Family across_unit_family, under_unit_family, any_positive_family, many_turns_family;
