// Inputs at which a result crosses an end of its format's range. With several arguments each end is a curve,
// and a fault may show at only a few places on it. So each block solves for places of its own, by the screen.
#pragma once

#include "reference/subject.h"

// Moves one real argument of each input in the block next to a crossing, where there is one.
void move_to_crossings(const Subject *subject, uint64_t key, ArgumentBlock *block);
