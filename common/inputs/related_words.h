// A device without 64-bit registers tests a long or a double as two words of 32 bits. A test that adds them,
// or joins them in any way but by `or`, is wrong only where they cancel.
#pragma once

#include "common/inputs/specials.h"

// The arguments that have 64 bits.
uint32_t wide_positions(const Subject *subject);

// In each lane, makes one word of those arguments a shifted, negated or complemented copy of another.
// `specials` has a list for each argument.
void relate_words(const Subject *subject, const ValueList *specials, uint64_t key, ArgumentBlock *block);
