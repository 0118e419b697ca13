// The first stage: what is known of a block's inputs before any result is read. All widths share it.
#pragma once

#include "common/check/checker.h"
#include "common/check/scan.h"
#include "reference/shortcuts.h"

typedef struct {
    ArgumentBlock in;
    TruthBlock truths[MAX_OUTPUTS]; // The screens'.
    ExpectedBlock expected[MAX_OUTPUTS];
    BoundBlock bounds; // Only without shortcuts.one_bound.
    // The error that each lane's bound allows, in the scan's ulps. It is infinite where there is no bound.
    double allowed[MAX_OUTPUTS][BLOCK_LANES];
    Bound bound;       // Only with shortcuts.one_bound.
    bool rounded_only; // Every lane's bound is.
    bool undefined[BLOCK_LANES], has_undefined, all_undefined;
    size_t first_lane; // In the chunk.
    size_t nontrivial; // Of all its lanes.
    const Chunk *chunk;
    Shortcuts shortcuts;
} Block;

// The reference's values, each evaluated once and held against the screen's.
typedef struct {
    Truths truths[BLOCK_LANES];
    uint32_t lanes[BLOCK_LANES]; // Whose they are: one more than the lane in the chunk, or 0.
    Disagreement disagreement;
} Exact;

void block_start(Block *block, const Chunk *chunk);
void block_load(Block *block, size_t first_lane, size_t lanes, Exact *exact);

// Of any lane of the chunk.
const Truths *exact_truths(Exact *exact, const Block *block, size_t chunk_lane);

static inline Bound block_bound(const Block *block, size_t lane) {
    return block->shortcuts.one_bound ? block->bound : bound_in(&block->bounds, lane);
}

static inline void disagree(Exact *exact, Arguments in) {
    exact->disagreement = exact->disagreement.found ? exact->disagreement : (Disagreement){true, in};
}

static inline Truths block_truths(const Block *block, size_t lane) {
    const Subject *subject = block->chunk->subject;
    Truths truths = {.source = BY_SCREEN};
    for (size_t k = 0; k < subject->output_count; k++) {
        const Format format = subject->output_formats[k];
        truths.outputs[k] = is_real(format) ? real_truth_at(format, &block->truths[k], lane)
                                            : integer_truth(block->truths[k].integer[lane]);
    }
    return truths;
}

static inline Results block_results(const Block *block, Width width, size_t k) {
    const Chunk *chunk = block->chunk;
    const Format format = chunk->subject->output_formats[k];
    return (Results){format, chunk->results[width][k] + block->first_lane * format_bytes(format),
                     poison_of(format, FIRST_POISON)};
}
