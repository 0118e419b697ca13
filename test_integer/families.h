// What the families of integer inputs are built from.
#pragma once

#include "common/inputs/family.h"

extern const Family varied_integers_family, rotations_family, sums_at_limits_family,
    products_at_limits_family;

LANE uint64_t nudge(uint64_t word) {
    return (uint64_t)between(word, -2, 2);
}

// The word's low bit chooses. Masks vectorise where nested choices do not.
LANE uint64_t pick(uint64_t word, uint64_t first, uint64_t second) {
    return first ^ ((first ^ second) & -(word & 1));
}

// Exactly `length` bits, from 0 to 64.
LANE uint64_t of_length(uint64_t fill, int64_t length) {
    return length <= 0 ? 0 : (fill | DOUBLE_SIGN) >> ((64 - length) & 63);
}

// Negated if the word is odd.
LANE uint64_t either_sign(uint64_t value, uint64_t word) {
    return (value ^ -(word & 1)) + (word & 1);
}

// In even parts: any length; any length and any number of trailing zeros; a power of two or a neighbour; all
// bits random. Half of each are complemented, which gives negative values and runs of ones.
LANE uint64_t varied(Format format, Draw draw, uint64_t position) {
    const uint64_t shape = shape_word(draw, position);
    const uint64_t fill = fill_word(draw, position);
    const uint64_t any_length = of_length(fill, between(shape >> 8, 0, format.bits));
    const int64_t place = between(shape >> 24, 0, format.bits - 1) & 63;
    const uint64_t value = pick(shape, pick(shape >> 1, any_length, (any_length | 1) << place),
                                pick(shape >> 1, single_bit((uint64_t)place) + nudge(fill), fill));
    return value ^ -((shape >> 2) & 1);
}
