// The supervisor's I/O: turns what real workers do into its messages, and carries out its actions.
#pragma once

#include <signal.h>

#include "common/run/child.h"
#include "common/run/supervisor.h"

// For whoever shows and stores the progress.
typedef struct {
    void *context;
    bool (*group_changed)(void *context, const PlannedGroup *planned); // False stops the run.
    void (*events_changed)(void *context);
    void (*time_passed)(void *context); // Several times a second.
    const volatile sig_atomic_t *interrupted;
} Observer;

// Takes over `first`, a running worker with a runner for every job, and leaves no worker behind.
RunEnd supervise(Plan *plan, EventLog *log, RunLimits limits, Child *first, Observer observer);
