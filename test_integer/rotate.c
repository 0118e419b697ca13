// rotate, and the spellings in shifts that compilers turn into a rotation.
#include "reference/integer/integer.h"
#include "test_integer/inputs.h"
#include "test_integer/suite.h"

// Shifts are on the unsigned twin. A scalar char or short is promoted to int, so counts are masked here and
// the result is narrowed again. A shift by the whole width gives 0 or the value, and `|` makes either right.
#define VALUE "AS(UNSIGNED_T, a)"
#define MASKED(sign) "(" sign "AS(UNSIGNED_T, b) & (UNSIGNED_T)(T_BITS - 1))"
#define HALF_WIDTH "(UNSIGNED_T)(T_BITS / 2)"
#define SHIFTS(left, join, right) \
    "AS(T, CONVERT(UNSIGNED_T, (" VALUE " << " left ") " join " (" VALUE " >> " right ")))"

static const Composition compositions[] = {
    {"F(F(a, b), c)", &rotate_twice_definition, rotate_inputs, ONLY(1) | ONLY(2)},
    {SHIFTS(MASKED(""), "|", MASKED("-")), &rotate_definition, rotate_inputs, ONLY(1)},
    {SHIFTS("((UNSIGNED_T)T_BITS - " MASKED("") ")", "|", MASKED("")), &rotate_right_definition,
     rotate_inputs, ONLY(1)},
    {SHIFTS(HALF_WIDTH, "^", HALF_WIDTH), &swap_halves_definition, rotate_inputs, 0},
    {0}};

const Function rotate_functions[] = {{"rotate", INTEGER_TYPES, &rotate_definition, .inputs = rotate_inputs,
                                      .traits = THOROUGH, .count_positions = ONLY(1),
                                      .compositions = compositions},
                                     {0}};
