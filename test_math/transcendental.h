// The input mixes of the functions in reference/math/transcendental.h.
#pragma once

#include "reference/math/transcendental.h"
#include "test_math/suite.h"

extern const WeightedFamily exp_inputs[], exp2_inputs[], exp10_inputs[], expm1_inputs[], sinh_cosh_inputs[],
    tanh_inputs[];
extern const WeightedFamily log_inputs[], log1p_inputs[], asinh_inputs[], acosh_inputs[];
extern const WeightedFamily rootn_inputs[], cbrt_inputs[], rsqrt_inputs[];
extern const WeightedFamily radian_inputs[], half_radian_inputs[], half_turn_inputs[];
extern const WeightedFamily within_unit_inputs[], atan_inputs[], two_legs_inputs[];
extern const WeightedFamily erf_inputs[], erfc_inputs[], tgamma_inputs[], lgamma_inputs[];
