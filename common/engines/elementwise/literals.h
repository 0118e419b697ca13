// The literal arguments of a function, in pages of one kernel each. The most telling are on page 0.
#pragma once

#include "common/engines/elementwise/variant.h"

typedef struct {
    uint32_t mixed; // These come first, and hold every call that loads an argument too.
    uint32_t all;   // The rest hold calls whose arguments are all literals.
} PageCounts;

PageCounts literal_page_counts(const Function *function, const Variant *variant);

void literal_page(const Job *job, const Variant *variant, Literal page[BLOCK_ROWS]);
