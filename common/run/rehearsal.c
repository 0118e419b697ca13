#include "common/run/rehearsal.h"

#include "common/support/clock.h"

// The runs of each job. Its first launch may compile.
enum { WARMING_RUN, TIMED_RUN, REAL_RUN, RUNS };

// Hard inputs may cost far more than ordinary ones: a bit-by-bit fmod takes a hundred times as long.
enum { LEAST_ALLOWED_SECONDS = 2, HARD_INPUT_FACTOR = 200 };

// A hang may not recur every time, so a rehearsal starts again after this long, and then ever more slowly.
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

static bool can_be_rehearsed(const Job *job) {
    return catalog_function(job->group.function)->result && job->segment.kind != INPUTS_HUNTED &&
           !job->segment.host_chunk_inputs;
}

// Limits every argument to [1, 2].
static void make_ordinary(Job *job) {
    const Subject subject = subject_of(catalog_function(job->group.function)->result, NULL, job->group.type);
    for (size_t k = 0; k < subject.arity; k++) {
        const Format format = subject.argument_formats[k];
        job->segment.ranges[k] = (Range){true, rank_of(format, is_real(format) ? encode_real(format, 1) : 1),
                                         rank_of(format, is_real(format) ? encode_real(format, 2) : 2)};
    }
}

static void send_next(Rehearsal *rehearsal, Shared *shared) {
    Order order = {ORDER_RUN, g_array_index(rehearsal->jobs, Job, rehearsal->replies / RUNS)};
    if (rehearsal->replies % RUNS != REAL_RUN) {
        make_ordinary(&order.job);
    }
    shared->activities[REHEARSING_RUNNER].longest_launch = 0;
    child_send(&rehearsal->child, 0, &order);
}

static void stop_child(Rehearsal *rehearsal) {
    if (rehearsal->child.pid) {
        g_free(child_stop(&rehearsal->child));
    }
}

void rehearsal_forget(Rehearsal *rehearsal, const Child *worker) {
    if (rehearsal->stalled == worker) {
        stop_child(rehearsal);
        g_clear_pointer(&rehearsal->jobs, g_array_unref);
        rehearsal->stalled = NULL;
    }
}

static void begin(Rehearsal *rehearsal, SharedFile shared, ListJobs *list, void *context) {
    rehearsal->jobs = g_array_new(FALSE, FALSE, sizeof(Job));
    rehearsal->replies = 0;
    for (size_t i = 0; i < rehearsal->stalled->runner_count; i++) {
        list(context, i, rehearsal->jobs);
    }
    for (uint32_t i = 0; i < rehearsal->jobs->len; i++) {
        if (!can_be_rehearsed(&g_array_index(rehearsal->jobs, Job, i))) {
            return;
        }
    }
    if (rehearsal->jobs->len > 0) {
        rehearsal->child = (Child){.first_runner = REHEARSING_RUNNER, .runner_count = 1};
        child_start(&rehearsal->child, shared);
        send_next(rehearsal, shared.shared);
    }
}

// A rehearsal that fails, finishes or hangs on ordinary inputs shows nothing.
static bool hangs_again(Rehearsal *rehearsal, Shared *shared) {
    const Activity *activity = &shared->activities[REHEARSING_RUNNER];
    if (rehearsal->child.pid && child_receive(&rehearsal->child, 0, &rehearsal->reply) &&
        rehearsal->reply.kind != REPLY_PART) {
        const double seconds = (double)activity->longest_launch / G_USEC_PER_SEC;
        rehearsal->allowed_seconds = ceil(fmax(HARD_INPUT_FACTOR * seconds, LEAST_ALLOWED_SECONDS));
        if (rehearsal->reply.kind == REPLY_DONE && ++rehearsal->replies < RUNS * rehearsal->jobs->len) {
            send_next(rehearsal, shared);
        } else {
            stop_child(rehearsal);
        }
    }
    return rehearsal->child.pid && rehearsal->replies % RUNS == REAL_RUN &&
           child_overdue_runner(&rehearsal->child, shared, rehearsal->allowed_seconds, 1) >= 0 &&
           activity->phase == PHASE_LAUNCHING;
}

ssize_t rehearsal_hung_runner(Rehearsal *rehearsal, const Child *worker, SharedFile shared, ListJobs *list,
                              void *context) {
    int64_t last_change = 0;
    const ssize_t runner = waiting_runner(worker, shared.shared, &last_change);
    if (rehearsal->stalled == worker && (runner < 0 || last_change != rehearsal->stalled_since)) {
        // On a slow device, not every launch should be rehearsed.
        rehearsal->patience_seconds = 2 * seconds_since(rehearsal->stalled_since);
        rehearsal_forget(rehearsal, worker);
    }
    if (rehearsal->stalled == worker && seconds_since(last_change) > rehearsal->retry_seconds) {
        rehearsal_forget(rehearsal, worker);
    }
    if (!rehearsal->stalled && runner >= 0 &&
        seconds_since(last_change) > fmax(rehearsal->patience_seconds, LEAST_PATIENCE_SECONDS)) {
        rehearsal->stalled = worker;
        rehearsal->stalled_since = last_change;
        rehearsal->retry_seconds = FIRST_TRY_SECONDS + 2 * seconds_since(last_change);
        begin(rehearsal, shared, list, context);
    }
    return rehearsal->stalled == worker && hangs_again(rehearsal, shared.shared) ? runner : -1;
}
