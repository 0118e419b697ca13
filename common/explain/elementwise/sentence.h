// Words what a shrunk fault needs and where it lies. It makes the trials that its claims rest on.
#pragma once

#include "common/explain/elementwise/shrink.h"

// One explanation in the making, and what is known of the faults that share it.
typedef struct {
    const Unexplained *first; // The fault that was shrunk.
    Shrinking shrinking;
    Region seen, reach;     // The least that hold where those faults were seen, and where they may reach.
    uint32_t modes, widths; // The sets of those in which they were seen.
    uint32_t clean_widths;  // At which the run saw no such failure. It may have had other inputs there.
    uint32_t loaded;        // The set of arguments that are not literals. Each has a range.
    WrongRange ranges[MAX_ARGUMENTS];
    Explanation *explanation;
} Explained;

// For a fault that a plain kernel has shown. Free it.
char *sentence_of(const Explained *explained);
