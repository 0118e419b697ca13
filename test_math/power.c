// The power family and ldexp.
// Definitions: reference/math/{power,ldexp}.c. Inputs: {power,ldexp}_inputs.c.
#include "reference/math/power.h"
#include "test_math/power_inputs.h"
#include "test_math/suite.h"

#define POWER_BUDGET .budget = {.f16 = 4, .f32 = 16, .f64 = 16, .embedded = {.f16 = 5, .f32 = 16}}
#define PORTABLE(lane)                                                          \
    &(const PortableScreen) {                                                   \
        lane, "reference/portable/power.h", "test_math/portable/power_inputs.h" \
    }

static const char bases[] = "2 10 2.71828182845904523536 1 -1 0.5 0 -0 -2 inf nan -inf 4 8 3 -0.5";
static const char exponents[] =
    "2 0.5 -0.5 1 -1 0 3 -2 -0 inf nan -inf 4 1.5 -3 0.25 0.33333333333333333333 -1.5 2.5 0.75 5 6 7 8 "
    "-4 10 12 16 31 32 -0.25 100";
static const char ints[] =
    "2 -1 1 0 3 -2 4 -3 2147483647 -2147483648 5 6 7 8 -4 9 10 12 15 16 -8 17 31 32 33 -32 64 100 127 -126 "
    "16777217 -16777217";

const Function power_functions[] = {
    {"pow", REAL_TYPES, &pow_definition, POWER_BUDGET, .inputs = pow_inputs,
     OR_DERIVED_IN(pow_relaxed, pow_formula), .traits = THOROUGH, .literals = {bases, exponents},
     .portable = PORTABLE("pow_lane")},
    {"pown", REAL_TYPES, &pown_definition, POWER_BUDGET, .inputs = pown_inputs,
     OR_DERIVED_IN(pown_relaxed, pown_formula), .traits = THOROUGH, .literals = {bases, ints},
     .portable = PORTABLE("pown_lane")},
    {"powr", REAL_TYPES, &powr_definition, POWER_BUDGET, .inputs = powr_inputs,
     OR_DERIVED_IN(powr_relaxed, powr_formula), .traits = THOROUGH, .literals = {bases, exponents},
     .portable = PORTABLE("powr_lane")},
    {"half_powr", ONLY(TYPE_FLOAT), &powr_definition, HALF_PRECISION(THOROUGH), .inputs = powr_inputs,
     OR_AS_RELAXED("powr", powr_relaxed, powr_formula), .literals = {bases, exponents},
     .portable = PORTABLE("powr_lane")},
    {"native_powr", ONLY(TYPE_FLOAT), &powr_definition, NATIVE(THOROUGH), .inputs = powr_inputs,
     .literals = {bases, exponents}},
    {"ldexp", REAL_TYPES, &ldexp_definition, .budget = EVERYWHERE(0), .inputs = ldexp_inputs,
     .traits = THOROUGH | EXPONENT_SATURATES, .scalar_overload = ONLY(1),
     .compositions =
         (const Composition[]){{"F(F(a, b), c)", &ldexp_twice_definition, ldexp_twice_inputs, 0}, {0}}},
    {0}};
