// The randomness behind one input. An input family is a LANE function
//     Arguments family(Format tested, Draw draw)
// It takes its choices (signs, exponents, counts) from shape words and its low bits from fill words. Lanes
// that share their shape words get like values.
#pragma once

#include "reference/portable/format.h"

// A row here is two of a screen's, so that it divides into groups of four vectors.
enum { DRAW_ROW_LANES = 96, DRAW_BLOCK_ROWS = 8, MIX_SLOTS = 64, BLOCK_FAMILIES = 4 };

// Any number of random words. Each is uniform, through the row's part, and independent of the others. The
// lanes of a row differ by a fixed pattern, so that only rows pay for hashing.
typedef struct {
    uint64_t row, lane;
    uint64_t spread; // The bits of each word in which the lanes of a row may differ.
} Chance;

typedef struct {
    Chance shape, fill;
} Draw;

// For numbers under 16.
LANE uint64_t chance_word(Chance chance, uint64_t number) {
    const uint64_t turn = (number * 21 + 1) % 64;
    return random_word(chance.row, number) ^
           ((chance.lane << turn | chance.lane >> (64 - turn) % 64) & chance.spread);
}

// A further set of words, which is constant over a row if this one is.
LANE Chance other_chance(Chance chance) {
    Chance other = {~chance.row, chance.lane << 11 | chance.lane >> 53, chance.spread};
    return other;
}

LANE uint64_t shape_word(Draw draw, uint64_t number) {
    return chance_word(draw.shape, number);
}

LANE uint64_t fill_word(Draw draw, uint64_t number) {
    return chance_word(draw.fill, number);
}

// Half the blocks have no row of like values.
LANE bool is_mixed(uint64_t key, uint64_t block) {
    return (random_word(~key, block) & 1) != 0;
}

// Past the first 2^24 inputs. A slow lane slows its whole vector, and unlike lanes defeat branch prediction,
// so there only one block in 16 has unlike neighbours.
LANE bool is_late(uint64_t block) {
    return block > (1 << 24) / (DRAW_ROW_LANES * DRAW_BLOCK_ROWS);
}

// Transposing puts unlike families in neighbouring lanes.
LANE bool is_transposed(uint64_t key, uint64_t block) {
    return is_mixed(key, block) && (!is_late(block) || block % 8 == 0);
}

// The place in the mix of a row's family. The rows of a block take turns among a few.
LANE uint64_t row_slot(uint64_t key, uint64_t block, uint64_t row) {
    return (random_word(~key, block) >> (8 + 8 * (row % BLOCK_FAMILIES))) % MIX_SLOTS;
}

// In the other late blocks a row is a stratum. Its lanes share their choices, which are few, and a
// sixteenth of each range. Within that they are as far apart as any, so a narrow fault is hit as often.
#define SHAPE_STRATUM UINT64_C(0x0ffffffe00000000)
#define FILL_STRATUM UINT64_C(0x0fffffffffffffff)

// The draw of a row's first lane. Of the rows of a block that is not mixed, one in 2 holds like values and
// one in 64 a single value.
LANE Draw row_draw(uint64_t key, uint64_t block, uint64_t row, bool always_alike) {
    const uint64_t choice = random_word(key, block * DRAW_BLOCK_ROWS + row);
    const bool stratum = is_late(block) && !is_transposed(key, block);
    const bool alike = always_alike || (!is_mixed(key, block) && (choice >> 8) % 2 == 0);
    const bool single = alike && (choice >> 10) % 32 == 0;
    const uint64_t shape_spread = stratum ? SHAPE_STRATUM : ~UINT64_C(0);
    const uint64_t fill_spread = stratum ? FILL_STRATUM : ~UINT64_C(0);
    Draw draw = {{choice + 1, 0, alike ? 0 : shape_spread}, {choice + 2, 0, single ? 0 : fill_spread}};
    return draw;
}

// The draw so many lanes further along the row.
LANE Draw draw_after(Draw draw, uint64_t lanes) {
    draw.shape.lane += lanes * UINT64_C(0xd1342543de82ef95);
    draw.fill.lane += lanes * GOLDEN_STEP;
    return draw;
}

LANE Arguments arguments_of(uint64_t first, uint64_t second, uint64_t third) {
    Arguments arguments = {{first, second, third}};
    return arguments;
}

// An integer in [least, most], from the low 16 bits of the word. Shift the word for another.
LANE int64_t between(uint64_t word, int64_t least, int64_t most) {
    return least + (int64_t)(((word & 0xffff) * (uint32_t)(most - least + 1)) >> 16);
}

// In [1, 2), from the top 52 bits of the word.
LANE double one_to_two(uint64_t word) {
    return double_of((word >> 12) | bits_of(1.0));
}

LANE double real_between(uint64_t word, double least, double most) {
    return fma(one_to_two(word) - 1, most - least, least);
}

LANE double signed_by(uint64_t word, double value) {
    return double_of(bits_of(value) ^ (word << 63));
}

// The pattern of a positive number with this exponent, from etiny to emax, and the word's top bits under it.
LANE uint64_t with_exponent(Format format, int64_t exponent, uint64_t word) {
    const uint64_t whole = ((word >> 1) | DOUBLE_SIGN) >> (64 - format.precision);
    const int64_t above = exponent - emin_of(format);
    const int64_t below = above < 0 ? -above & 63 : 0;
    return (whole >> below) + ((uint64_t)(above + below) << (format.precision - 1));
}

// The low bit of the word chooses.
LANE uint64_t with_random_sign(Format format, uint64_t bits, uint64_t word) {
    return bits ^ ((word & 1) << (format.bits - 1));
}

// The top `bits` of the fill with a run of zeros or of ones at one end, where carries and ties live. Takes 18
// bits of the shape.
LANE uint64_t patterned(uint64_t shape, uint64_t fill, int64_t bits) {
    const uint64_t tail = 2 * single_bit((uint64_t)between(shape, 64 - bits, 63)) - 1;
    const uint64_t run = (shape & 0x10000) != 0 ? tail : ~tail;
    return (shape & 0x20000) != 0 ? fill | run : fill & ~run;
}

// A value a few steps from a boundary: zero, the smallest normal, 1, 2, 2^(precision - 1) or infinity.
LANE uint64_t edge_real(Format format, uint64_t word) {
    const uint64_t unit = smallest_normal_bits(format);
    const uint64_t extreme = (word & 4) != 0 ? infinity_bits(format) : (word >> 3 & 1) * unit;
    const uint64_t binades = (word & 4) != 0 ? 0 : (word & 8) != 0 ? 1 : (uint64_t)format.precision - 1;
    const uint64_t boundary = (word & 2) != 0 ? extreme : one_bits(format) + binades * unit;
    const uint64_t step = (word & 16) != 0 ? 0 : (uint64_t)between(word >> 8, -3, 3);
    return with_random_sign(format, (boundary + step) & (sign_bit(format) - 1), word);
}
