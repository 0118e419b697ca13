// Tells a hung launch from a slow one long before the timeout. While a worker waits, another process runs the
// same launches on ordinary inputs, which shows what they should cost on this device under its present load,
// and then on the real ones. They are hung if both processes wait far longer than that.
#pragma once

#include "common/run/child.h"

// Zeroed at first. One serves all workers, in turn.
typedef struct {
    Child child;
    const Child *stalled; // The worker in question, or NULL.
    int64_t stalled_since;
    GArray *jobs;
    uint32_t replies;
    double allowed_seconds, patience_seconds, retry_seconds;
    Reply reply;
} HangProbe;

// Appends the jobs that a worker's runner has under way.
typedef void ListJobs(void *context, size_t runner, GArray *jobs);

// Call it several times a second for each worker that is running, after child_overdue_runner. Returns a
// runner that has waited past all reason, which is `allowed_seconds`, or -1.
ssize_t hang_probe_hung_runner(HangProbe *probe, const Child *worker, SharedFile shared, ListJobs *list,
                               void *context);

// Call it when the worker stops.
void hang_probe_forget(HangProbe *probe, const Child *worker);
