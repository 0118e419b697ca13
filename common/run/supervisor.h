// Runs a plan on worker processes, and survives them.
#pragma once

#include <signal.h>

#include "common/run/child.h"
#include "common/run/schedule.h"

// One job is being checked, one is on the device, and one waits in the socket.
enum { PIPELINE_DEPTH = 3 };

// Starts an incident that the run stopped too soon to trace. Its work is unfinished, and will show it again.
#define UNTRACED_INCIDENT "not traced to a case before the run stopped: "

typedef struct {
    double timeout_seconds;    // For one build or launch; 0 for none.
    double time_limit_seconds; // 0 for none.
    const volatile sig_atomic_t *interrupted;
    // Called after each change to a group, and with NULL several times a second. False stops the run.
    bool (*progress)(void *context, const PlannedGroup *changed);
    void *context;
    bool probes_hangs; // A launch may be found hung before the timeout.
    // Results. The arrays are the caller's, and get strings to free.
    GPtrArray *incidents; // Driver failures that no one case can be blamed for.
    GPtrArray *notices;
    char *stop_reason; // Why it stopped early, or NULL.
    bool harness_error;
} Supervision;

// How many processes run the plan's short groups while the driver gives no trouble.
size_t usual_worker_count(const Plan *plan);

// The job as a runner gets it, with what its cases have found so far.
Job job_for(const Plan *plan, Assignment assignment);

// Takes over `first`, a running worker with a runner for every job, and leaves none behind.
void supervise(Plan *plan, Child *first, Supervision *supervision);
