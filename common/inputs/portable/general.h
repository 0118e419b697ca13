// Input families that suit any function whose arguments are all real.
#pragma once

#include "common/inputs/portable/draw.h"

// For integer arguments too.
LANE Arguments uniform_bits(Format format, Draw draw) {
    (void)format;
    return arguments_of(fill_word(draw, 0), fill_word(draw, 1), fill_word(draw, 2));
}

LANE uint64_t real_in_binades(Format format, Draw draw, uint64_t position, int64_t least, int64_t most) {
    const uint64_t shape = shape_word(draw, position);
    return with_random_sign(
        format, with_exponent(format, between(shape >> 1, least, most), fill_word(draw, position)), shape);
}

LANE Arguments reals_in_binades(Format format, Draw draw, int64_t least, int64_t most) {
    return arguments_of(real_in_binades(format, draw, 0, least, most),
                        real_in_binades(format, draw, 1, least, most),
                        real_in_binades(format, draw, 2, least, most));
}

// Every binade is as likely, those of the subnormals too.
LANE Arguments any_binade(Format format, Draw draw) {
    return reals_in_binades(format, draw, etiny_of(format), format.emax);
}

// From 2^-8 to past the largest exponent.
LANE Arguments moderate_reals(Format format, Draw draw) {
    return reals_in_binades(format, draw, -8, format.bits == 64 ? 10 : format.bits == 32 ? 7 : 4);
}

LANE uint64_t patterned_real(Format format, Draw draw, uint64_t position) {
    const uint64_t shape = shape_word(draw, position);
    const int64_t exponent = (shape & 2) != 0 ? between(shape >> 2, etiny_of(format), format.emax)
                                              : between(shape >> 2, -4, format.precision);
    const uint64_t fraction = patterned(shape >> 20, fill_word(draw, position), format.precision);
    return with_random_sign(format, with_exponent(format, exponent, fraction), shape);
}

// Short significands and long runs of ones; among them small integers, halves and neighbours of powers of
// two.
LANE Arguments patterned_reals(Format format, Draw draw) {
    return arguments_of(patterned_real(format, draw, 0), patterned_real(format, draw, 1),
                        patterned_real(format, draw, 2));
}

LANE uint64_t edge_or_patterned(Format format, Draw draw, uint64_t position) {
    const uint64_t shape = shape_word(draw, position + 3);
    return (shape >> 63) != 0 ? edge_real(format, shape) : patterned_real(format, draw, position);
}

// Boundary values beside ordinary ones.
LANE Arguments edge_reals(Format format, Draw draw) {
    return arguments_of(edge_or_patterned(format, draw, 0), edge_or_patterned(format, draw, 1),
                        edge_or_patterned(format, draw, 2));
}
