// Input families as a catalog row names them.
#pragma once

#include "common/inputs/portable/draw.h"
#include "reference/screen.h"

_Static_assert(DRAW_ROW_LANES *DRAW_BLOCK_ROWS == BLOCK_LANES && DRAW_ROW_LANES % ROW_LANES == 0,
               "one block shape");

typedef struct {
    const char *name; // Of its LANE function, by which the device screen calls it.
    // Fills every BLOCK_FAMILIES-th row of the block from `first_row`, by that row's draws. Bits above an
    // argument's size may hold anything.
    void (*fill_rows)(Format tested, const RowDraws *draws, ArgumentBlock *block, size_t first_row);
} Family;

// A mix is an array of shares that ends with {0}. Weights are relative, and resolve to 1 in MIX_SLOTS.
typedef struct {
    const Family *family;
    uint32_t weight;
} Share;

LANE void store_arguments(ArgumentBlock *block, size_t lane, Arguments made) {
    block->bits[0][lane] = made.bits[0];
    block->bits[1][lane] = made.bits[1];
    block->bits[2][lane] = made.bits[2];
    block->pace[lane] = (uint16_t)made.bits[0];
}

#define FAMILY_OF(name, specialise)                                                                         \
    LANE void name##_row(Format format, RowDraws draws, ArgumentBlock *restrict block, size_t first_lane) { \
        uint64_t shape = 0;                                                                                 \
        uint64_t fill = 0;                                                                                  \
        for (uint32_t i = 0; i < DRAW_ROW_LANES; i++, shape += draws.shape_step, fill += draws.fill_step) { \
            store_arguments(block, first_lane + i, name(format, lane_draw(draws, shape, fill)));            \
        }                                                                                                   \
    }                                                                                                       \
    LANE void name##_loop(Format format, const RowDraws *draws, ArgumentBlock *restrict block,              \
                          size_t first_row) {                                                               \
        for (size_t row = first_row; row < DRAW_BLOCK_ROWS; row += BLOCK_FAMILIES) {                        \
            name##_row(format, draws[row], block, row *DRAW_ROW_LANES);                                     \
        }                                                                                                   \
    }                                                                                                       \
    VECTORISED static void name##_rows(Format format, const RowDraws *draws, ArgumentBlock *restrict block, \
                                       size_t first_row) {                                                  \
        specialise(format, name##_loop, draws, block, first_row)                                            \
    }                                                                                                       \
    const Family name##_family = {#name, name##_rows}

#define WITH_ANY_FORMAT(format, body, ...) body(format, __VA_ARGS__);

// Each defines `const Family name_family` from the LANE function `name`.
#define REAL_FAMILY(name) FAMILY_OF(name, WITH_CONSTANT_FORMAT)
#define INTEGER_FAMILY(name) FAMILY_OF(name, WITH_ANY_FORMAT)

extern const Family uniform_bits_family, any_binade_family, moderate_reals_family, patterned_reals_family,
    edge_reals_family;

// Those five in even parts.
extern const Share general_real_inputs[];

// Run-time values that suit the usual literals, whatever the function.
extern const Share literal_partner_inputs[];
