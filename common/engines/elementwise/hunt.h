// --hunt: an adaptive search for the largest error.
#pragma once

#include "common/catalog/engine.h"
#include "common/opencl/batch.h"

// Searches for the segment's seconds. All the jobs of a group share what they find.
void hunt(Batch *batch, Batch *spare, const Job *job, Tally tallies[WIDTH_COUNT]);
