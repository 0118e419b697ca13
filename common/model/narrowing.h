// The sizes to which the narrow form masks or extends integer arguments.
#pragma once

#include "reference/subject.h"

typedef struct {
    const Narrowing *all;
    uint32_t count; // It divides BLOCK_ROWS.
} Narrowings;

Narrowings narrowings_of(Type integer);

// The arguments that are narrowed: the vectors of the subject's own size.
uint32_t narrowed_positions(const Subject *subject, uint32_t scalar_positions);

// Whether the narrowing leaves these arguments as they are.
bool narrowing_fits(const Subject *subject, uint32_t scalar_positions, Arguments in, Narrowing narrowing);
