#include "common/run/hang_probe.h"

#include "common/support/clock.h"

// The runs of each job. Its first launch may compile.
enum { WARMING_RUN, TIMED_RUN, REAL_RUN, RUNS };

// Hard inputs may cost far more than ordinary ones: a bit-by-bit fmod takes a hundred times as long.
enum { LEAST_ALLOWED_SECONDS = 2, HARD_INPUT_FACTOR = 200 };

// A hang may not recur every time, so a probe starts again after this long, and then ever more slowly.
enum { FIRST_TRY_SECONDS = 10 };

#define LEAST_PATIENCE_SECONDS 0.5

// The runner that has waited longest for a launch, or -1. Sets when the worker last did anything. A build may
// hold a lock of the driver's, and so excuses the launches.
static ssize_t waiting_runner(const Child *worker, const Shared *shared, int64_t *last_change) {
    const Activity *activities = &shared->activities[worker->first_runner];
    ssize_t waiting = -1;
    *last_change = worker->watched_since;
    for (size_t i = 0; i < worker->runner_count; i++) {
        *last_change = MAX(*last_change, activities[i].since);
        if (activities[i].phase == PHASE_BUILDING || activities[i].phase == PHASE_STARTING) {
            return -1;
        }
        if (activities[i].phase == PHASE_LAUNCHING &&
            (waiting < 0 || activities[i].since < activities[waiting].since)) {
            waiting = (ssize_t)i;
        }
    }
    return waiting;
}

static bool can_be_probed(const Job *job) {
    return catalog_function(job->group.function)->result && !is_adaptive(job->segment.kind) &&
           !job->segment.host_chunk_inputs;
}

// Limits every argument to [1, 2].
static void make_ordinary(Job *job) {
    job->inputs_id = 0;
    const Subject subject = subject_of(catalog_function(job->group.function)->result, NULL, job->group.type);
    for (size_t k = 0; k < subject.arity; k++) {
        const Format format = subject.argument_formats[k];
        job->segment.ranges[k] = (Range){true, rank_of(format, is_real(format) ? encode_real(format, 1) : 1),
                                         rank_of(format, is_real(format) ? encode_real(format, 2) : 2)};
    }
}

static void send_next(HangProbe *probe, Shared *shared) {
    Order order = {ORDER_RUN, g_array_index(probe->jobs, Job, probe->replies / RUNS)};
    if (probe->replies % RUNS != REAL_RUN) {
        make_ordinary(&order.job);
    }
    shared->activities[PROBING_RUNNER].longest_launch = 0;
    child_send(&probe->child, 0, &order);
}

static void stop_child(HangProbe *probe) {
    if (probe->child.pid) {
        g_free(child_stop(&probe->child));
    }
}

void hang_probe_forget(HangProbe *probe, const Child *worker) {
    if (probe->stalled == worker) {
        stop_child(probe);
        g_clear_pointer(&probe->jobs, g_array_unref);
        probe->stalled = NULL;
    }
}

static void begin(HangProbe *probe, SharedFile shared, ListJobs *list, void *context) {
    probe->jobs = g_array_new(FALSE, FALSE, sizeof(Job));
    probe->replies = 0;
    for (size_t i = 0; i < probe->stalled->runner_count; i++) {
        list(context, i, probe->jobs);
    }
    for (uint32_t i = 0; i < probe->jobs->len; i++) {
        if (!can_be_probed(&g_array_index(probe->jobs, Job, i))) {
            return;
        }
    }
    if (probe->jobs->len > 0) {
        probe->child = (Child){.first_runner = PROBING_RUNNER, .runner_count = 1};
        child_start(&probe->child, shared);
        send_next(probe, shared.shared);
    }
}

// A probe that fails, finishes or hangs on ordinary inputs shows nothing.
static bool hangs_again(HangProbe *probe, Shared *shared) {
    const Activity *activity = &shared->activities[PROBING_RUNNER];
    if (probe->child.pid && child_receive(&probe->child, 0, &probe->reply) &&
        probe->reply.kind != REPLY_PART) {
        const double seconds = (double)activity->longest_launch / G_USEC_PER_SEC;
        probe->allowed_seconds = ceil(fmax(HARD_INPUT_FACTOR * seconds, LEAST_ALLOWED_SECONDS));
        if (probe->reply.kind == REPLY_DONE && ++probe->replies < RUNS * probe->jobs->len) {
            send_next(probe, shared);
        } else {
            stop_child(probe);
        }
    }
    return probe->child.pid && probe->replies % RUNS == REAL_RUN &&
           child_overdue_runner(&probe->child, shared, probe->allowed_seconds, 1) >= 0 &&
           activity->phase == PHASE_LAUNCHING;
}

ssize_t hang_probe_hung_runner(HangProbe *probe, const Child *worker, SharedFile shared, ListJobs *list,
                               void *context) {
    int64_t last_change = 0;
    const ssize_t runner = waiting_runner(worker, shared.shared, &last_change);
    if (probe->stalled == worker && (runner < 0 || last_change != probe->stalled_since)) {
        // On a slow device, not every launch should be probed.
        probe->patience_seconds = 2 * seconds_since(probe->stalled_since);
        hang_probe_forget(probe, worker);
    }
    if (probe->stalled == worker && seconds_since(last_change) > probe->retry_seconds) {
        hang_probe_forget(probe, worker);
    }
    if (!probe->stalled && runner >= 0 &&
        seconds_since(last_change) > fmax(probe->patience_seconds, LEAST_PATIENCE_SECONDS)) {
        probe->stalled = worker;
        probe->stalled_since = last_change;
        probe->retry_seconds = FIRST_TRY_SECONDS + 2 * seconds_since(last_change);
        begin(probe, shared, list, context);
    }
    return probe->stalled == worker && hangs_again(probe, shared.shared) ? runner : -1;
}
