// The inputs at which an integer division that starts from a rounded reciprocal is most likely to be wrong.
#pragma once

#include "reference/screen.h"

// How many inputs it takes to give each hard divisor of this format 32 dividends or more.
static inline uint64_t hard_division_count(Format format) {
    return UINT64_C(1) << (format.bits == 64 ? 23 : 22);
}

// The inputs after those take every divisor of 32 bits in turn, with two dividends each.
#define EVERY_DIVISOR_INPUTS (UINT64_C(2) << 32)

// For integers of 16 bits or more.
void divisors_fill(Format format, uint64_t key, uint64_t block, ArgumentBlock *out);
