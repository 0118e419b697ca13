#include "test_integer/inputs.h"

#include "reference/integer/integer.h"
#include "test_integer/families.h"

LANE Arguments varied_integers(Format format, Draw draw) {
    return arguments_of(varied(format, draw, 0), varied(format, draw, 1), varied(format, draw, 2));
}

// Under the width; within two widths of zero; beside a multiple of the width, huge ones too; anything.
LANE uint64_t rotation_count(Format format, Draw draw, uint64_t position) {
    const uint64_t shape = shape_word(draw, position + 3);
    const uint64_t any = varied(format, draw, position);
    const uint64_t within = (uint64_t)between(shape >> 8, 0, format.bits - 1);
    const uint64_t around =
        (uint64_t)between(shape >> 8, -2 * (int64_t)format.bits, 2 * (int64_t)format.bits);
    const uint64_t multiple = (any & -(uint64_t)format.bits) + (uint64_t)between(shape >> 8, -1, 1);
    return pick(shape, pick(shape >> 1, within, around), pick(shape >> 1, multiple, any));
}

LANE Arguments rotations(Format format, Draw draw) {
    return arguments_of(varied(format, draw, 0), rotation_count(format, draw, 1),
                        rotation_count(format, draw, 2));
}

// Beside 0 or the sign bit, where the ranges of the unsigned and the signed type wrap round.
LANE uint64_t near_limit(Format format, uint64_t word) {
    return ((word >> 63) << (format.bits - 1)) + nudge(word);
}

// The sum or the difference lies at a limit, or the operands are equal or neighbours.
LANE Arguments sums_at_limits(Format format, Draw draw) {
    const uint64_t a = varied(format, draw, 0);
    return arguments_of(a, either_sign(a, shape_word(draw, 1)) + near_limit(format, fill_word(draw, 1)), 0);
}

// The product about fills the width, and the addend takes it to a limit.
LANE Arguments products_at_limits(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 0);
    const int64_t length = between(shape >> 8, 2, format.bits - 1);
    const uint64_t signs = format.is_signed ? shape : 0;
    const uint64_t a = either_sign(of_length(fill_word(draw, 0), length), signs);
    const uint64_t b = either_sign(
        of_length(fill_word(draw, 1), format.bits - length + between(shape >> 24, -1, 2)), signs >> 1);
    return arguments_of(a, b, near_limit(format, fill_word(draw, 2)) - a * b);
}

// Half the values lie at a bound or beside it.
LANE Arguments ordered_bounds(Format format, Draw draw) {
    const Arguments any = varied_integers(format, draw);
    const uint64_t word = fill_word(draw, 3);
    const bool ordered = (pattern_argument(format, any, 1) ^ least_bits(format)) <=
                         (pattern_argument(format, any, 2) ^ least_bits(format));
    const uint64_t beside = ((word >> 63) != 0 ? any.bits[1] : any.bits[2]) + nudge(word);
    return arguments_of((word & 0x10000) != 0 ? beside : any.bits[0], ordered ? any.bits[1] : any.bits[2],
                        ordered ? any.bits[2] : any.bits[1]);
}

LANE Arguments factors_of_24_bits(Format format, Draw draw) {
    const Format factor = {.bits = 24, .is_signed = format.is_signed};
    return arguments_of((uint64_t)decode_integer(factor, varied(factor, draw, 0)),
                        (uint64_t)decode_integer(factor, varied(factor, draw, 1)), varied(format, draw, 2));
}

// A base, an offset and a count. A quarter of the fields start at the bottom, and as many end at the top.
LANE Arguments extractions(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 0);
    const int64_t count = between(shape >> 8, 0, format.bits);
    const int64_t room = format.bits - count;
    const int64_t offset = (shape & 3) == 0 ? 0 : (shape & 3) == 1 ? room : between(shape >> 24, 0, room);
    return arguments_of(fill_word(draw, 0), (uint64_t)offset, (uint64_t)count);
}

LANE Arguments insertions(Format format, Draw draw) {
    const Arguments field = extractions(format, draw);
    return arguments_of(field.bits[0], fill_word(draw, 1), 256 * field.bits[1] + field.bits[2]);
}

// Each byte is 0x00, 0x7f, 0x80 or 0xff.
LANE uint64_t extreme_bytes(uint64_t word) {
    return (word & 0x80808080) | (word & 0x01010101) * 0x7f;
}

// The accumulator lies within a dot product's reach of a limit.
LANE Arguments saturating_dots(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 0);
    const uint64_t a = fill_word(draw, 0), b = fill_word(draw, 1);
    const uint64_t gap = either_sign(of_length(fill_word(draw, 2), between(shape >> 8, 0, 18)), shape >> 2);
    return arguments_of((shape & 1) != 0 ? extreme_bytes(a) : a, (shape & 2) != 0 ? extreme_bytes(b) : b,
                        least_bits(format) + gap);
}

INTEGER_FAMILY(varied_integers_family, varied_integers);
INTEGER_FAMILY(rotations_family, rotations);
INTEGER_FAMILY(sums_at_limits_family, sums_at_limits);
INTEGER_FAMILY(products_at_limits_family, products_at_limits);
INTEGER_FAMILY(ordered_bounds_family, ordered_bounds);
INTEGER_FAMILY(factors_of_24_bits_family, factors_of_24_bits);
INTEGER_FAMILY(extractions_family, extractions);
INTEGER_FAMILY(insertions_family, insertions);
INTEGER_FAMILY(saturating_dots_family, saturating_dots);

const WeightedFamily rotate_inputs[] = {{&rotations_family, 1}, {&uniform_bits_family, 1}, {0}};
const WeightedFamily bit_inputs[] = {{&varied_integers_family, 3}, {&uniform_bits_family, 1}, {0}};
const WeightedFamily sum_inputs[] = {
    {&sums_at_limits_family, 3}, {&varied_integers_family, 3}, {&uniform_bits_family, 2}, {0}};
const WeightedFamily product_inputs[] = {
    {&products_at_limits_family, 3}, {&varied_integers_family, 3}, {&uniform_bits_family, 2}, {0}};
const WeightedFamily integer_clamp_inputs[] = {{&ordered_bounds_family, 1}, {0}};
const WeightedFamily factor24_inputs[] = {{&factors_of_24_bits_family, 1}, {0}};
const WeightedFamily insert_inputs[] = {{&insertions_family, 1}, {0}};
const WeightedFamily extract_inputs[] = {{&extractions_family, 1}, {0}};
const WeightedFamily dot_inputs[] = {{&saturating_dots_family, 3}, {&uniform_bits_family, 1}, {0}};
