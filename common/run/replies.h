// The one loop that collects what workers say, for the run and for all that comes before and after it.
#pragma once

#include <signal.h>

#include "common/run/child.h"

typedef enum { HEARD_NOTHING, HEARD_REPLY, HEARD_LOSS, HEARD_QUIET } HeardKind;

typedef struct {
    HeardKind kind;
    size_t child; // Its place among those listened to.
    // HEARD_REPLY. The parts of a long reply come joined, and REPLY_DRIVER_ERROR comes as a loss.
    size_t runner;
    ReplyKind reply;
    char *body; // A zero byte follows it. It lasts until the child is next listened to or stopped.
    size_t size;
    double longest_launch_seconds; // In the runner, since its last order was sent.
    // HEARD_LOSS, which comes after the child's last reply. The child has been stopped.
    // HEARD_QUIET has the loss that it would be, and the child is left running.
    Loss loss;
} Heard;

// Returns the next reply or loss of those that are running, or nothing within a twentieth of a second.
Heard children_listen(Child *children, size_t count);

// A zero member is no limit.
typedef struct {
    double timeout_seconds; // For one build or launch.
    double quiet_seconds;   // For a launch that shows no sign of compiling.
    int64_t deadline;       // By g_get_monotonic_time.
    const volatile sig_atomic_t *interrupted;
} WaitLimits;

// For a child that owes a reply. Passes over notices. Past the first limit, the child is stopped and lost
// to a hang; past the second, it is heard to be quiet; at the others, nothing is heard.
Heard child_await(Child *child, WaitLimits limits);

// The same for the steps before a run, which quit if the driver fails.
Heard child_require_reply(Child *child, double timeout_seconds);
