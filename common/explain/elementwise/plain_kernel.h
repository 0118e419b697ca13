// The source of a variation. Work-item i reads element i of each input, and writes one element of each output
// for each of its calls.
#pragma once

#include "common/explain/elementwise/variation.h"

extern const char *const output_names[MAX_OUTPUTS];

// The arguments that some call takes from memory.
uint32_t loaded_positions(const Variation *variation, const Variant *variant);

// With ulpgate's macros. Free it.
char *plain_kernel_text(const Variation *variation, const Variant *variant, const Settings *settings);
