// The parent's handle on a worker process: starting it, sending to it, watching it and ending it. replies.h
// receives from it.
#pragma once

#include <sys/types.h>

#include "common/opencl/shared_file.h"
#include "common/run/loss.h"

enum { LAST_WORDS_SIZE = 8192 };

// A count that only grows while a process is at work, and when it was last seen to change.
typedef struct {
    int64_t count, changed_at;
} Gauge;

typedef struct {
    size_t first_runner, runner_count; // Its runners' places in Shared.activities.
    bool is_silent;                    // What it prints is not passed on.
    pid_t pid;                         // 0 when it is not running.
    // The rest is for child.c and replies.c. Times are by g_get_monotonic_time.
    Shared *shared;
    int sockets[MAX_JOBS];
    int lifeline, output;
    bool is_readable[MAX_JOBS];
    GByteArray *parts[MAX_JOBS]; // What has come of each runner's next reply, or NULL.
    GByteArray *body;            // Of the last whole reply, or NULL.
    bool has_ended, has_closed_output;
    int64_t last_look, watched_since;
    Gauge processor_time, memory_use;
    char last_words[LAST_WORDS_SIZE];
} Child;

static inline Activity *child_activity(const Child *child, size_t runner) {
    return &child->shared->activities[child->first_runner + runner];
}

void child_start(Child *child, SharedFile shared);

// For the first worker, which waits after it has listed the devices.
void child_use_device(Child *child, const DeviceInfo *device);

// Ends the runners after the first `count`. They must have no orders.
void child_keep_runners(Child *child, size_t count);

void child_send(Child *child, size_t runner, const Order *order);

// Call it several times a second, for its figures to be right.
WorkerStatus child_status(Child *child);

// Copies what the driver has printed to standard error, and keeps the end of it.
void child_pass_on_output(Child *child);

// Its sockets cannot tell, since processes that the driver has started may hold them open.
bool child_has_exited(const Child *child);

// For one that has exited or closed a socket: finds out how it ended, and stops it.
Loss child_reap(Child *child);

// Kills it and all that it started, if it is running.
void child_stop(Child *child);
