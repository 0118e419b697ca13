// News on standard error while a run lasts: a line as each function and type ends and, on a terminal, a
// status line with the rate and the time left.
#pragma once

#include "common/plan/plan.h"

typedef struct {
    const Plan *plan;
    int64_t started, last_shown;
    double results_at_start, done_at_start;
    bool on_terminal, line_open;
    bool verbose; // It tells of each function and type as that ends.
    bool announced[MAX_FUNCTIONS][TYPE_COUNT];
} Progress;

Progress progress_begin(const Plan *plan, bool verbose);

// `changed` may be NULL.
void progress_update(Progress *progress, const PlannedGroup *changed);
void progress_end(Progress *progress);
