// OpenCL C, Common Functions.
// Definitions: reference/math/{common,selection}.c. Inputs: exact_inputs.c.
#include "reference/math/exact.h"
#include "test_math/exact_inputs.h"
#include "test_math/suite.h"

static const char lower_bounds[] = "0 -1 -0 -inf 1 -0.5 nan -128";
static const char upper_bounds[] = "1 0 255 inf 0.5 2 -0 nan 10 100 65504";
static const char weights[] = "0.5 0 1 0.25 0.75 0.1 0.9 -0 0.33333333333333333333 0.001 0.999";

const Function common_functions[] = {
    {"clamp", REAL_TYPES, &clamp_definition, .budget = EVERYWHERE(0), .inputs = clamp_inputs,
     .scalar_overload = ONLY(1) | ONLY(2), .literals = {NULL, lower_bounds, upper_bounds}},
    {"degrees", REAL_TYPES, &degrees_definition, .budget = EVERYWHERE(2), .inputs = general_real_inputs},
    {"radians", REAL_TYPES, &radians_definition, .budget = EVERYWHERE(2), .inputs = general_real_inputs},
    {"max", REAL_TYPES, &max_definition, .budget = EVERYWHERE(0), .inputs = comparison_inputs,
     .scalar_overload = ONLY(1)},
    {"min", REAL_TYPES, &min_definition, .budget = EVERYWHERE(0), .inputs = comparison_inputs,
     .scalar_overload = ONLY(1)},
    {"mix", REAL_TYPES, &mix_definition, .budget = EVERYWHERE(NO_BOUND), .inputs = mix_inputs,
     .absolute_budget = 1e-3, .traits = NO_EDGE_CASES, .scalar_overload = ONLY(2),
     .literals = {NULL, NULL, weights}},
    {"sign", REAL_TYPES, &sign_definition, .budget = EVERYWHERE(0), .inputs = general_real_inputs},
    {"smoothstep", REAL_TYPES, &smoothstep_definition, .budget = EVERYWHERE(NO_BOUND),
     .inputs = smoothstep_inputs, .absolute_budget = 1e-5,
     .relaxed = {smoothstep_relaxed, "1e-05 absolute", smoothstep_formula}, .traits = NO_EDGE_CASES,
     .scalar_overload = ONLY(0) | ONLY(1), .literals = {lower_bounds, upper_bounds, weights}},
    {"step", REAL_TYPES, &step_definition, .budget = EVERYWHERE(0), .inputs = comparison_inputs,
     .scalar_overload = ONLY(0)},
    {0}};
