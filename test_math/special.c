// The error and gamma functions.
// Definitions: reference/math/{error_function,gamma}.c. Inputs: special_inputs.c.
#include "test_math/transcendental.h"

const Function special_functions[] = {
    {"erf", REAL_TYPES, &erf_definition, .inputs = erf_inputs,
     .budget = {.f16 = 4, .f32 = 16, .f64 = 16, .embedded = {.f16 = 4, .f32 = 16}}},
    {"erfc", REAL_TYPES, &erfc_definition, .inputs = erfc_inputs,
     .budget = {.f16 = 4, .f32 = 16, .f64 = 16, .embedded = {.f16 = 4, .f32 = 16}}},
    {"tgamma", REAL_TYPES, &tgamma_definition, .inputs = tgamma_inputs,
     .budget = {.f16 = 4, .f32 = 16, .f64 = 16, .embedded = {.f16 = 4, .f32 = 16}}},
    {"lgamma", REAL_TYPES, &lgamma_definition, .inputs = lgamma_inputs, .budget = EVERYWHERE(NO_BOUND)},
    {"lgamma_r", REAL_TYPES, &lgamma_definition, &gamma_sign_definition, .inputs = lgamma_inputs,
     .budget = EVERYWHERE(NO_BOUND)},
    {0}};
