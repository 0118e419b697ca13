#include "common/run/supervisor.h"

#include "common/run/answers.h"
#include "common/run/blame.h"
#include "common/run/halts.h"
#include "common/run/hang_probe.h"

struct Supervisor {
    Plan *plan;
    EventLog *log;
    RunLimits limits;
    SupervisorState state;
    double now, paused_until;
    RunEnd end;
    GArray *actions;
    Schedule schedule;
    Pool pool;
    Answers answers;
    Blame blame;
    HangProbe probe;
};

Supervisor *supervisor_new(Plan *plan, EventLog *log, RunLimits limits) {
    const bool has_time_limit = limits.time_limit_seconds > 0;
    const bool takes_one_thread = plan->shared.shared->settings.device.takes_one_thread;
    Supervisor *supervisor = g_new0(Supervisor, 1);
    supervisor->plan = plan;
    supervisor->log = log;
    supervisor->limits = limits;
    supervisor->actions = g_array_new(FALSE, FALSE, sizeof(Action));
    // Under a time limit, every group is to be begun early.
    supervisor->schedule = schedule_new(plan, has_time_limit);
    supervisor->schedule.holds_back_long = !has_time_limit && runs_long_groups_last(plan);
    supervisor->pool = (Pool){&supervisor->schedule, supervisor->actions};
    supervisor->answers = answers_new(plan, log);
    supervisor->blame =
        blame_new(&supervisor->schedule, log, takes_one_thread ? ONE_THREAD_A_PROCESS : ANY_THREADS);
    supervisor->probe = (HangProbe){&supervisor->pool};
    pool_lay_out(&supervisor->pool, supervisor->blame.concurrency);
    return supervisor;
}

static void stop_workers(Supervisor *supervisor) {
    for (size_t worker = 0; worker < supervisor->pool.worker_count; worker++) {
        hang_probe_forget(&supervisor->probe, worker);
    }
    pool_stop_all(&supervisor->pool);
}

void supervisor_free(Supervisor *supervisor) {
    stop_workers(supervisor);
    blame_free(&supervisor->blame);
    answers_free(&supervisor->answers);
    schedule_free(&supervisor->schedule);
    g_array_unref(supervisor->actions);
    g_free(supervisor);
}

SupervisorState supervisor_state(const Supervisor *supervisor) {
    return supervisor->state;
}

RunEnd supervisor_end(const Supervisor *supervisor) {
    return supervisor->end;
}

static void stop_early(Supervisor *supervisor, const char *reason) {
    if (!supervisor->end.reason) {
        supervisor->end.reason = kept_text(reason);
    }
}

// Call it after any of the group's tasks is answered or settled.
static void note_change(Supervisor *supervisor, PlannedGroup *planned) {
    answers_flush(&supervisor->answers, planned);
    add_action(supervisor->actions, (Action){ACTION_NOTE_GROUP, .assignment = {planned}});
}

// Taking messages.

static void take_answer(Supervisor *supervisor, const Message *message) {
    const Assignment job =
        pool_take_answered(&supervisor->pool, message->worker, message->runner, message->now);
    hang_probe_note_progress(&supervisor->probe, message->worker);
    blame_note_answer(&supervisor->blame);
    if (message->reply == REPLY_BUILD_ERROR) {
        blame_build_error(&supervisor->blame, job, message->body);
    } else if (message->reply == REPLY_NOT_TRANSLATED) {
        blame_untranslated(&supervisor->blame, job, message->body);
    } else {
        const Assignment again = answers_add(&supervisor->answers, job, message->body, message->size);
        if (again.planned) {
            queue_first(&pool_runner(&supervisor->pool, message->worker, message->runner)->own, again);
        }
    }
    if (needs_own_process(job)) {
        pool_stop_worker(&supervisor->pool, message->worker);
    }
    note_change(supervisor, job.planned);
}

static void take_reply(Supervisor *supervisor, const Message *message) {
    if (message->reply == REPLY_HARNESS_ERROR) {
        supervisor->end = (RunEnd){kept_text(message->body), .is_harness_error = true};
    } else if (message->reply == REPLY_NOTICE) {
        texts_add_once(&supervisor->log->notices, "%s", message->body);
    } else {
        take_answer(supervisor, message);
    }
}

static void take_failed_start(Supervisor *supervisor, size_t worker, Loss loss) {
    Pool *pool = &supervisor->pool;
    if (supervisor->state == SUPERVISOR_ALONE && pool_worker_is_busy(pool, worker)) {
        queue_first(&supervisor->blame.alone, dequeue(&pool_runner(pool, worker, 0)->sent));
    }
    pool_stop_worker(pool, worker);
    // Some devices serve one process at a time.
    const bool others_go_on = loss.kind != LOST_TO_KILL && pool_workers_in_service(pool) > 1;
    pool->workers[worker].is_retired = others_go_on;
    const double pause_seconds = blame_failed_start(&supervisor->blame, loss, others_go_on);
    if (pause_seconds > 0) {
        supervisor->paused_until = supervisor->now + pause_seconds;
        supervisor->state = SUPERVISOR_PAUSED;
    }
}

