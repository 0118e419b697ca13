// Input families as a catalog row names them.
#pragma once

#include "common/inputs/portable/draw.h"
#include "reference/screen.h"

_Static_assert((int)DRAW_ROW_LANES == (int)ROW_LANES && (int)DRAW_BLOCK_ROWS == (int)BLOCK_ROWS,
               "one block shape");

typedef struct {
    const char *name; // Of its LANE function, by which the device screen calls it.
    // Fills ROW_LANES lanes of the block from `first_lane`. Bits above an argument's size may hold anything.
    void (*fill_row)(Format tested, RowDraws draws, ArgumentBlock *block, size_t first_lane);
} Family;

// A mix is an array of shares that ends with {0}. Weights are relative, and resolve to 1 in MIX_SLOTS.
typedef struct {
    const Family *family;
    uint32_t weight;
} Share;

#define FAMILY_OF(name, specialise)                                                                    \
    LANE void name##_lane(Format format, RowDraws draws, uint64_t shape, uint64_t fill,                \
                          ArgumentBlock *block, size_t lane) {                                         \
        const Arguments made = name(format, lane_draw(draws, shape, fill));                            \
        block->bits[0][lane] = made.bits[0];                                                           \
        block->bits[1][lane] = made.bits[1];                                                           \
        block->bits[2][lane] = made.bits[2];                                                           \
    }                                                                                                  \
    LANE void name##_lanes(Format format, RowDraws draws, ArgumentBlock *restrict block,               \
                           size_t first_lane) {                                                        \
        uint64_t shape = 0;                                                                            \
        uint64_t fill = 0;                                                                             \
        for (uint32_t i = 0; i < ROW_LANES; i++, shape += draws.shape_step, fill += draws.fill_step) { \
            name##_lane(format, draws, shape, fill, block, first_lane + i);                            \
        }                                                                                              \
    }                                                                                                  \
    VECTORISED static void name##_row(Format format, RowDraws draws, ArgumentBlock *restrict block,    \
                                      size_t first_lane) {                                             \
        specialise(format, name##_lanes, draws, block, first_lane)                                     \
    }                                                                                                  \
    const Family name##_family = {#name, name##_row}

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
