// The input mixes of the functions in reference/math/exact.h.
#pragma once

#include "common/inputs/family.h"

extern const WeightedFamily whole_number_inputs[], comparison_inputs[], clamp_inputs[], mix_inputs[],
    smoothstep_inputs[], zero_and_nan_inputs[];
extern const WeightedFamily addition_inputs[], multiplication_inputs[], division_inputs[],
    reciprocal_inputs[], sqrt_inputs[], fma_inputs[], contraction_inputs[], remainder_inputs[];

// Operands that are equal, a few steps apart or of one magnitude.
extern const Family neighbours_family;

// Positive arguments at the ends of the cells of a table of first guesses.
extern const Family table_arguments_family;
