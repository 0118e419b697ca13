// The input mixes of the integer operators.
#pragma once

#include "common/inputs/family.h"

extern const WeightedFamily carry_inputs[], factor_inputs[], quotient_inputs[], order_inputs[],
    logic_inputs[];

// A multiple of the second argument next to the first, or a neighbour of that multiple.
AimFirst beside_multiple;
