// Puts each failure in its cell. Widths with the same results share a table of cells in the making, so that a
// driver that is wrong everywhere pays once for all six.
#pragma once

#include "common/check/block.h"

// Of one rule, in the current block.
typedef struct {
    Rule rule;
    size_t count;
    const uint16_t *lanes; // In order.
    const double *errors;  // One for each, or NULL if they are all 0.
} Failures;

typedef struct FailureTable FailureTable;

typedef struct {
    Tally *tallies;
    FailureTable *tables[ALL_WIDTHS + 1]; // By set of widths.
    // The binade of each call's largest first argument, for each two and each three lanes of the block that
    // ends at this lane.
    uint64_t of_pairs[BLOCK_LANES / 2], of_threes[BLOCK_LANES / 3];
    size_t largest_end;
} Placing;

// Every failure that is counted is placed too.
void place_failures(Placing *placing, const Block *block, Exact *exact, uint32_t widths, Failures failures);

// Empties and frees the tables, and describes each cell's example with the reference's values.
void finish_cells(Placing *placing, const Block *block, Exact *exact);
