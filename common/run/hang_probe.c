#include "common/run/hang_probe.h"

#include "reference/subject.h"

enum {
    // Hard inputs may cost far more than ordinary ones: a bit-by-bit fmod takes a hundred times as long.
    HARD_INPUT_FACTOR = 200,
    LEAST_REAL_SECONDS = 2,
    FIRST_RETRY_SECONDS = 10
};

#define LEAST_PATIENCE_SECONDS 0.5

// A function of arguments can be given ordinary ones. A job that makes many round trips cannot be timed.
static bool has_ordinary_inputs(const Job *job) {
    return catalog_function(job->group.function)->result && !is_adaptive(job->segment.kind) &&
           !job->segment.host_chunk_inputs;
}

static bool has_small_launch(const Job *job) {
    return has_ordinary_inputs(job) || job->segment.least_inputs > 0;
}

static void make_ordinary(Job *job) {
    const Subject subject = subject_of(catalog_function(job->group.function)->result, NULL, job->group.type);
    for (size_t k = 0; k < subject.arity; k++) {
        const Format format = subject.argument_formats[k];
        const uint64_t one = is_real(format) ? encode_real(format, 1) : 1;
        const uint64_t two = is_real(format) ? encode_real(format, 2) : 2;
        job->segment.ranges[k] = (Range){true, rank_of(format, one), rank_of(format, two)};
    }
}

static void make_small(Job *job) {
    Segment *segment = &job->segment;
    job->chunk = 0;
    if (has_ordinary_inputs(job)) {
        segment->inputs = MIN(segment->inputs, BLOCK_LANES);
        segment->work_items = 0;
        segment->local_size = 0;
    } else {
        segment->inputs = segment->least_inputs;
        segment->chunk_inputs = segment->least_inputs;
    }
}

Assignment hang_probe_job(const HangProbe *probe) {
    return g_array_index(probe->jobs, Assignment, 0);
}

static Job first_job(const HangProbe *probe) {
    return assignment_job(probe->pool->schedule->plan, hang_probe_job(probe));
}

static void begin_stage(HangProbe *probe, ProbeStage stage, double now) {
    Job job = first_job(probe);
    job.inputs_id = 0;
    if (stage != PROBE_REAL && has_ordinary_inputs(&job)) {
        make_ordinary(&job);
    }
    if (stage == PROBE_SMALL) {
        make_small(&job);
    }
    probe->stage = stage;
    probe->sent_at = now;
    add_action(probe->pool->actions,
               (Action){ACTION_SEND_JOB, PROBE_WORKER, .assignment = hang_probe_job(probe), .job = job});
}

static void end_try(HangProbe *probe) {
    add_action(probe->pool->actions, (Action){ACTION_STOP_WORKER, PROBE_WORKER});
    g_clear_pointer(&probe->jobs, g_array_unref);
    probe->stage = PROBE_IDLE;
}

static void begin_try(HangProbe *probe, size_t worker, double now) {
    g_autoptr(GArray) jobs = pool_jobs_under_way(probe->pool, worker);
    for (uint32_t i = jobs->len; i-- > 0;) {
        const Job job = assignment_job(probe->pool->schedule->plan, g_array_index(jobs, Assignment, i));
        if (!has_small_launch(&job)) {
            g_array_remove_index(jobs, i);
        }
    }
    if (jobs->len == 0) {
        return;
    }
    probe->worker = worker;
    probe->jobs = g_steal_pointer(&jobs);
    add_action(probe->pool->actions, (Action){ACTION_START_WORKER, PROBE_WORKER,
                                              .first_runner = PROBING_RUNNER, .runner_count = 1});
    begin_stage(probe, PROBE_SMALL, now);
}

void hang_probe_watch(HangProbe *probe, size_t worker, const WorkerStatus *status, bool is_alone,
                      double now) {
    // A job that is run alone waits behind no other, and has failed before.
    const double haste = is_alone ? 2 : 1;
    Wait *wait = &probe->waits[worker];
    if (status->stalled_seconds < wait->status.stalled_seconds) {
        hang_probe_note_progress(probe, worker);
    }
    wait->status = *status;
    if (probe->stage == PROBE_IDLE && is_waiting_for_launches(status) &&
        status->quiet_seconds > fmax(probe->patience_seconds, LEAST_PATIENCE_SECONDS / haste) &&
        status->stalled_seconds > wait->retry_seconds) {
        wait->retry_seconds = FIRST_RETRY_SECONDS + 3 * status->stalled_seconds;
        probe->haste = haste;
        begin_try(probe, worker, now);
    }
}

void hang_probe_note_progress(HangProbe *probe, size_t worker) {
    if (probe->waits[worker].retry_seconds > 0) {
        probe->patience_seconds = 2 * probe->waits[worker].status.quiet_seconds;
    }
    hang_probe_forget(probe, worker);
}

void hang_probe_forget(HangProbe *probe, size_t worker) {
    probe->waits[worker] = (Wait){0};
    if (probe->stage != PROBE_IDLE && probe->worker == worker) {
        end_try(probe);
    }
}

void hang_probe_take_answer(HangProbe *probe, double longest_launch_seconds, double now) {
    const Job job = first_job(probe);
    if (probe->stage == PROBE_SMALL && has_ordinary_inputs(&job)) {
        begin_stage(probe, PROBE_WARMING, now);
    } else if (probe->stage == PROBE_WARMING) {
        begin_stage(probe, PROBE_TIMING, now);
    } else if (probe->stage == PROBE_TIMING) {
        probe->real_seconds =
            fmax(HARD_INPUT_FACTOR * longest_launch_seconds, LEAST_REAL_SECONDS / probe->haste);
        begin_stage(probe, PROBE_REAL, now);
    } else if (probe->jobs->len > 1) {
        g_array_remove_index(probe->jobs, 0);
        begin_stage(probe, PROBE_SMALL, now);
    } else {
        end_try(probe);
    }
}

void hang_probe_take_failure(HangProbe *probe) {
    end_try(probe);
}

Assignment hang_probe_take_status(const HangProbe *probe, const WorkerStatus *status, double now) {
    double allowed_seconds = DOUBLE_INFINITY;
    if (probe->stage == PROBE_SMALL) {
        allowed_seconds = allowed_quiet_seconds(status, now - probe->sent_at, QUIET_SECONDS / probe->haste);
    } else if (probe->stage == PROBE_REAL) {
        allowed_seconds = probe->real_seconds;
    }
    const bool has_hung =
        status->phase == PHASE_LAUNCHING && !status->is_stopped && status->quiet_seconds > allowed_seconds;
    return has_hung ? hang_probe_job(probe) : (Assignment){0};
}
