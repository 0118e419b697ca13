// Inputs and results in, tallies out. Every verdict is the judge's; docs/architecture.md has the stages.
#pragma once

#include "common/check/packed.h"
#include "common/check/poison.h"
#include "common/model/tally.h"
#include "common/model/width.h"
#include "reference/subject.h"

// Which lanes are sampled for the charts.
typedef struct {
    bool in_order; // The inputs are, so the first blocks are not like the rest.
    bool dense;    // The user is studying a few functions.
    bool ranged;   // The plot is to span all the inputs, whatever their results.
} Sampling;

typedef struct Memo Memo;

// The calls to check, and all that the checker knows of the run.
typedef struct {
    const Subject *subject;
    bool screened; // Otherwise MPFR or GMP gives every true value.
    uint32_t widths;
    // Packed, in whole blocks. The results were filled with FIRST_POISON. Widths may share their memory.
    const uint8_t *input, *results[WIDTH_COUNT][MAX_OUTPUTS];
    size_t argument_offsets[MAX_ARGUMENTS];
    size_t width_bytes; // A width's results and their guards lie together, and take this much.
    size_t first_judged, judged[WIDTH_COUNT]; // The lanes from the first, which is in block 0, to the second.
    // The output of the same calls under SECOND_POISON. It is asked for only if a result is the poison.
    const uint8_t *(*run_again)(void *context);
    void *context;
    size_t output_offsets[WIDTH_COUNT][MAX_OUTPUTS]; // Of the results in that output.
    // Where lane 0 is in its case, and how it was called. Every finding starts as a copy.
    Finding origin;
    uint64_t first_input; // In the segment. With the seed, it chooses the samples.
    Sampling sampling;
    bool needs_digests; // Of its wrong calls, for the gate.
    bool keeps_only;    // The first lane that is judged goes to Tally.only.
    // Unless NULL, these are lanes that the device screen sent back, of which lane i is the chunk's input
    // places[i]. The first block is a sample. No inputs are counted.
    const uint32_t *places;
    // By width: what an error must beat to be kept, and the regions that no cell may straddle.
    const WorstSoFar *worst_so_far;
    const KnownRegions *known;
    GArray *const *earlier; // By width, cells whose examples need not be found again. It may be NULL.
    // By width, a failing input is listed if its key is under this.
    uint64_t listing_limits[WIDTH_COUNT];
    // Unless NULL, it may have served a chunk with this id, which had the same inputs, place and sampling.
    Memo *memo;
    uint64_t inputs_id;
} Chunk;

// The largest error in a block, whether or not it passed; 0 if there is none.
typedef struct {
    double error;
    Arguments in;
} Peak;

// The first input at which a screen or a shortcut was found to differ from the reference. The tallies are
// then worthless.
typedef struct {
    bool found;
    Arguments in;
} Disagreement;

// Fills zeroed tallies, one for each width. `peaks`, if not NULL, has an element for each block.
Disagreement check_chunk(const Chunk *chunk, Tally *tallies, Peak *peaks);

// The scan's errors under which a result can neither break the bound nor be the worst at any of the widths.
double clearing_limit(const Subject *subject, const WorstSoFar *worst_so_far, uint32_t widths, Bound bound,
                      uint64_t order);

static inline bool are_same_bytes(const void *a, const void *b, size_t bytes) {
    return a == b || memcmp(a, b, bytes) == 0;
}

static inline uint64_t place_of(const Chunk *chunk, size_t lane) {
    return chunk->places ? chunk->places[lane] : lane;
}

static inline uint64_t order_of(const Chunk *chunk, size_t lane) {
    return chunk->origin.order + place_of(chunk, lane);
}

static inline Arguments chunk_arguments(const Chunk *chunk, size_t lane) {
    Arguments in = {{0}};
    for (size_t k = 0; k < chunk->subject->arity && k < MAX_ARGUMENTS; k++) {
        in.bits[k] = packed_at(chunk->subject->argument_formats[k].bits,
                               chunk->input + chunk->argument_offsets[k], lane);
    }
    return in_its_call(chunk->subject, in, lane);
}

static inline void chunk_results(const Chunk *chunk, Width width, size_t lane, uint64_t got[MAX_OUTPUTS]) {
    for (size_t k = 0; k < MAX_OUTPUTS; k++) {
        got[k] = k < chunk->subject->output_count
                     ? packed_at(chunk->subject->output_formats[k].bits, chunk->results[width][k], lane)
                     : 0;
    }
}
