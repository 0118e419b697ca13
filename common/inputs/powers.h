// The inputs for which a library may keep a table: whole numbers, and whole powers of common bases.
#pragma once

#include "reference/subject.h"

typedef struct {
    const Arguments *inputs;
    size_t count;
} InputList;

// For a function of one real, of two, or of a real and an int. The list is made once, and lasts as long as
// the process.
InputList powers_of(const Subject *subject);

// How many of 0, 1, -1, 2, -2 and so on it takes for a power of 2 to overflow and to vanish in this format.
static inline uint64_t whole_number_count(Format real) {
    return (uint64_t)(2 * (2 - etiny_of(real)) + 1);
}

// The one at this place among them, as a real or an int.
uint64_t whole_number(Format format, uint64_t place);
