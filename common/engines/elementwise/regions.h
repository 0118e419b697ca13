// The regions of the input space with the largest errors so far. The space is cut into cells at several
// scales, each a subdivision of the last, and each scale keeps its best cells with their worst inputs. Coarse
// scales keep the search wide; fine ones climb.
#pragma once

#include "common/check/checker.h"
#include "common/inputs/family.h"

enum { SCALE_COUNT = 8, REGIONS_A_SCALE = 64 };

typedef struct {
    Peak best[SCALE_COUNT][REGIONS_A_SCALE]; // Largest error first.
} Regions;

void regions_offer(Regions *regions, const Subject *subject, Peak peak);

// A box round one input, as ranks.
typedef struct {
    uint64_t least[MAX_ARGUMENTS], count[MAX_ARGUMENTS];
} Box;

// Chooses a good region and a box in it. `late` makes boxes small enough to enumerate.
Box regions_choose(const Regions *regions, const Subject *subject, const Range *ranges, uint64_t chance,
                   bool late);

// Every input of the box if they fit, and otherwise a sample.
void box_fill(const Box *box, const Subject *subject, uint64_t chance, ArgumentBlock *block);
