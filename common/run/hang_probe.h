// Tells a hung launch from a slow one long before the timeout. While a worker waits for a launch, a spare
// worker tries the same jobs, each in the stages below. The first worker is left waiting, so a probe that
// shows nothing costs no result, and a hang that it cannot repeat still meets the timeout.
#pragma once

#include "common/run/loss.h"
#include "common/run/pool.h"

// Ordinary inputs are those from 1 to 2.
typedef enum {
    PROBE_IDLE,
    PROBE_SMALL,   // A few ordinary inputs. A launch that is long quiet even on these has hung.
    PROBE_WARMING, // A whole chunk of them, for which the driver may compile again.
    PROBE_TIMING,  // The same, to see what the launch costs on this device under its present load.
    PROBE_REAL     // The job itself. A launch that takes far longer than the last has hung.
} ProbeStage;

// A worker's present wait.
typedef struct {
    WorkerStatus status;  // The latest.
    double retry_seconds; // 0 until it is probed. Then how long the wait must last to be probed again.
} Wait;

// Zeroed at first, but for the pool. One probe serves all the workers, in turn.
typedef struct {
    Pool *pool;
    Wait waits[MOST_WORKERS];
    // Twice the last wait that was probed in vain. No shorter one is probed, so a slow device is left alone.
    double patience_seconds;
    ProbeStage stage;
    // Unless it is idle:
    size_t worker;       // The one that is waiting.
    double haste;        // The least time that each stage allows is divided by this.
    GArray *jobs;        // Of Assignment: those of the worker that are yet to try. The first is being tried.
    double sent_at;      // When this stage began.
    double real_seconds; // What PROBE_REAL allows.
} HangProbe;

// Call it with each status of a busy worker. One that `is_alone` has the device to itself.
void hang_probe_watch(HangProbe *probe, size_t worker, const WorkerStatus *status, bool is_alone, double now);

// Call the first when a worker answers, and the second when it is lost or stopped.
void hang_probe_note_progress(HangProbe *probe, size_t worker);
void hang_probe_forget(HangProbe *probe, size_t worker);

// The job that it is trying. It must be under way.
Assignment hang_probe_job(const HangProbe *probe);

// Call these with what PROBE_WORKER does. The last returns the job that it has found to hang, or no task.
void hang_probe_take_answer(HangProbe *probe, double longest_launch_seconds, double now);
void hang_probe_take_failure(HangProbe *probe);
Assignment hang_probe_take_status(const HangProbe *probe, const WorkerStatus *status, double now);
