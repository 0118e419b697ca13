// Puts each failure in its cell. Widths with the same results share a table of cells in the making, so that a
// driver that is wrong everywhere pays once for all six.
#pragma once

#include "common/check/block.h"

// Of one rule, in the current block.
typedef struct {
    Rule rule;
    size_t count;
    const uint16_t *lanes; // In order.
    const double *errors;  // One for each. It may be NULL for integer results.
} Failures;

typedef struct FailureTable FailureTable;

typedef struct {
    Tally *tallies;
    FailureTable *tables[ALL_WIDTHS + 1]; // By set of widths.
    // For each lane of the block that ends at this lane, the binade of the largest first argument in its call
    // at each width.
    uint64_t largest_binades[BLOCK_LANES];
    size_t largest_end;
} Placing;

// Every failure that is counted is placed too.
void place_failures(Placing *placing, const Block *block, Exact *exact, uint32_t widths, Failures failures);

// Empties and frees the tables, and describes each cell's example with the reference's values.
void finish_cells(Placing *placing, const Block *block, Exact *exact);
