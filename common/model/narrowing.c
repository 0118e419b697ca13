#include "common/model/narrowing.h"

#include <glib.h>

// Sizes at which compilers pick a shorter instruction or divide in floating point, and one bit more, at which
// they must not. One bit less than the type makes a signed operand known to be positive.
static const Narrowing of_8_bits[] = {4, 7};
static const Narrowing of_16_bits[] = {8, -8, 9, 15};
static const Narrowing of_32_bits[] = {7, 8, -8, 9, 15, 16, -16, 17, -17, 23, -23, 24, -24, 25, -25, 31};
static const Narrowing of_64_bits[] = {8, -8, 16, -16, 23, -23, 24, -24, 25, -25, 31, 32, -32, 33, -33, 63};

Narrowings narrowings_of(Type integer) {
    static const Narrowings by_size[] = {{of_8_bits, G_N_ELEMENTS(of_8_bits)},
                                         {of_16_bits, G_N_ELEMENTS(of_16_bits)},
                                         {of_32_bits, G_N_ELEMENTS(of_32_bits)},
                                         {of_64_bits, G_N_ELEMENTS(of_64_bits)}};
    return by_size[(integer - TYPE_CHAR) / 2];
}

uint32_t narrowed_positions(const Subject *subject, uint32_t scalar_positions) {
    uint32_t positions = 0;
    for (size_t k = 0; k < subject->arity; k++) {
        if (subject->argument_formats[k].bits == subject->format.bits) {
            positions |= ONLY(k);
        }
    }
    return positions & ~scalar_positions;
}

bool narrowing_fits(const Subject *subject, uint32_t scalar_positions, Arguments in, Narrowing narrowing) {
    const uint32_t positions = narrowed_positions(subject, scalar_positions);
    for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        const uint64_t changed = (narrowed(narrowing, in.bits[k]) ^ in.bits[k]) & all_bits(subject->format);
        if ((positions & ONLY(k)) && changed) {
            return false;
        }
    }
    return true;
}
