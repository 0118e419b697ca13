// Exponentials, logarithms, roots, trigonometric and hyperbolic functions, and the error and gamma functions.
#pragma once

#include "reference/subject.h"

extern const Definition exp_definition, exp2_definition, exp10_definition, expm1_definition;
extern const Definition sinh_definition, cosh_definition, tanh_definition;
extern const Definition log_definition, log2_definition, log10_definition, log1p_definition;
extern const Definition asinh_definition, acosh_definition, atanh_definition;
extern const Definition rootn_definition, cbrt_definition, rsqrt_definition, hypot_definition;
extern const Definition sin_definition, cos_definition, tan_definition;
extern const Definition half_sin_definition, half_cos_definition, half_tan_definition; // Up to 2^16.
extern const Definition sinpi_definition, cospi_definition, tanpi_definition;
extern const Definition asin_definition, acos_definition, atan_definition, atan2_definition;
extern const Definition asinpi_definition, acospi_definition, atanpi_definition, atan2pi_definition;
extern const Definition erf_definition, erfc_definition;
extern const Definition tgamma_definition, lgamma_definition, gamma_sign_definition;
