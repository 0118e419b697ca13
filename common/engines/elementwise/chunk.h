// One chunk of inputs through the device and the checker.
#pragma once

#include "common/check/checker.h"
#include "common/engines/elementwise/layout.h"

// The job's inputs, packed, in this memory or in the batch's.
void chunk_fill(const Layout *layout, const Job *job, uint8_t *input);
void chunk_make_inputs(const Layout *layout, const Job *job, Batch *batch);

bool chunks_have_same_inputs(const Job *a, const Job *b);

// What the checker needs of a job, but for a way to run it again.
Chunk chunk_of(const Layout *layout, const Job *job, const uint8_t *input, const uint8_t *output);

// Fills zeroed tallies. A screen that disagrees with its reference ends the worker.
void chunk_tally(const Chunk *chunk, const Layout *layout, const Job *job, Tally *tallies, Peak *peaks);

// For a launch with this layout that starts at this lane of the job.
void chunk_add_overrun(const Layout *layout, const Job *job, Width width, uint64_t first_lane, Tally *tally);

// Makes the job's inputs unless the batch has them, and queues its round trip.
void chunk_queue(const Layout *layout, const Job *job, Batch *batch);

// Waits for the batch's results and tallies them. `peaks`, if not NULL, has an element for each block.
void chunk_check(const Layout *layout, const Job *job, Batch *batch, Batch *spare, Tally *tallies,
                 Peak *peaks);

// For a job that is done in parts. Runs the inputs that the batch holds, adds to the tallies, and raises the
// part's worst so far to match.
void chunk_run_part(const Layout *layout, Job *part, Batch *batch, Batch *spare, Tally *tallies, Peak *peaks);

// The same for results that were checked apart. It clears `found`.
void chunk_merge_part(Job *part, Tally *found, Tally *tallies);

// The job of this input's chunk, if the segment had chunks of this size.
Job chunk_holding(const Job *job, uint64_t chunk_inputs, uint64_t input);

// Gives each finding of the job its place among chunks of this size.
void chunk_place_findings(const Job *job, uint64_t chunk_inputs, Tally *tallies);

// For Subject.calls: every lane of the packed input, or NULL unless the function takes whole vectors. Free
// them.
Arguments *chunk_call_inputs(const Layout *layout, const uint8_t *input);
