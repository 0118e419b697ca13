// The arithmetic operators, and the functions that round an operation of IEEE 754.
// Definitions: reference/math/{arithmetic,selection}.c. Inputs: arithmetic_inputs.c.
#include "reference/math/exact.h"
#include "test_math/exact_inputs.h"
#include "test_math/suite.h"

#define ROUNDED .budget = EVERYWHERE(0)
#define BASIC_OPERATOR (FOLLOWS_ROUNDING_MODE | NEEDS_INF_NAN | EMBEDDED_PLUS_ZERO)
#define DIVISION (FOLLOWS_ROUNDING_MODE | NEEDS_INF_NAN | HAS_ROUNDED_MODE)
#define DIVISION_BUDGET .budget = {.f16 = 1, .f32 = 2.5, .f64 = 0, .embedded = {.f16 = 1, .f32 = 3}}

// A compiler may multiply by the reciprocal only where that is exact, which it is not for the extreme powers
// of two.
static const char divisors[] =
    "3 2 10 -1 0.1 7 0 -0 inf nan 1 0.5 0x1p127 0x1p-127 0x1p1023 0x1p-1023 -inf 255";

const Function arithmetic_functions[] = {
    {"add", REAL_TYPES, &add_definition, ROUNDED, .inputs = addition_inputs, .traits = BASIC_OPERATOR,
     .expression = "a + b"},
    {"subtract", REAL_TYPES, &subtract_definition, ROUNDED, .inputs = addition_inputs,
     .traits = BASIC_OPERATOR, .expression = "a - b"},
    {"multiply", REAL_TYPES, &multiply_definition, ROUNDED, .inputs = multiplication_inputs,
     .traits = BASIC_OPERATOR, .expression = "a * b"},
    {"divide", REAL_TYPES, &divide_definition, DIVISION_BUDGET, .inputs = division_inputs,
     .relaxed = {divide_relaxed, "2.5 ulp, 3 embedded"}, .traits = DIVISION, .expression = "a / b",
     .literals = {NULL, divisors}},
    {"reciprocal", REAL_TYPES, &reciprocal_definition, DIVISION_BUDGET, .inputs = reciprocal_inputs,
     .relaxed = {reciprocal_relaxed, "2.5 ulp, 3 embedded"}, .traits = DIVISION, .expression = "(T)1 / a",
     .literals = {divisors}},
    {"negation", REAL_TYPES, &negation_definition, ROUNDED, .inputs = general_real_inputs,
     .traits = EMBEDDED_PLUS_ZERO, .expression = "-a"},
    {"assignment", REAL_TYPES, &assignment_definition, ROUNDED, .inputs = general_real_inputs,
     .expression = "a"},
    {"sqrt", REAL_TYPES, &sqrt_definition, .inputs = sqrt_inputs, .traits = HAS_ROUNDED_MODE,
     .budget = {.f16 = 1.5, .f32 = 3, .f64 = 0, .embedded = {.f16 = 1.5, .f32 = 4}}},
    {"fdim", REAL_TYPES, &fdim_definition, ROUNDED, .inputs = addition_inputs,
     .traits = FOLLOWS_ROUNDING_MODE},
    {"fma", REAL_TYPES, &fma_definition, ROUNDED, .inputs = fma_inputs, .traits = FOLLOWS_ROUNDING_MODE},
    {"mad", REAL_TYPES, &mad_definition, .inputs = fma_inputs,
     .traits = NO_EDGE_CASES | FOLLOWS_ROUNDING_MODE | SPIRV_BOUNDS_ALL_TYPES,
     .budget = {.f16 = NO_BOUND, .f32 = 0, .f64 = NO_BOUND, .embedded = {.f16 = NO_BOUND, .f32 = NO_BOUND}},
     .compositions = (const Composition[]){{"a * b + c", &mad_definition, fma_inputs, 0}, {0}}},
    {"half_divide", ONLY(TYPE_FLOAT), &divide_definition, HALF_PRECISION(0), .inputs = division_inputs,
     OR_AS_RELAXED("divide", derived_everywhere, divide_formula), .literals = {NULL, divisors}},
    {"half_recip", ONLY(TYPE_FLOAT), &reciprocal_definition, HALF_PRECISION(0), .inputs = reciprocal_inputs,
     OR_AS_RELAXED("reciprocal", derived_everywhere, reciprocal_formula)},
    {"half_sqrt", ONLY(TYPE_FLOAT), &sqrt_definition, HALF_PRECISION(0), .inputs = sqrt_inputs},
    {"native_divide", ONLY(TYPE_FLOAT), &divide_definition, NATIVE(0), .inputs = division_inputs,
     .literals = {NULL, "3 2 10 -1 0.1 7 1 0.5 255"}},
    {"native_recip", ONLY(TYPE_FLOAT), &reciprocal_definition, NATIVE(0), .inputs = reciprocal_inputs},
    {"native_sqrt", ONLY(TYPE_FLOAT), &sqrt_definition, NATIVE(0), .inputs = sqrt_inputs},
    {0}};
