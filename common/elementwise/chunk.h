// One chunk of inputs through the device and the checker.
#pragma once

#include "common/elementwise/checker.h"

// The job's inputs, packed, in this memory or in the batch's.
void chunk_fill(const Layout *layout, const Job *job, uint8_t *input);
void chunk_make_inputs(const Layout *layout, const Job *job, Batch *batch);

// Waits for the batch's results and tallies them. `peaks`, if not NULL, has an element for each block.
void chunk_check(const Layout *layout, const Job *job, Batch *batch, Batch *spare, Tally *tallies,
                 Peak *peaks);

// For a job that is done in parts. Runs the inputs that the batch holds, adds to the tallies, and raises the
// part's standings to match.
void chunk_run_part(const Layout *layout, Job *part, Batch *batch, Batch *spare, Tally *tallies, Peak *peaks);

// The same for results that were checked apart. It clears `found`.
void chunk_merge_part(Job *part, Tally *found, Tally *tallies);
