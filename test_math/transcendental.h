// What the rows of the transcendental functions share.
#pragma once

#include "reference/math/transcendental.h"
#include "test_math/suite.h"

extern const Share exp_inputs[], exp2_inputs[], exp10_inputs[], expm1_inputs[], sinh_cosh_inputs[],
    tanh_inputs[];
extern const Share log_inputs[], log1p_inputs[], asinh_inputs[], acosh_inputs[];
extern const Share rootn_inputs[], cbrt_inputs[], rsqrt_inputs[];
extern const Share radian_inputs[], half_radian_inputs[], half_turn_inputs[];
extern const Share within_unit_inputs[], atan_inputs[], two_legs_inputs[];
extern const Share erf_inputs[], erfc_inputs[], tgamma_inputs[], lgamma_inputs[];

// The row of `name`, from name_definition. Other members may follow the inputs.
#define ROW(name, ulps, ...) \
    { #name, REAL_TYPES, &name##_definition, .budget = ulps, .inputs = __VA_ARGS__ }

// The rows of half_name and native_name. Other members of the first may follow the inputs.
// clang-format off
#define FAST_ROWS(name, half_definition, mix, ...)                                            \
    {"half_" #name, ONLY(TYPE_FLOAT), &(half_definition), HALF_PRECISION(0), .inputs = (mix), __VA_ARGS__}, \
    {"native_" #name, ONLY(TYPE_FLOAT), &name##_definition, NATIVE(0), .inputs = (mix)}
// clang-format on
