// Lists a chunk's failing inputs, where the chunk's limits ask for any.
#pragma once

#include "common/check/failures.h"

// `*listed` starts as NULL.
void list_failures(GArray **listed, const Block *block, uint32_t widths, Failures failures);

// Frees the list. Those that the tallies keep get the reference's values.
void finish_listing(GArray *listed, const Block *block, Exact *exact, Tally *tallies);
