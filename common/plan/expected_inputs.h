// Running again what once failed: one chunk, and the witnesses and samples of the expectations.
#pragma once

#include "common/plan/plan.h"

// Engine.plan_witness for a call of --at, whose literals need not be among the case's own.
bool plan_call(Job *job, Witness witness, GArray *inputs);

// Adds a segment that holds chunk K alone, whether or not this effort reaches it. False if there is none.
bool add_one_chunk(Group group, const Settings *settings, Effort effort, uint64_t chunk, GArray *segments);

// For a group that has its own segments, made at this effort. Gives each case its known regions and its
// sample, which is its own inputs unless the expectations name one, and notes the witnesses that it will
// meet.
void add_expected_inputs(const Plan *plan, PlannedGroup *planned, Effort effort);
