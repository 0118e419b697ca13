// The input mixes of the power family and ldexp.
#pragma once

#include "common/inputs/family.h"

extern const WeightedFamily pow_inputs[], powr_inputs[], pown_inputs[], ldexp_inputs[], ldexp_twice_inputs[];

// For any function of a real and an int.
extern const Family edge_real_and_int_family;
