// What a gate runs beside a level's own inputs: the recorded inputs, and the calls of entries. Also one chunk
// alone.
#pragma once

#include "common/plan/plan.h"

// Engine.plan_witness for a call of --at, whose literals need not be among the case's own.
bool plan_call(Job *job, Witness witness, GArray *inputs);

// Adds a segment for each of the group's widths that can make the call.
void add_call_at_each_width(const Plan *plan, PlannedGroup *planned, const Witness *witness);

// Adds a segment that holds chunk K alone, whether or not this effort reaches it. False if there is none.
bool add_one_chunk(Group group, const Settings *settings, Effort effort, uint64_t chunk, GArray *segments);

// For a group that has its own segments. Gives each case its known regions, marks the segments that hold its
// recorded inputs, adds those that it lacks, and adds the calls that it must get wrong.
void add_expected_inputs(const Plan *plan, PlannedGroup *planned);
