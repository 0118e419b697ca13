// The real functions whose results are exact, correctly rounded or a short formula.
#pragma once

#include "reference/subject.h"

extern const Definition ceil_definition, floor_definition, rint_definition, round_definition,
    trunc_definition, fract_definition, modf_definition, frexp_definition, frexp_exponent_definition,
    logb_definition, ilogb_definition;
// (ilogb(a) ^ FP_ILOGB0) | (ilogb(b) ^ FP_ILOGBNAN), which is 0 for a zero and a NaN.
extern const Definition ilogb_macros_definition;

extern const Definition fmod_definition, remainder_definition, remquo_quotient_definition;

extern const Definition add_definition, subtract_definition, multiply_definition, divide_definition,
    reciprocal_definition, sqrt_definition, fdim_definition, fma_definition, mad_definition;

extern const Definition assignment_definition, negation_definition, fabs_definition, copysign_definition,
    nan_definition, nextafter_definition, fmax_definition, fmin_definition, maxmag_definition,
    minmag_definition, max_definition, min_definition, clamp_definition, sign_definition, step_definition;

extern const Definition degrees_definition, radians_definition, mix_definition, smoothstep_definition;

extern const Definition isequal_definition, isnotequal_definition, isgreater_definition,
    isgreaterequal_definition, isless_definition, islessequal_definition, islessgreater_definition,
    isordered_definition, isunordered_definition, isfinite_definition, isinf_definition, isnan_definition,
    isnormal_definition, signbit_definition, not_definition;
