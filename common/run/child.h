// The parent's handle on a worker process.
#pragma once

#include <sys/types.h>

#include "common/opencl/shared_file.h"

enum { LAST_WORDS_SIZE = 8192 };

typedef struct {
    pid_t pid; // 0 when it is not running.
    size_t first_runner, runner_count;
    int sockets[MAX_JOBS];
    int lifeline, output;
    int64_t last_look, watched_since;
    int64_t cpu_nanoseconds, last_moved; // When it last used the processor or got an order.
    char last_words[LAST_WORDS_SIZE];    // The end of what it has printed.
    bool is_silent;                      // What it prints is not passed on.
    bool killed_from_outside;            // Set by child_stop.
} Child;

void child_start(Child *child, SharedFile shared);

// Kills it and all that it started, and says how it ended, as in "was killed by SIGSEGV". Free that.
char *child_stop(Child *child);

// For the first worker, which waits after it has listed the devices.
void child_use_device(Child *child, Shared *shared, const DeviceInfo *device);

void child_send(Child *child, size_t runner, const Order *order);

// Does not wait. False if the socket has closed or is empty. Text in the reply is terminated.
bool child_receive(const Child *child, size_t runner, Reply *reply);

// Call these two several times a second. The first also passes on what the driver prints, to standard error.
// Sockets alone cannot tell, since a driver's own processes may hold them open.
bool child_has_ended(Child *child);

// Which of its first runners has been in the driver for longer than the timeout, or -1. 0 is no timeout.
ssize_t child_overdue_runner(Child *child, const Shared *shared, double timeout_seconds, size_t runners);

// For one that owes a reply: whether it has done nothing at all for longer than the timeout, in the driver or
// outside it. Call it after child_overdue_runner.
bool child_is_still(Child *child, const Shared *shared, double timeout_seconds);

// How many programs its process has built.
uint32_t child_builds(const Child *child, const Shared *shared);

// By SIGSTOP or the like.
bool child_is_stopped(const Child *child);

const char *phase_text(Phase phase);

// For the steps before the run. Waits for the first runner's reply, and quits if the driver fails instead.
void child_await(Child *child, const Shared *shared, double timeout_seconds, Reply *reply);
