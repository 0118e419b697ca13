// The input mixes of the integer built-ins.
#pragma once

#include "common/inputs/family.h"

extern const WeightedFamily rotate_inputs[], bit_inputs[], sum_inputs[], product_inputs[],
    integer_clamp_inputs[], factor24_inputs[], insert_inputs[], extract_inputs[], dot_inputs[];
