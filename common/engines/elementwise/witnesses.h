// Finding the least of a failing call that shows its fault again, and running such a witness in a later run.
#pragma once

#include "common/catalog/engine.h"
#include "common/opencl/batch.h"

// For each of the tallies' examples that has not been tried, and for a worst input that failed.
void find_witnesses(const Job *job, Batch *spare, Tally *tallies);

// Engine.plan_witness.
bool elementwise_plan_witness(Job *job, const Witness *witness, GArray *inputs);
