#include "test_integer/inputs.h"

LANE uint64_t nudge(uint64_t shape) {
    return (uint64_t)between(shape, -2, 2);
}

// Exactly `length` bits, from 0 to 64.
LANE uint64_t of_length(uint64_t fill, int64_t length) {
    return length <= 0 ? 0 : (fill | DOUBLE_SIGN) >> ((64 - length) & 63);
}

// In even parts: any length; any length and any number of trailing zeros; a power of two or a neighbour; all
// bits random. Half of each are complemented, which gives negative values and runs of ones.
LANE uint64_t varied(Format format, Draw draw, uint64_t position) {
    const uint64_t shape = shape_word(draw, position);
    const uint64_t fill = fill_word(draw, position);
    const uint64_t kind = shape & 3;
    const uint64_t any_length = of_length(fill, between(shape >> 8, 0, format.bits));
    const int64_t place = between(shape >> 24, 0, format.bits - 1) & 63;
    const uint64_t power = (UINT64_C(1) << place) + nudge(shape >> 40);
    const uint64_t value = kind == 0   ? any_length
                           : kind == 1 ? (any_length | 1) << place
                           : kind == 2 ? power
                                       : fill;
    return value ^ -((shape >> 2) & 1);
}

// Under the width; within two widths of zero; beside a multiple of the width, huge ones too; anything.
LANE uint64_t rotation_count(Format format, Draw draw, uint64_t position) {
    const uint64_t shape = shape_word(draw, position + 3);
    const uint64_t any = varied(format, draw, position);
    const uint64_t kind = shape & 3;
    const uint64_t within = (uint64_t)between(shape >> 8, 0, format.bits - 1);
    const uint64_t around =
        (uint64_t)between(shape >> 8, -2 * (int64_t)format.bits, 2 * (int64_t)format.bits);
    const uint64_t multiple = (any & -(uint64_t)format.bits) + (uint64_t)between(shape >> 8, -1, 1);
    return kind == 0 ? within : kind == 1 ? around : kind == 2 ? multiple : any;
}

LANE Arguments rotations(Format format, Draw draw) {
    return arguments_of(varied(format, draw, 0), rotation_count(format, draw, 1),
                        rotation_count(format, draw, 2));
}

INTEGER_FAMILY(rotations);

const Share rotate_inputs[] = {{&rotations_family, 1}, {&uniform_bits_family, 1}, {0}};
