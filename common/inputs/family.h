// Input families as the catalog names them.
#pragma once

#include "common/inputs/portable/draw.h"
#include "reference/screen.h"

_Static_assert(DRAW_ROW_LANES *DRAW_BLOCK_ROWS == BLOCK_LANES && DRAW_ROW_LANES % ROW_LANES == 0,
               "one block shape");

typedef struct {
    const char *name; // Of its LANE function, by which the device screen calls it.
    // Fills every BLOCK_FAMILIES-th row of the block from `first_row`, from that row's first draw. Bits above
    // an argument's size may hold anything.
    void (*fill_rows)(Format tested, Format result, size_t arity, const Draw *draws, ArgumentBlock *block,
                      size_t first_row);
} Family;

// A mix is an array of shares that ends with {0}. Weights are relative, and resolve to 1 in MIX_SLOTS.
typedef struct {
    const Family *family;
    uint32_t weight;
} WeightedFamily;

// A family's aim is lost once another value replaces its second argument. This moves the first to suit that
// value, as a random word chooses.
typedef uint64_t AimFirst(Format tested, uint64_t first, uint64_t second, uint64_t word);

LANE void store_arguments(ArgumentBlock *block, size_t lane, size_t arity, Arguments made) {
    UNROLLED for (size_t k = 0; k < arity; k++) {
        block->bits[k][lane] = made.bits[k];
    }
    block->pace[lane] = 1;
}

#define FAMILY_OF(family, name, call, with_format, with_arity)                                        \
    LANE void name##_row(Format format, Format result, size_t arity, Draw draw,                       \
                         ArgumentBlock *restrict block, size_t first_lane) {                          \
        (void)result;                                                                                 \
        for (size_t i = 0; i < DRAW_ROW_LANES; i++, draw = draw_after(draw, 1)) {                     \
            store_arguments(block, first_lane + i, arity, call);                                      \
        }                                                                                             \
    }                                                                                                 \
    LANE void name##_loop(Format format, Format result, size_t arity, const Draw *draws,              \
                          ArgumentBlock *restrict block, size_t first_row) {                          \
        for (size_t row = first_row; row < DRAW_BLOCK_ROWS; row += BLOCK_FAMILIES) {                  \
            with_arity(name##_row, format, result, arity, draws[row], block, (row * DRAW_ROW_LANES)); \
        }                                                                                             \
    }                                                                                                 \
    VECTORISED static void name##_rows(Format format, Format result, size_t arity, const Draw *draws, \
                                       ArgumentBlock *restrict block, size_t first_row) {             \
        with_format(format, name##_loop, result, arity, draws, block, first_row)                      \
    }                                                                                                 \
    const Family family = {#name, name##_rows}

#define WITH_MOST_ARITY(body, format, result, arity, ...) \
    ((void)(arity), body(format, result, MAX_ARGUMENTS, __VA_ARGS__))
#define WITH_CONSTANT_ARITY(body, format, result, arity, ...) \
    ((arity) == 1   ? body(format, result, 1, __VA_ARGS__)    \
     : (arity) == 2 ? body(format, result, 2, __VA_ARGS__)    \
                    : body(format, result, 3, __VA_ARGS__))

// Each defines `const Family family` from the LANE function `name`. The last is for a family that serves
// functions of any arity, and makes no more arguments than they take.
#define REAL_FAMILY(family, name) \
    FAMILY_OF(family, name, name(format, draw), WITH_CONSTANT_FORMAT, WITH_MOST_ARITY)
#define INTEGER_FAMILY(family, name) \
    FAMILY_OF(family, name, name(format, draw), WITH_ANY_FORMAT, WITH_MOST_ARITY)
#define GENERAL_FAMILY(family, name) \
    FAMILY_OF(family, name, name(format, draw), WITH_CONSTANT_FORMAT, WITH_CONSTANT_ARITY)

// For one argument of any type, from `uint64_t name(Format tested, Format result, Draw draw)`.
#define WITH_ONE_ARGUMENT(body, format, result, arity, ...) \
    ((void)(arity), body(format, result, 1, __VA_ARGS__))
#define RESULT_FAMILY(family, name)                                                          \
    FAMILY_OF(family, name, arguments_of(name(format, result, draw), 0, 0), WITH_ANY_FORMAT, \
              WITH_ONE_ARGUMENT)

extern const Family uniform_bits_family, any_binade_family, moderate_reals_family, patterned_reals_family,
    edge_reals_family;

// Those five in even parts.
extern const WeightedFamily general_real_inputs[];

// Run-time values that suit the usual literals, whatever the function.
extern const WeightedFamily literal_partner_inputs[];
