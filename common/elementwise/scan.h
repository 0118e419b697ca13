// The vector passes over a block, which clear nearly every result without the judge.
#pragma once

#include "reference/screen.h"

// The fields of Target, lane by lane.
typedef struct {
    _Alignas(64) double high[BLOCK_LANES];
    double low[BLOCK_LANES], whole[BLOCK_LANES];
    int64_t ulp_exponent[BLOCK_LANES];
    uint64_t nearest[BLOCK_LANES];
} TargetBlock;

// Returns how many results are nontrivial.
size_t scan_targets(Format format, const TruthBlock *truths, TargetBlock *targets);

typedef struct {
    Format format;
    const void *got; // Packed.
    uint64_t poison;
} Results;

// These set suspects[i] where result i is the poison, or is not `want`, or has no plain error under `limit`.
void scan_bits(Results results, const uint64_t *want, uint8_t *suspects);
void scan_errors(Results results, const TargetBlock *targets, double slack, double limit, uint8_t *suspects,
                 double *errors);
