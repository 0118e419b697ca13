// What a shrunk fault needs and where it lies, in words.
#pragma once

#include "common/explain/elementwise/shrink.h"

typedef struct {
    const Unexplained *first;
    Shrinking shrinking;
    Region seen, reach; // Of all the faults that it explains.
    uint32_t loaded;    // The arguments that have a range.
    WrongRange ranges[MAX_ARGUMENTS];
    Explanation *explanation;
} Explained;

// For a fault that a plain kernel has shown. It tries what is left to know: the other widths and lanes.
const char *sentence_of(Explained *explained);
