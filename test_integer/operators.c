// The operators on integers. Definitions: reference/integer/operators.c. Inputs: operator_inputs.c.
#include "reference/integer/operators.h"
#include "common/catalog/catalog.h"
#include "test_integer/inputs.h"
#include "test_integer/operator_inputs.h"
#include "test_integer/suite.h"

#define OPERATOR (SHORT_CALL | EXHAUSTIVE_SUFFICES)
#define UNARY(call, more_traits) \
    .expression = (call), .inputs = bit_inputs, .traits = OPERATOR | (more_traits)
#define BINARY(call, mix, more_traits)                                 \
    .expression = (call), .inputs = (mix), .scalar_overload = ONLY(1), \
    .traits = OPERATOR | FIRST_MAY_BE_SCALAR | (more_traits)
#define PROMOTED_WITH(call, mix, more_traits) \
    .expression = (call), .inputs = (mix), .widths = ONLY(V1), .traits = OPERATOR | (more_traits)
#define PROMOTED(call, mix) PROMOTED_WITH(call, mix, 0)

// A scalar cannot be shifted by a vector.
#define SHIFT(call)                                                                                        \
    .expression = (call), .inputs = rotate_inputs, .scalar_overload = ONLY(1), .count_positions = ONLY(1), \
    .traits = OPERATOR | QUICK_LITERALS

// A variable that holds a.
#define VARIABLE "(VECTOR(T)[1]){a}[0]"

// Each type takes those that it can hold. First come the commonest, and one for each way of dividing by a
// multiplication: with a shift before it (14), an addition after it (7), or neither (641, 274177).
static const char divisors[] =
    "10 7 3 -3 14 641 1000000007 255 8 -7 65535 1000 4294967295 -1 5 6 9 11 12 13 15 17 18 19 20 21 22 23 24 "
    "25 "
    "26 27 28 29 30 31 1 2 4 16 32 64 128 256 65536 2147483648 4294967296 9223372036854775808 -2 -4 -5 -6 "
    "-10 "
    "-128 -1000 -32768 -2147483648 33 37 49 60 63 65 100 112 127 129 254 257 360 365 1023 3329 3600 10000 "
    "12289 "
    "32767 32769 65521 65537 86400 274177 1000000 6700417 8380417 16777215 16777217 1000000000 2147483647 "
    "2147483649 4294967291 4294967297 10000000000 1000000000000000000 10000000000000000000 "
    "2305843009213693951 9223372036854775807 9223372036854775809";

// In SPIR-V a zero divisor, or a quotient that overflows, is undefined behaviour and may trap. Those lanes
// are not judged, and divide by 1 there.
#define LEAST "(T)((UNSIGNED_T)((T)-1 < 0) << (T_BITS - 1))"
#define DIVISOR \
    "((VECTOR(T))(b) == (T)0 || ((VECTOR(T))(a) == " LEAST " && (VECTOR(T))(b) == (T)-1) ? (T)1 : b)"
#define PROMOTED_DIVISOR "(b ? b : 1)"
#define DIVISION(guarded) \
    .literals = {"1 -1", divisors}, .aim_first = beside_multiple, .spirv_expression = (guarded)

// Compilers turn these into shifts and sums.
static const char factors[] =
    "3 5 -1 7 9 10 255 -3 256 65537 6 11 15 17 0 1 2 -2 -8 12 13 14 19 21 23 24 25 26 27 28 29 30 31 33 37 "
    "41 45 "
    "73 81 100 257 65535 16777215 16843009 2654435761 4294967295 4294967296 4294967297 11400714819323198485";
#define PRODUCT .literals = {"3 -1", factors}

