// What a call or a region can speak of: a function in one type, and the expressions of its nested form.
#pragma once

#include "reference/subject.h"

enum { MOST_COMPOSITIONS = 5 };

typedef struct {
    const char *name;
    uint32_t count;                     // 0 for a function that takes no arguments, as a generator.
    Subject all[1 + MOST_COMPOSITIONS]; // The plain call, and then each composition.
    uint32_t scalar_positions;          // The arguments that are scalars in every overload.
} Subjects;
