// One chunk of inputs through the device and the checker.
#pragma once

#include "common/elementwise/checker.h"

// The job's inputs, packed, in this memory or in the batch's.
void chunk_fill(const Layout *layout, const Job *job, uint8_t *input);
void chunk_make_inputs(const Layout *layout, const Job *job, Batch *batch);

// Waits for the batch's results and tallies them. `peaks`, if not NULL, has an element for each block.
void chunk_check(const Layout *layout, const Job *job, Batch *batch, Batch *spare, Tally *tallies,
                 Peak *peaks);

// Learns, for each failure that will be shown, whether its input fails without the rest of the chunk.
void chunk_try_alone(const Job *job, Batch *spare, Tally *tallies);

// For a job that is done in parts. Runs the inputs that the batch holds, adds to the tallies, and raises the
// part's standings to match.
void chunk_run_part(const Layout *layout, Job *part, Batch *batch, Batch *spare, Tally *tallies, Peak *peaks);
void chunk_merge_part(Job *part, const Tally *found, Tally *tallies);
