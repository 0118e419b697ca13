// How long a workload would take, from timing a sample of its programs.
#pragma once

#include "common/run/stopwatch.h"

typedef struct {
    double cold_seconds, warm_seconds; // By the state of the driver's kernel cache.
    uint32_t timed, lost;              // Programs. If none was timed, there is no estimate.
} Estimate;

// The workload has a program. Leaves the worker stopped.
Estimate estimate_duration(const Stopwatch *watch, const Workload *workload);
