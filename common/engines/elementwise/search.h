// The second round: a chunk that samples, and then goes back to the largest errors and the sudden changes of
// error that it saw. What a width is given depends only on the seed, the chunk and that width's own results.
#pragma once

#include "common/catalog/engine.h"
#include "common/opencl/batch.h"

// A chunk is run in parts of this size, and stops early unless its errors come near the budget.
enum { SEARCH_PART_INPUTS = 32 * BLOCK_LANES, SEARCH_PARTS = 256 };

// Whether every input has the same budget, in ulps, with room for an error to approach it.
bool search_is_possible(const Subject *subject);

void run_search(Batch *batch, Batch *spare, const Job *job, Tally tallies[WIDTH_COUNT]);
