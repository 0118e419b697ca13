// A worker of its own for trials, which is started again whenever the driver crashes or hangs.
#pragma once

#include <signal.h>

#include "common/explain/trials.h"
#include "common/run/child.h"

typedef struct {
    int64_t deadline;       // By g_get_monotonic_time.
    double timeout_seconds; // For one build or launch.
    const volatile sig_atomic_t *interrupted;
} TrialLimits;

// Each that runs at a time has its own number. Its Trials suits one thread.
Trials *trial_process_new(SharedFile shared, size_t number, TrialLimits limits);
void trial_process_free(Trials *trials);

// Runs a job of one width as the run would, on the listed inputs or, for NULL, its own. The tally stays empty
// if the driver fails.
void trial_process_run_job(Trials *trials, Job job, const GArray *inputs, Tally *tally);
