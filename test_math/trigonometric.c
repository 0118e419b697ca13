// The trigonometric functions and their inverses.
// Definitions: reference/math/{trigonometric,arc}.c. Inputs: trigonometric_inputs.c.
#include "test_math/transcendental.h"

#define RADIAN_RELAXED .relaxed = {sin_cos_relaxed, "2^-11 absolute on [-pi, pi]"}
#define HALF_TURN_RELAXED .relaxed = {sinpi_cospi_relaxed, "2^-11 absolute on [-1, 1]"}
#define ARC_RELAXED .relaxed = {arc_relaxed, "4096 ulp"}

const Function trigonometric_functions[] = {
    {"sin", REAL_TYPES, &sin_definition, RADIAN_RELAXED, .inputs = radian_inputs,
     .budget = {.f16 = 2, .f32 = 4, .f64 = 4, .embedded = {.f16 = 2, .f32 = 4}}},
    {"cos", REAL_TYPES, &cos_definition, RADIAN_RELAXED, .inputs = radian_inputs,
     .budget = {.f16 = 2, .f32 = 4, .f64 = 4, .embedded = {.f16 = 2, .f32 = 4}}},
    {"sincos", REAL_TYPES, &sin_definition, &cos_definition, RADIAN_RELAXED, .inputs = radian_inputs,
     .budget = {.f16 = 2, .f32 = 4, .f64 = 4, .embedded = {.f16 = 2, .f32 = 4}}},
    {"tan", REAL_TYPES, &tan_definition, OR_DERIVED(tan_formula), .inputs = radian_inputs,
     .budget = {.f16 = 2.5, .f32 = 5, .f64 = 5, .embedded = {.f16 = 3, .f32 = 5}}},
    {"sinpi", REAL_TYPES, &sinpi_definition, HALF_TURN_RELAXED, .inputs = half_turn_inputs,
     .budget = {.f16 = 2, .f32 = 4, .f64 = 4, .embedded = {.f16 = 2, .f32 = 4}}},
    {"cospi", REAL_TYPES, &cospi_definition, HALF_TURN_RELAXED, .inputs = half_turn_inputs,
     .budget = {.f16 = 2, .f32 = 4, .f64 = 4, .embedded = {.f16 = 2, .f32 = 4}}},
    {"tanpi", REAL_TYPES, &tanpi_definition, OR_DERIVED_IN(tanpi_relaxed, tanpi_formula),
     .inputs = half_turn_inputs, .budget = {.f16 = 2, .f32 = 6, .f64 = 6, .embedded = {.f16 = 3, .f32 = 6}}},
    {"asin", REAL_TYPES, &asin_definition, ARC_RELAXED, .inputs = within_unit_inputs,
     .budget = {.f16 = 2, .f32 = 4, .f64 = 4, .embedded = {.f16 = 3, .f32 = 4}}},
    {"acos", REAL_TYPES, &acos_definition, ARC_RELAXED, .inputs = within_unit_inputs,
     .budget = {.f16 = 2, .f32 = 4, .f64 = 4, .embedded = {.f16 = 3, .f32 = 4}}},
    {"atan", REAL_TYPES, &atan_definition, ARC_RELAXED, .inputs = atan_inputs,
     .budget = {.f16 = 2, .f32 = 5, .f64 = 5, .embedded = {.f16 = 3, .f32 = 5}}},
    {"atan2", REAL_TYPES, &atan2_definition, OR_DERIVED(atan2_formula), .inputs = two_legs_inputs,
     .budget = {.f16 = 2, .f32 = 6, .f64 = 6, .embedded = {.f16 = 3, .f32 = 6}}},
    {"asinpi", REAL_TYPES, &asinpi_definition, OR_DERIVED(asinpi_formula), .inputs = within_unit_inputs,
     .budget = {.f16 = 2, .f32 = 5, .f64 = 5, .embedded = {.f16 = 3, .f32 = 5}}},
    {"acospi", REAL_TYPES, &acospi_definition, OR_DERIVED(acospi_formula), .inputs = within_unit_inputs,
     .budget = {.f16 = 2, .f32 = 5, .f64 = 5, .embedded = {.f16 = 3, .f32 = 5}}},
    {"atanpi", REAL_TYPES, &atanpi_definition, OR_DERIVED(atanpi_formula), .inputs = atan_inputs,
     .budget = {.f16 = 2, .f32 = 5, .f64 = 5, .embedded = {.f16 = 3, .f32 = 5}}},
    {"atan2pi", REAL_TYPES, &atan2pi_definition, OR_DERIVED(atan2pi_formula), .inputs = two_legs_inputs,
     .budget = {.f16 = 2, .f32 = 6, .f64 = 6, .embedded = {.f16 = 3, .f32 = 6}}},
    {"half_sin", ONLY(TYPE_FLOAT), &half_sin_definition, HALF_PRECISION(0), .inputs = half_radian_inputs,
     OR_AS_RELAXED("sin", derived_everywhere, sin_formula)},
    {"native_sin", ONLY(TYPE_FLOAT), &sin_definition, NATIVE(0), .inputs = half_radian_inputs},
    {"half_cos", ONLY(TYPE_FLOAT), &half_cos_definition, HALF_PRECISION(0), .inputs = half_radian_inputs,
     OR_AS_RELAXED("cos", derived_everywhere, cos_formula)},
    {"native_cos", ONLY(TYPE_FLOAT), &cos_definition, NATIVE(0), .inputs = half_radian_inputs},
    {"half_tan", ONLY(TYPE_FLOAT), &half_tan_definition, HALF_PRECISION(0), .inputs = half_radian_inputs,
     OR_AS_RELAXED("tan", derived_everywhere, tan_formula)},
    {"native_tan", ONLY(TYPE_FLOAT), &tan_definition, NATIVE(0), .inputs = half_radian_inputs},
    {0}};
