// One chunk of inputs through the device and the checker.
#pragma once

#include "common/elementwise/checker.h"

// Fills the batch's input with the job's inputs.
void chunk_make_inputs(const Layout *layout, const Job *job, Batch *batch);

// Waits for the batch's results and tallies them. `peaks`, if not NULL, has an element for each block.
void chunk_check(const Layout *layout, const Job *job, Batch *batch, Batch *spare, Tally *tallies,
                 Peak *peaks);

// Learns, for each failure that will be shown, whether its input fails without the rest of the chunk.
void chunk_try_alone(const Job *job, Batch *spare, Tally *tallies);
