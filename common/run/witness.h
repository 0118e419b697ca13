// Running again what once failed. A witness is the text "at ARGUMENT..." for an input that fails alone, or
// "chunk K seed S", with " inputs N" where the chunk's size is known.
#pragma once

#include "common/run/plan.h"

// Free it.
char *finding_witness(const Finding *finding);

bool is_witness(const char *text);
bool is_input_witness(const char *text);

// NULL, or why it does not suit the group, after `source`. Free it.
char *witness_problem(const char *text, Group group, const char *source);

// Adds a segment that holds chunk K alone, whether or not this effort reaches it. False if there is none.
bool add_one_chunk(Group group, const Settings *settings, Effort effort, uint64_t chunk, GArray *segments);

// Adds segments for the witnesses of the group's cases, and notes in each case those that it will meet.
void add_witnesses(const Plan *plan, PlannedGroup *planned);