const Function operator_functions[] = {
    {"add", INTEGER_TYPES, &integer_add_definition, BINARY("a + b", carry_inputs, MAY_OVERFLOW)},
    {"subtract", INTEGER_TYPES, &integer_subtract_definition, BINARY("a - b", carry_inputs, MAY_OVERFLOW)},
    // Two of type ushort share their inputs with the vectors, and as scalars could overflow an int.
    {"multiply", INTEGER_TYPES, &integer_multiply_definition,
     BINARY("a * b", factor_inputs, QUICK_LITERALS | MAY_OVERFLOW), PRODUCT,
     .scalar_expression = "(uint)a * b"},
    {"divide", INTEGER_TYPES, &integer_divide_definition,
     BINARY("a / b", quotient_inputs, QUICK_LITERALS | DIVIDES), DIVISION("a / " DIVISOR)},
    {"modulo", INTEGER_TYPES, &modulo_definition, BINARY("a % b", quotient_inputs, QUICK_LITERALS | DIVIDES),
     DIVISION("a % " DIVISOR)},
    {"negation", INTEGER_TYPES, &integer_negation_definition, UNARY("-a", MAY_OVERFLOW)},
    {"increment", INTEGER_TYPES, &increment_definition, UNARY("++" VARIABLE, MAY_OVERFLOW)},
    {"decrement", INTEGER_TYPES, &decrement_definition, UNARY("--" VARIABLE, MAY_OVERFLOW)},
    // Only narrowing to an unsigned type is sure to keep the low bits of a promoted scalar.
    {"shift_left", INTEGER_TYPES, &shift_left_definition, SHIFT("AS(T, CONVERT(UNSIGNED_T, a << b))")},
    {"shift_right", INTEGER_TYPES, &shift_right_definition, SHIFT("a >> b")},
    {"bit_and", INTEGER_TYPES, &bit_and_definition, BINARY("a & b", bit_inputs, 0)},
    {"bit_or", INTEGER_TYPES, &bit_or_definition, BINARY("a | b", bit_inputs, 0)},
    {"bit_xor", INTEGER_TYPES, &bit_xor_definition, BINARY("a ^ b", bit_inputs, 0)},
    {"bit_not", INTEGER_TYPES, &bit_not_definition, UNARY("~a", 0)},

    {"equal", INTEGER_TYPES, &equal_definition, BINARY("a == b", order_inputs, 0)},
    {"not_equal", INTEGER_TYPES, &not_equal_definition, BINARY("a != b", order_inputs, 0)},
    {"less", INTEGER_TYPES, &less_definition, BINARY("a < b", order_inputs, 0)},
    {"less_equal", INTEGER_TYPES, &less_equal_definition, BINARY("a <= b", order_inputs, 0)},
    {"greater", INTEGER_TYPES, &greater_definition, BINARY("a > b", order_inputs, 0)},
    {"greater_equal", INTEGER_TYPES, &greater_equal_definition, BINARY("a >= b", order_inputs, 0)},
    {"logical_and", INTEGER_TYPES, &logical_and_definition, BINARY("a && b", logic_inputs, 0)},
    {"logical_or", INTEGER_TYPES, &logical_or_definition, BINARY("a || b", logic_inputs, 0)},
    {"not", INTEGER_TYPES, &integer_not_definition, UNARY("!a", 0)},

    {"promoted_add", PROMOTED_TYPES, &promoted_add_definition, PROMOTED("a + b", carry_inputs)},
    {"promoted_subtract", PROMOTED_TYPES, &promoted_subtract_definition, PROMOTED("a - b", carry_inputs)},
    {"promoted_multiply", PROMOTED_TYPES, &promoted_multiply_definition,
     PROMOTED_WITH("a * b", factor_inputs, MAY_OVERFLOW), PRODUCT},
    {"promoted_divide", PROMOTED_TYPES, &promoted_divide_definition,
     PROMOTED_WITH("a / b", quotient_inputs, DIVIDES), DIVISION("a / " PROMOTED_DIVISOR)},
    {"promoted_modulo", PROMOTED_TYPES, &promoted_modulo_definition,
     PROMOTED_WITH("a % b", quotient_inputs, DIVIDES), DIVISION("a % " PROMOTED_DIVISOR)},
    {"promoted_negation", PROMOTED_TYPES, &promoted_negation_definition, PROMOTED("-a", bit_inputs)},
    {"promoted_shift_left", PROMOTED_TYPES, &promoted_shift_left_definition,
     PROMOTED("a << b", rotate_inputs), .count_positions = ONLY(1)},
    {"promoted_shift_right", PROMOTED_TYPES, &promoted_shift_right_definition,
     PROMOTED("a >> b", rotate_inputs), .count_positions = ONLY(1)},
    {"promoted_bit_not", PROMOTED_TYPES, &promoted_bit_not_definition, PROMOTED("~a", bit_inputs)},
    {0}};
