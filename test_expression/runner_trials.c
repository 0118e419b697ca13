#include "test_expression/runner_trials.h"

#include "common/explain/trial_process.h"
#include "common/opencl/plain_run.h"

typedef struct {
    Trials trials;
    Trials *apart; // NULL once its process has failed to start.
    bool has_started;
} RunnerTrials;

static void set_halt(Trials *trials, Halt halt, const char *reason) {
    trials->halt = halt;
    g_free(trials->reason);
    trials->reason = g_strdup(reason);
}

// A crash here ends the case, as it does any other.
static uint8_t *run_in_worker(Trials *trials, const Reproducer *reproducer) {
    static GMutex mutex;
    g_autoptr(GByteArray) packed = plain_run_pack(reproducer);
    g_mutex_lock(&mutex);
    const PlainRun ran = plain_run_here(packed->data);
    if (!ran.contents) {
        set_halt(trials, ran.failure == REPLY_BUILD_ERROR ? HALT_BUILD_ERROR : HALT_NOT_RUN, ran.log);
    }
    g_mutex_unlock(&mutex);
    return g_memdup2(ran.contents, ran.bytes);
}

// A device may admit only one process, as a GPU does in exclusive mode.
static uint8_t *run(Trials *trials, const Reproducer *reproducer) {
    RunnerTrials *own = (RunnerTrials *)trials;
    if (own->apart) {
        own->apart->quiet_seconds = trials->quiet_seconds;
        uint8_t *contents = own->apart->run(own->apart, reproducer);
        if (own->apart->halt != HALT_NOT_RUN) {
            own->has_started = true;
            set_halt(trials, own->apart->halt, own->apart->reason);
            return contents;
        }
        if (!own->has_started) {
            trial_process_free(g_steal_pointer(&own->apart));
        }
    }
    return run_in_worker(trials, reproducer);
}

Trials *runner_trials(const Settings *settings, double timeout_seconds) {
    static const sig_atomic_t never_interrupted = 0;
    static _Thread_local RunnerTrials own;
    if (!own.trials.run) {
        // The run's file will not do, since trials append to it.
        const SharedFile shared = shared_file_new();
        memcpy(&shared.shared->settings, settings, offsetof(Settings, impl));
        shared.shared->device_chosen = true;
        own.trials.run = run;
        // Oclgrind, which takes one thread, is a simulator: no launch of expressions is small there.
        own.trials.quiet_seconds =
            settings->has_timeout || settings->device.takes_one_thread ? 0 : QUIET_SECONDS;
        own.apart =
            trial_process_new(shared, 0, (TrialLimits){INT64_MAX, timeout_seconds, &never_interrupted});
    }
    return &own.trials;
}
