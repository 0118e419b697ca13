// How a worker was lost, and when one that has not died is overdue. These decisions touch no process.
#pragma once

#include "common/model/expectation.h"
#include "common/opencl/protocol.h"

typedef enum {
    LOST_TO_CRASH,
    LOST_TO_ERROR, // An OpenCL call returned one.
    LOST_TO_HANG,
    LOST_TO_KILL // By a user or a batch system, or for lack of memory. It is not the driver's fault.
} LossKind;

typedef struct {
    LossKind kind;
    Phase phase;            // What the driver was doing.
    char reason[400];       // As in "the driver hung in a launch for 300 s".
    const char *last_words; // The end of what the worker printed. It lasts until the worker starts again.
} Loss;

// What the parent can see of a living worker. A "call" is a runner's stay in the driver. No figure counts
// time for which the parent was suspended.
typedef struct {
    Phase phase;         // Of its oldest call, or PHASE_IDLE if it has none.
    double call_seconds; // How long that call has lasted.
    bool is_building;    // In any runner.
    // Since any of its calls began or ended.
    double stalled_seconds;
    // Since that, or since it last seemed to be compiling: it touched new memory, or it used the processor in
    // an empty launch. A compiler can go on long without the first, so only a probe's figure shows a hang.
    double quiet_seconds;
    // Since a call began or ended, or it used the processor, or it got an order.
    double still_seconds;
    size_t runner_count;
    uint32_t builds;        // Since it started.
    bool is_stopped;        // By SIGSTOP or the like.
    const char *last_words; // As in a Loss.
} WorkerStatus;

// `status` is from waitpid, or NULL for a process that closed its sockets and then did not end.
Loss loss_by_exit(const int *status, Phase phase, const char *last_words);

Loss loss_by_error(const char *error, Phase phase, const char *last_words);

// `seconds` is the timeout that it passed, or 0 if the hang was found sooner.
Loss loss_by_hang(const WorkerStatus *status, double seconds);

// A device may refuse a process, which tells nothing of the work that it was to get.
static inline bool is_drivers_fault(Loss loss) {
    return loss.kind != LOST_TO_KILL && loss.phase != PHASE_STARTING;
}

static inline Halt halt_of_loss(Loss loss) {
    return loss.kind == LOST_TO_HANG ? HALT_TIMEOUT : HALT_CRASH;
}

// For a worker that owes a reply. A timeout of 0 is none.
bool is_overdue(const WorkerStatus *status, double timeout_seconds);

// It is in a launch, and no build may be holding a lock that the launch needs.
static inline bool is_waiting_for_launches(const WorkerStatus *status) {
    return status->phase == PHASE_LAUNCHING && !status->is_building;
}

// Without --timeout, a small launch that is quiet for so long may have hung.
enum { QUIET_SECONDS = 5 };

// A driver may compile in a launch, and be quiet for a part of that time. So the limit grows with the time
// for which it was busy, of the `seconds` since the work began.
double allowed_quiet_seconds(const WorkerStatus *status, double seconds, double least_seconds);
