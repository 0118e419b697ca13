// The inputs of an expression, all of which can be judged. They depend on its text and the key alone.
#pragma once

#include "test_expression/instance.h"

// Fills the instance with special values, inputs at the edges of its inner steps, and draws. It is left short
// if few inputs can be judged.
void add_aimed_inputs(Instance *instance, uint64_t key);

// How many bits its variables have together.
uint32_t input_bits(const Expression *expression);

// Adds those of these inputs that can be judged, where every input has a number under 2^input_bits.
void add_numbered_inputs(Instance *instance, uint64_t first, uint64_t count);
