// Building a short call takes far longer than running it. So groups that differ only in their function form
// sets, whose calls share a few programs. A failure is always tried again in the case's own program: a wrong
// result by the worker, and a crash, hang or build error by dissolving the set.
#pragma once

#include "common/plan/plan.h"

struct ProgramSet {
    GArray *programs;
    PlannedGroup *first;
    uint32_t groups, size;
    char *trouble; // What dissolved it, or NULL. It is empty if that is no incident.
};

void program_set_free(void *set);

// Puts the plan's newest group, which has its segments, in a set if it may share programs.
void program_set_join(Plan *plan, PlannedGroup *planned, bool thorough);

// The calls of the segment's program from now on; none if it has that program to itself.
Sharers planned_sharers(const PlannedGroup *planned, const Segment *segment);

void program_set_dissolve(ProgramSet *set, const char *trouble);
