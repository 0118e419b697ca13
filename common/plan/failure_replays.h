// What a file of --failures says beyond its values: the mode and form in which each line failed, and the
// whole call or the chunk that a fault needs. Without those, --inputs-from could pass with the fault still
// there.
#pragma once

#include "common/plan/plan.h"

// By a group's name, such as sin.float.ftz.buffer, the Texts of its lines' `replay` cells. Free it.
GHashTable *failure_replays_read(const char *text);

// Appends a segment for each of the group's replays. Quits on one that the group cannot run, naming `path`.
void add_failure_replays(const Plan *plan, PlannedGroup *planned, const Texts *replays, const char *path);
