// Runs a plan on worker processes, and survives them. It is a state machine with no I/O and no clock: each
// step takes one message, brings the plan and the event log up to date, and says what to do next. loop.c
// connects it to real workers, and tests to made-up ones.
#pragma once

#include "common/run/actions.h"
#include "common/run/event_log.h"
#include "common/run/loss.h"

typedef enum {
    SUPERVISOR_RUNNING,  // Every runner is kept busy.
    SUPERVISOR_DRAINING, // No job is sent until all have been answered. Then it goes to one of the others.
    SUPERVISOR_ALONE,    // Jobs run one at a time, to find the cause of a failure.
    SUPERVISOR_PAUSED,   // The device has refused a process, and is given time to recover.
    SUPERVISOR_FINISHED  // Every worker is stopped.
} SupervisorState;

typedef enum {
    MESSAGE_TIME,   // Only that it has passed.
    MESSAGE_REPLY,  // From a runner.
    MESSAGE_LOSS,   // A worker has died, and has no replies left.
    MESSAGE_STATUS, // Each running worker's must come several times a second.
    MESSAGE_STOP    // The run is to end at once.
} MessageKind;

typedef struct {
    MessageKind kind;
    double now; // In seconds since the run began.
    size_t worker, runner;
    ReplyKind reply;
    const char *body; // The reply's, which has `size` bytes and then a zero; or why the run is to end.
    size_t size;
    double longest_launch_seconds; // Of the job that PROBE_WORKER is answering.
    Loss loss;
    WorkerStatus status;
} Message;

typedef struct {
    double timeout_seconds;    // For one build or launch; 0 for none.
    double time_limit_seconds; // For the run; 0 for none.
    bool probes_hangs;         // A launch may be found hung before the timeout.
} RunLimits;

typedef struct {
    const char *reason; // Why the run stopped early, or NULL.
    bool is_harness_error;
} RunEnd;

typedef struct Supervisor Supervisor;

// The plan and the log may hold what earlier runs have done.
Supervisor *supervisor_new(Plan *plan, EventLog *log, RunLimits limits);
void supervisor_free(Supervisor *supervisor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Supervisor, supervisor_free)

// Returns an array of Action, which lasts until the next step. Any message starts the run.
const GArray *supervisor_step(Supervisor *supervisor, const Message *message);

SupervisorState supervisor_state(const Supervisor *supervisor);
RunEnd supervisor_end(const Supervisor *supervisor);
