// The vector passes over a block, which clear nearly every result without the judge.
#pragma once

#include "reference/rules.h"
#include "reference/screen.h"

// The fields of Expected, lane by lane.
typedef struct {
    _Alignas(64) uint64_t nearest[BLOCK_LANES];
    double nearest_error[BLOCK_LANES], high[BLOCK_LANES], low[BLOCK_LANES];
    int64_t ulp_exponent[BLOCK_LANES];
} ExpectedBlock;

// Each returns how many results are nontrivial. The second fills only `nearest`, with the value as
// rounded in that mode; a directed one is for a screen that rounds any way.
size_t scan_expected(Format format, const TruthBlock *truths, double slack, uint64_t free_bits,
                     ExpectedBlock *expected_block);
size_t scan_nearest(Format format, Rounding rounding, const TruthBlock *truths,
                    ExpectedBlock *expected_block);

typedef struct {
    Format format;
    const void *got; // Packed.
    uint64_t poison;
} Results;

// A scan's error under this is a true error under the limit. The scan's own roundings count where errors are
// huge.
LANE double under_by(double limit, double slack) {
    return limit * (1 - 0x1p-48) - slack;
}

// These set suspects[i] where result i is the poison, or is not `want`, or has no plain error under `limit`.
void scan_bits(Results results, const uint64_t *want, uint8_t *suspects);
void scan_errors(Results results, const ExpectedBlock *expected_block, double limit, uint8_t *suspects,
                 double *errors);

typedef struct {
    const double *allowed; // By lane, in ulps.
    double slack;
    bool zeros_unsigned; // A zero is measured as if it had the right sign.
} OwnBounds;

// The same, and where the error is not surely under the lane's own bound.
void scan_own_errors(Results results, const ExpectedBlock *expected_block, double limit, OwnBounds own,
                     uint8_t *suspects, double *errors);

// For this many lanes, sets distances[i] to the error of a result that is not the nearest, less the slack. It
// is infinite for a NaN on one side only, or a true value out of reach; and NaN if the judge must measure it.
enum { DISTANCE_LANES = 32 };
void scan_distances(Results results, const TruthBlock *truths, size_t first_lane, double slack,
                    double *distances);
