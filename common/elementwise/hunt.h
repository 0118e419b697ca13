// --hunt: an adaptive search for the largest error.
#pragma once

#include "common/device/batch.h"
#include "common/run/engine.h"

// Searches for the segment's seconds. All the jobs of a group share what they find.
void hunt(Batch *batch, Batch *spare, const Job *job, Tally tallies[WIDTH_COUNT]);
