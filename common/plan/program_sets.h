// Building a short call takes far longer than running it. So groups that differ only in their function form
// sets, whose calls share a few programs. The supervisor tries every failure again in the case's own program.
#pragma once

#include "common/plan/plan.h"

struct ProgramSet {
    GArray *programs;
    PlannedGroup *first;
    Group founder;         // The first group with calls in it, whether or not that is run.
    uint32_t recorded_run; // The place of the run whose programs it repeats.
    uint32_t groups, size;
    bool is_unused; // Its groups have their own programs after all.
};

void program_set_free(void *set);

// Call it for each group of the catalog in turn. `planned` has its segments, or is NULL for a group that is
// not run. A compiler's fault can depend on which calls share a program, so at quick a recorded case gets the
// very programs that it was recorded in, with the calls of cases that are not run now.
void program_set_join(Plan *plan, Group group, PlannedGroup *planned, bool thorough);

// Removes the sets of which no group is run.
void program_sets_finish(Plan *plan);

// The calls of the segment's program; none if it has that program to itself.
Sharers planned_sharers(const PlannedGroup *planned, const Segment *segment);