// `cause` is the job that is known to be the cause, or no task.
static void take_loss(Supervisor *supervisor, size_t worker, Loss loss, Assignment cause) {
    Pool *pool = &supervisor->pool;
    hang_probe_forget(&supervisor->probe, worker);
    if (loss.phase == PHASE_STARTING) {
        take_failed_start(supervisor, worker, loss);
        return;
    }
    LostWork work = {.was_alone = supervisor->state == SUPERVISOR_ALONE && pool_worker_is_busy(pool, worker),
                     .was_first_job = pool->workers[worker].jobs_sent == 1,
                     .had_several_threads = pool_busy_runners(pool) > 1};
    g_autoptr(GArray) jobs = pool_lose_worker(pool, worker, cause, supervisor->now);
    work.jobs = jobs;
    blame_loss(&supervisor->blame, loss, work);
    for (uint32_t i = 0; i < jobs->len; i++) {
        note_change(supervisor, g_array_index(jobs, Assignment, i).planned);
    }
}

static void take_status(Supervisor *supervisor, size_t worker, const WorkerStatus *status) {
    const RunLimits *limits = &supervisor->limits;
    supervisor->pool.workers[worker].builds = status->builds;
    if (!pool_worker_is_busy(&supervisor->pool, worker)) {
        return;
    }
    if (is_overdue(status, limits->timeout_seconds)) {
        take_loss(supervisor, worker, loss_by_hang(status, limits->timeout_seconds), (Assignment){0});
    } else if (limits->probes_hangs) {
        hang_probe_watch(&supervisor->probe, worker, status, supervisor->state == SUPERVISOR_ALONE,
                         supervisor->now);
    }
}

static void take_message_of_probe(Supervisor *supervisor, const Message *message) {
    HangProbe *probe = &supervisor->probe;
    if (message->kind == MESSAGE_STATUS) {
        const Assignment hung = hang_probe_take_status(probe, &message->status, message->now);
        if (hung.planned) {
            take_loss(supervisor, probe->worker, loss_by_hang(&probe->waits[probe->worker].status, 0), hung);
        }
    } else if (message->kind == MESSAGE_REPLY && message->reply == REPLY_DONE) {
        hang_probe_take_answer(probe, message->longest_launch_seconds, message->now);
    } else if (message->kind == MESSAGE_LOSS || message->reply != REPLY_NOTICE) {
        // A device may refuse a second process, which is no fault. A crash is one, wherever it happens.
        if (message->kind == MESSAGE_LOSS && message->loss.kind == LOST_TO_CRASH) {
            const Assignment job = hang_probe_job(probe);
            event_log_add_failure(supervisor->log, HALT_CRASH, message->loss.reason, &job, 1);
            event_log_trace(supervisor->log);
        }
        hang_probe_take_failure(probe);
    }
}

static void take_message(Supervisor *supervisor, const Message *message) {
    if (message->kind == MESSAGE_STOP) {
        stop_early(supervisor, message->body);
    } else if (message->worker == PROBE_WORKER) {
        take_message_of_probe(supervisor, message);
    } else if (message->kind == MESSAGE_REPLY) {
        take_reply(supervisor, message);
    } else if (message->kind == MESSAGE_LOSS) {
        take_loss(supervisor, message->worker, message->loss, (Assignment){0});
    } else if (message->kind == MESSAGE_STATUS) {
        take_status(supervisor, message->worker, &message->status);
    }
}

// Sending jobs.

// Settles the widths that halts have ended since the job was queued, and returns whether any is left. Those
// that could be the cause of an untraced event are left, so that it can still be traced.
static bool drop_ended_widths(Supervisor *supervisor, Assignment *job) {
    uint32_t ended = job->task.widths & ~widths_not_ended(job->planned, job->task);
    if (ended) {
        ended &= ~event_log_candidate_widths(supervisor->log, job->planned, job->task.ordinal);
        schedule_settle(job->planned, (Task){job->task.ordinal, ended});
        note_change(supervisor, job->planned);
    }
    job->task.widths &= ~ended;
    return job->task.widths != 0;
}

// No task if none is left, or if one must first run alone.
static Assignment next_job_for(Supervisor *supervisor, PooledRunner *runner) {
    while (g_queue_is_empty(&supervisor->blame.alone)) {
        Assignment job = schedule_take(&supervisor->schedule, runner->last, &runner->own);
        if (!job.planned) {
            break;
        }
        if (!drop_ended_widths(supervisor, &job)) {
            continue;
        }
        if (!blame_expects_failure(&supervisor->blame, job)) {
            return job;
        }
        queue_last(&supervisor->blame.alone, job);
    }
    return (Assignment){0};
}

// Gives one more job to each of the worker's runners that has `depth` of them.
static void feed_worker(Supervisor *supervisor, size_t worker, guint depth) {
    Pool *pool = &supervisor->pool;
    for (size_t i = 0; i < pool->workers[worker].runner_count; i++) {
        PooledRunner *runner = pool_runner(pool, worker, i);
        const Assignment job =
            runner->sent.length == depth ? next_job_for(supervisor, runner) : (Assignment){0};
        if (job.planned) {
            pool_send(pool, worker, i, job, supervisor->now);
        }
    }
}

