// The members of an Engine that run a chunk and judge it.
#pragma once

#include "common/catalog/engine.h"

void finish_group_chunk(Batch *batch, Batch *spare, const Job *job, Tally tallies[WIDTH_COUNT]);
void describe_group_chunk(Reproducer *reproducer, const Job *job, const Finding *finding);
