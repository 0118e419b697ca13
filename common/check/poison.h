// An output is filled with poison before a kernel runs, so that what it leaves unwritten shows, and is
// followed by a guard of the same poison, so that a write past its end shows.
#pragma once

#include <string.h>

#include "reference/portable/format.h"

// Neither byte makes a NaN, an infinity or a zero of any type.
enum { FIRST_POISON = 0xa5, SECOND_POISON = 0x3c, GUARD_BYTES = 1024 };

#define EVERY_BYTE UINT64_C(0x0101010101010101)

static inline uint64_t poison_of(Format format, uint8_t byte) {
    return EVERY_BYTE * byte & all_bits(format);
}

// A result that is the first poison was not written, unless it comes again under the second.
static inline bool is_unwritten(Format format, uint64_t first, uint64_t second) {
    return first == poison_of(format, FIRST_POISON) && second != first;
}

static inline bool is_overrun(const uint8_t *guard, size_t bytes, uint8_t poison) {
    return guard[0] != poison || memcmp(guard, guard + 1, bytes - 1) != 0;
}
