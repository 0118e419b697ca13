// The stages that settle a block's results, in the order in which checker.c calls them. Each takes lanes off
// the list of those pending, and the judge takes the last.
#pragma once

#include "common/check/charting.h"
#include "common/check/failures.h"
#include "common/check/listing.h"

// Widths whose results in the block are the same, so that they are checked once.
typedef struct {
    uint32_t widths;
    size_t lanes;
    Results results[MAX_OUTPUTS];
} Alike;

// Why a lane is pending.
enum {
    SUSPECT = 1,     // No shortcut has shown that it passes, with nothing to observe, and is not the worst.
    SAMPLED = 2,     // Its error goes in the charts.
    AUDITED = 4,     // MPFR checks it, whatever the screen says.
    FAILED_FAST = 8, // Its error and its rule are known, and it is charted if need be.
    DOUBTFUL = 16    // Within the fast fail: it may be exceptional, or its result prescribed.
};

typedef struct {
    // In ulps: the scan's, until a stage knows better.
    _Alignas(64) double errors[MAX_OUTPUTS][BLOCK_LANES];
    uint8_t marks[BLOCK_LANES];
    uint8_t rules[BLOCK_LANES];  // Of real results that have failed fast.
    uint16_t lanes[BLOCK_LANES]; // Those with a mark, in order.
    size_t count;
} Pending;

// What the stages add to.
typedef struct {
    Tally *tallies;
    WorstSoFar worst_so_far[WIDTH_COUNT];
    Placing placing;
    Charting charting;
    GArray *listed; // Or NULL.
} Score;

// Lists the lanes that the vector passes cannot clear, and the samples.
void list_pending(const Block *block, const Alike *alike, const WorstSoFar *worst_so_far, Pending *pending);

// Clears the commonest right results that the scan cannot.
void fast_pass(const Block *block, const Alike *alike, const WorstSoFar *worst_so_far, Pending *pending);

// Counts the plainest failures, but for any that could be the worst. Returns whether most lanes were such.
bool fast_fail(const Block *block, const Alike *alike, Pending *pending, Exact *exact, Score *score);

void judge_pending(const Block *block, const Alike *alike, Pending *pending, Exact *exact, Score *score);

// The first in the lowest byte.
LANE uint64_t eight_marks(const uint8_t *marks) {
    uint64_t word = 0;
    memcpy(&word, marks, sizeof word);
    return word;
}

static inline double surely_under(const Subject *subject, double limit) {
    return under_by(limit, MAX(subject->slack[0], subject->slack[1]));
}

// No lane of the block comes earlier.
static inline uint64_t block_order(const Block *block) {
    return block->chunk->origin.order + (block->chunk->places ? 0 : block->first_lane);
}

static inline void count_observation(Tally *tallies, uint32_t widths, Observation observation) {
    if (observation == OBSERVED_NOTHING) {
        return;
    }
    FOR_EACH_WIDTH (width, widths) {
        tallies[width].observed[observation]++;
    }
}

static inline void count_failures(Tally *tallies, uint32_t widths, Rule rule, uint64_t count,
                                  double most_error) {
    if (count == 0) {
        return;
    }
    FOR_EACH_WIDTH (width, widths) {
        tallies[width].broken[rule] += count;
        tallies[width].most_error[rule] = MAX(tallies[width].most_error[rule], most_error);
    }
}