// A depth at a time, so that no runner is idle while another has a queue. A hunt's jobs each last a set time,
// and are not queued.
static void feed_workers(Supervisor *supervisor) {
    const guint most_depth = supervisor->plan->selection->hunt_seconds > 0 ? 1 : PIPELINE_DEPTH;
    for (guint depth = 0; depth < most_depth; depth++) {
        for (size_t worker = 0; worker < supervisor->pool.worker_count; worker++) {
            if (pool_make_ready(&supervisor->pool, worker)) {
                feed_worker(supervisor, worker, depth);
            }
        }
    }
}

// The states. Each of these does what its state can do now, and returns the next state.

static SupervisorState go_on_running(Supervisor *supervisor) {
    feed_workers(supervisor);
    if (!g_queue_is_empty(&supervisor->blame.alone)) {
        return SUPERVISOR_DRAINING;
    }
    if (pool_busy_runners(&supervisor->pool) > 0) {
        return SUPERVISOR_RUNNING;
    }
    if (supervisor->schedule.holds_back_long) {
        schedule_release_long(&supervisor->schedule);
        pool_lay_out(&supervisor->pool, supervisor->blame.concurrency);
        return SUPERVISOR_DRAINING;
    }
    event_log_queue_ended_members(supervisor->log, supervisor->plan, &supervisor->blame.alone);
    return g_queue_is_empty(&supervisor->blame.alone) ? SUPERVISOR_FINISHED : SUPERVISOR_DRAINING;
}

static SupervisorState go_on_draining(Supervisor *supervisor) {
    if (pool_busy_runners(&supervisor->pool) > 0) {
        return SUPERVISOR_DRAINING;
    }
    if (!g_queue_is_empty(&supervisor->blame.alone)) {
        return SUPERVISOR_ALONE;
    }
    if (supervisor->pool.concurrency != supervisor->blame.concurrency) {
        pool_lay_out(&supervisor->pool, supervisor->blame.concurrency);
    }
    return SUPERVISOR_RUNNING;
}

// Even other processes are idle, since one process's fault may stall or reset another's work.
static SupervisorState go_on_alone(Supervisor *supervisor) {
    Pool *pool = &supervisor->pool;
    while (pool_busy_runners(pool) == 0) {
        Assignment job = dequeue(&supervisor->blame.alone);
        if (!job.planned) {
            blame_end_round(&supervisor->blame);
            return SUPERVISOR_DRAINING;
        }
        if (!drop_ended_widths(supervisor, &job)) {
            continue;
        }
        const size_t worker = pool_first_in_service(pool);
        if (needs_own_process(job)) {
            pool_stop_worker(pool, worker);
        }
        pool_send(pool, worker, 0, job, supervisor->now);
    }
    return SUPERVISOR_ALONE;
}

static SupervisorState next_state(Supervisor *supervisor) {
    const double time_limit = supervisor->limits.time_limit_seconds;
    if (time_limit > 0 && supervisor->now >= time_limit) {
        stop_early(supervisor, "reached the time limit");
    }
    if (supervisor->blame.given_up) {
        stop_early(supervisor, supervisor->blame.given_up);
    }
    if (supervisor->end.reason) {
        return SUPERVISOR_FINISHED;
    }
    switch (supervisor->state) {
    case SUPERVISOR_RUNNING:
        return go_on_running(supervisor);
    case SUPERVISOR_DRAINING:
        return go_on_draining(supervisor);
    case SUPERVISOR_ALONE:
        return go_on_alone(supervisor);
    case SUPERVISOR_PAUSED:
        return supervisor->now < supervisor->paused_until ? SUPERVISOR_PAUSED : SUPERVISOR_DRAINING;
    default:
        return SUPERVISOR_FINISHED;
    }
}

static void finish(Supervisor *supervisor) {
    stop_workers(supervisor);
    for (uint32_t i = 0; i < supervisor->plan->groups->len; i++) {
        PlannedGroup *planned = supervisor->plan->groups->pdata[i];
        // The schedule passes over a halted case's ended chunks without a word.
        if (answers_flush_all(&supervisor->answers, planned) || has_halts(planned)) {
            note_change(supervisor, planned);
        }
    }
}

const GArray *supervisor_step(Supervisor *supervisor, const Message *message) {
    g_array_set_size(supervisor->actions, 0);
    supervisor->now = message->now;
    take_message(supervisor, message);
    SupervisorState before = SUPERVISOR_FINISHED;
    do {
        before = supervisor->state;
        supervisor->state = next_state(supervisor);
    } while (supervisor->state != before);
    if (supervisor->state == SUPERVISOR_FINISHED) {
        finish(supervisor);
    }
    if (supervisor->log->has_changed) {
        supervisor->log->has_changed = false;
        g_array_prepend_vals(supervisor->actions, &(Action){ACTION_SAVE_EVENTS}, 1);
    }
    return supervisor->actions;
}
