// OpenCL C, ULP Values for Single Precision Built-in Math Functions with Unsafe Math Optimizations.
#pragma once

#include "reference/definition.h"

// The bounds and domains, in relaxed.c.
BoundAt divide_relaxed, reciprocal_relaxed, exp_relaxed, log_relaxed, sin_cos_relaxed, sinpi_cospi_relaxed,
    arc_relaxed, smoothstep_relaxed;
BoundAt derived_everywhere, sinh_cosh_relaxed, tanpi_relaxed, pow_relaxed, pown_relaxed, powr_relaxed,
    rootn_relaxed;

// One of those for a block of floats. False if it has no vector loop.
bool relaxed_bounds(BoundAt *bound_at, const ArgumentBlock *in, bool embedded, BoundBlock *out);

// The permitted derivations, in formulas.c.
Formula pow_formula, pown_formula, powr_formula, rootn_formula, cbrt_formula, exp10_formula, expm1_formula,
    log1p_formula, sinh_formula, cosh_formula, tanh_formula, asinh_formula, acosh_formula, atanh_formula,
    tan_formula, tanpi_formula, asinpi_formula, acospi_formula, atanpi_formula, atan2_formula,
    atan2pi_formula, smoothstep_formula;

// What these may give by their own relaxed bounds, for their half_ namesakes.
Formula divide_formula, reciprocal_formula, log_formula, log2_formula, log10_formula, sin_formula,
    cos_formula;
