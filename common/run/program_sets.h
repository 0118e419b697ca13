// At level quick, building a short call takes far longer than running it. So groups that differ only in their
// function form sets, and one program has the calls of a whole set. A failure is always tried again in the
// case's own program: a wrong result by the worker, and a crash, hang or build error by dissolving the set.
#pragma once

#include "common/run/plan.h"

struct ProgramSet {
    Sharers sharers;
    PlannedGroup *first, *last;
    bool thorough;
    char *trouble; // What dissolved it, or NULL. It is empty if that was not the driver.
};

void program_set_free(void *set);

// Puts the plan's newest group, which has its segments, in a set if it may share programs.
void program_set_join(Plan *plan, PlannedGroup *planned, bool thorough);

// The functions of the group's programs from now on; none if it has programs of its own.
Sharers planned_sharers(const PlannedGroup *planned);

void program_set_dissolve(ProgramSet *set, const char *trouble);

// For a set that was dissolved though none of its cases has halted: says so. Otherwise NULL. Free it.
char *program_set_incident(const ProgramSet *set);
