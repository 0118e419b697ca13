// Exponentials, logarithms, hyperbolic functions and roots.
#include "test_math/transcendental.h"

#define EXP_RELAXED .relaxed = {exp_relaxed, "3 + floor(|2x|) ulp, embedded 1 more"}
#define LOG_RELAXED .relaxed = {log_relaxed, "2^-21 absolute on [0.5, 2], else 3 ulp, embedded 4"}

const Function exponential_functions[] = {
    ROW(exp, ULPS(3, 4, 3, 2, 3), exp_inputs, EXP_RELAXED),
    ROW(exp2, ULPS(3, 4, 3, 2, 3), exp2_inputs, EXP_RELAXED),
    ROW(exp10, ULPS(3, 4, 3, 2, 3), exp10_inputs, OR_DERIVED(exp10, derived_everywhere)),
    ROW(expm1, ULPS(3, 4, 3, 2, 3), expm1_inputs, OR_DERIVED(expm1, derived_everywhere)),
    ROW(log, ULPS(3, 4, 3, 2, 3), log_inputs, LOG_RELAXED),
    ROW(log2, ULPS(3, 4, 3, 2, 3), log_inputs, LOG_RELAXED),
    ROW(log10, ULPS(3, 4, 3, 2, 3), log_inputs, LOG_RELAXED),
    ROW(log1p, ULPS(2, 4, 2, 2, 3), log1p_inputs, OR_DERIVED(log1p, derived_everywhere)),
    ROW(sinh, ULPS(4, 4, 4, 2, 3), sinh_cosh_inputs, OR_DERIVED(sinh, sinh_cosh_relaxed)),
    ROW(cosh, ULPS(4, 4, 4, 2, 3), sinh_cosh_inputs, OR_DERIVED(cosh, sinh_cosh_relaxed)),
    ROW(tanh, ULPS(5, 5, 5, 2, 3), tanh_inputs, OR_DERIVED(tanh, derived_everywhere)),
    ROW(asinh, ULPS(4, 4, 4, 2, 3), asinh_inputs, OR_DERIVED(asinh, derived_everywhere)),
    ROW(acosh, ULPS(4, 4, 4, 2, 3), acosh_inputs, OR_DERIVED(acosh, derived_everywhere)),
    ROW(atanh, ULPS(5, 5, 5, 2, 3), within_unit_inputs, OR_DERIVED(atanh, derived_everywhere)),
    ROW(rootn, ULPS(16, 16, 16, 4, 5), rootn_inputs, OR_DERIVED(rootn, rootn_relaxed)),
    ROW(cbrt, ULPS(2, 4, 2, 2, 2), cbrt_inputs, OR_DERIVED(cbrt, derived_everywhere)),
    ROW(rsqrt, ULPS(2, 4, 2, 1, 1), rsqrt_inputs),
    ROW(hypot, ULPS(4, 4, 4, 2, 3), two_legs_inputs),
    FAST_ROWS(exp, exp_definition, exp_inputs, .relaxed = {0}),
    FAST_ROWS(exp2, exp2_definition, exp2_inputs, .relaxed = {0}),
    FAST_ROWS(exp10, exp10_definition, exp10_inputs, .relaxed = {0}),
    FAST_ROWS(log, log_definition, log_inputs, OR_AS_RELAXED(log, derived_everywhere)),
    FAST_ROWS(log2, log2_definition, log_inputs, OR_AS_RELAXED(log2, derived_everywhere)),
    FAST_ROWS(log10, log10_definition, log_inputs, OR_AS_RELAXED(log10, derived_everywhere)),
    FAST_ROWS(rsqrt, rsqrt_definition, rsqrt_inputs, .relaxed = {0}),
    {0}};
