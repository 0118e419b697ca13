// Which of a block's lanes are judged, and within what error.
#pragma once

#include "common/check/block.h"

// Once for a chunk.
void bounds_start(Block *block);

// After the screen.
void find_undefined(Block *block, size_t lanes, Exact *exact);

// After the expected values, whose ulps it uses.
void find_allowed(Block *block);
