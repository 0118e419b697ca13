#include "common/run/supervisor.h"

#include <poll.h>

#include "common/run/blame.h"

// One job is being checked, one is on the device, and one waits in the socket.
enum { PIPELINE_DEPTH = 3, POLL_MILLISECONDS = 100, MOST_WORKERS = 8, CHUNKS_TO_OUTWEIGH_A_BUILD = 64 };

typedef struct {
    GQueue sent;
    PlannedGroup *last;
} Runner;

typedef struct {
    Child child;
    size_t used_runners;
    Runner runners[MAX_JOBS];
    Inquiry inquiry;
} Worker;

typedef struct {
    Plan *plan;
    Supervision *supervision;
    Schedule schedule;
    Worker *workers;
    size_t worker_count;
    Record record;
    Reply reply;
} Supervisor;

// Drivers compile one program at a time in a process, but a device is quickest with one process.
static size_t worker_count(const Plan *plan) {
    uint64_t groups = 0;
    uint64_t chunks = 0;
    for (uint32_t i = 0; i < plan->groups->len; i++) {
        const PlannedGroup *planned = plan->groups->pdata[i];
        groups += planned->ordinals > 0;
        chunks += planned->ordinals;
    }
    const bool builds_matter =
        chunks < groups * CHUNKS_TO_OUTWEIGH_A_BUILD && plan->selection->hunt_seconds == 0;
    return builds_matter ? CLAMP(groups / 4, 1, MIN(plan->selection->jobs, MOST_WORKERS)) : 1;
}

static void stop(Supervisor *supervisor, const char *reason) {
    if (!supervisor->supervision->stop_reason) {
        supervisor->supervision->stop_reason = g_strdup(reason);
    }
}

static void report_change(Supervisor *supervisor, const PlannedGroup *changed) {
    if (!supervisor->supervision->progress(supervisor->supervision->context, changed)) {
        stop(supervisor, "stopped at the first failure");
    }
}

static void send_job(Supervisor *supervisor, Worker *worker, size_t runner, Assignment assignment) {
    if (!worker->child.pid) {
        worker->child.runner_count = worker->used_runners;
        child_start(&worker->child, supervisor->plan->shared);
    }
    Order order = {ORDER_RUN, plan_job(supervisor->plan, assignment.planned, assignment.task)};
    FOR_EACH_WIDTH (width, order.job.widths) {
        order.job.standings[width] = tally_standing(&assignment.planned->cases[width]->tally);
    }
    queue_assignment(&worker->runners[runner].sent, assignment);
    worker->runners[runner].last = assignment.planned;
    child_send(&worker->child, runner, &order, "");
}

// A worker with suspects runs them one at a time. Returns whether it is doing so.
static bool feed_suspect(Supervisor *supervisor, Worker *worker) {
    if (worker->inquiry.open && g_queue_is_empty(&worker->runners[0].sent)) {
        const Assignment suspect = inquiry_next(&worker->inquiry, supervisor->supervision);
        if (suspect.planned) {
            send_job(supervisor, worker, 0, suspect);
        }
    }
    return worker->inquiry.open;
}

// A level at a time, so that no runner waits while another has a queue.
static void feed(Supervisor *supervisor) {
    const bool timed_jobs = supervisor->plan->selection->hunt_seconds > 0;
    for (guint depth = 0; depth < (timed_jobs ? 1 : PIPELINE_DEPTH); depth++) {
        for (Worker *worker = supervisor->workers; worker < supervisor->workers + supervisor->worker_count;
             worker++) {
            for (size_t i = 0; !feed_suspect(supervisor, worker) && i < worker->used_runners; i++) {
                Runner *runner = &worker->runners[i];
                const Assignment next = runner->sent.length == depth
                                            ? schedule_take(&supervisor->schedule, runner->last)
                                            : (Assignment){0};
                if (next.planned) {
                    send_job(supervisor, worker, i, next);
                }
            }
        }
    }
}

static void lose_worker(Supervisor *supervisor, Worker *worker, size_t runner, Halt halt, const char *error) {
    const Activity *activities = &supervisor->plan->shared.shared->activities[worker->child.first_runner];
    const Phase phase = activities[0].phase == PHASE_STARTING ? PHASE_STARTING : activities[runner].phase;
    g_autofree char *ending = child_stop(&worker->child);
    g_autofree char *reason =
        halt == HALT_TIMEOUT ? g_strdup_printf("the driver hung %s for %g s", phase_text(phase),
                                               supervisor->supervision->timeout_seconds)
        : error              ? g_strdup(error)
                             : g_strdup_printf("the driver's process %s %s", ending, phase_text(phase));
    // The runner that was in trouble is the likeliest to show it again.
    GQueue lost = G_QUEUE_INIT;
    for (size_t i = 0; i < worker->used_runners; i++) {
        GQueue *sent = &worker->runners[(runner + i) % worker->used_runners].sent;
        while (!g_queue_is_empty(sent)) {
            g_queue_push_tail(&lost, g_queue_pop_head(sent));
        }
    }
    const Loss loss = {halt, reason, phase == PHASE_STARTING,
                       !error && halt == HALT_CRASH && strstr(ending, "SIGKILL")};
    const PlannedGroup *blamed =
        inquiry_take_loss(&worker->inquiry, &supervisor->record, supervisor->plan, loss, &lost);
    if (blamed) {
        report_change(supervisor, blamed);
    }
    if (record_gives_up(&supervisor->record)) {
        g_autofree char *why =
            g_strdup_printf("gave up the device after repeated failures; the last: %s", reason);
        stop(supervisor, why);
    }
}

static void take_answer(Supervisor *supervisor, Runner *runner) {
    const Reply *reply = &supervisor->reply;
    g_autofree Assignment *done = g_queue_pop_head(&runner->sent);
    if (reply->kind == REPLY_BUILD_ERROR && __builtin_popcount(done->task.widths) > 1) {
        queue_each_width_first(supervisor->schedule.returned, *done);
        return;
    }
    if (reply->kind == REPLY_BUILD_ERROR) {
        halt_case(supervisor->plan, *done, HALT_BUILD_ERROR, "the kernel did not build", reply->text);
    }
    FOR_EACH_WIDTH (width, reply->kind == REPLY_DONE ? done->task.widths : 0) {
        tally_merge(&done->planned->cases[width]->tally, &reply->tallies[width]);
        done->planned->cases[width]->tally.chunks++;
    }
    schedule_settle(*done);
    record_success(&supervisor->record);
    report_change(supervisor, done->planned);
}

// False if the socket has closed.
static bool receive(Supervisor *supervisor, Worker *worker, size_t runner) {
    Reply *reply = &supervisor->reply;
    if (!child_receive(&worker->child, runner, reply)) {
        return false;
    }
    if (reply->kind == REPLY_DRIVER_ERROR) {
        lose_worker(supervisor, worker, runner, HALT_CRASH, reply->text);
    } else if (reply->kind == REPLY_HARNESS_ERROR) {
        supervisor->supervision->harness_error = true;
        stop(supervisor, reply->text);
    } else if (reply->kind == REPLY_NOTICE) {
        g_ptr_array_add(supervisor->supervision->notices, g_strdup(reply->text));
    } else {
        take_answer(supervisor, &worker->runners[runner]);
    }
    return true;
}

static void read_worker(Supervisor *supervisor, Worker *worker, const struct pollfd *watched) {
    const Shared *shared = supervisor->plan->shared.shared;
    bool closed = false;
    for (size_t i = 0; i < worker->used_runners && worker->child.pid; i++) {
        closed = closed || (watched[i].revents && !receive(supervisor, worker, i));
    }
    // Any socket may still hold results, or the reason why the worker left.
    size_t busy = 0;
    for (size_t i = 0; closed && i < worker->used_runners; i++) {
        while (worker->child.pid && receive(supervisor, worker, i)) {
        }
        busy = shared->activities[worker->child.first_runner + i].phase != PHASE_IDLE ? i : busy;
    }
    if (!worker->child.pid || supervisor->supervision->harness_error) {
        return;
    }
    const ssize_t overdue = child_overdue_runner(
        &worker->child, shared, supervisor->supervision->timeout_seconds, worker->used_runners);
    if (closed || overdue >= 0) {
        lose_worker(supervisor, worker, closed ? busy : (size_t)overdue, closed ? HALT_CRASH : HALT_TIMEOUT,
                    NULL);
    }
}

// Returns false when no job is out.
static bool wait_for_replies(Supervisor *supervisor) {
    struct pollfd watched[MAX_JOBS];
    Worker *const end = supervisor->workers + supervisor->worker_count;
    size_t count = 0;
    bool busy = false;
    for (Worker *worker = supervisor->workers; worker < end; worker++) {
        for (size_t i = 0; i < worker->used_runners; i++) {
            watched[count++] = (struct pollfd){worker->child.pid ? worker->child.sockets[i] : -1, POLLIN, 0};
            busy = busy || worker->runners[i].sent.length > 0;
        }
    }
    if (!busy || poll(watched, count, POLL_MILLISECONDS) < 0) {
        return busy;
    }
    for (Worker *worker = supervisor->workers; worker < end; worker++) {
        read_worker(supervisor, worker, &watched[worker->child.first_runner]);
    }
    return true;
}

void supervise(Plan *plan, Child *first, Supervision *supervision) {
    g_autofree Supervisor *supervisor = g_new0(Supervisor, 1);
    const size_t jobs = plan->selection->jobs;
    const size_t count = worker_count(plan);
    g_autofree Worker *workers = g_new0(Worker, count);
    supervisor->plan = plan;
    supervisor->supervision = supervision;
    supervisor->schedule = schedule_new(plan, supervision->time_limit_seconds > 0);
    supervisor->workers = workers;
    supervisor->worker_count = count;
    workers[0].child = *first;
    for (size_t i = 0; i < count; i++) {
        workers[i].child.first_runner = i * jobs / count;
        workers[i].used_runners = (i + 1) * jobs / count - i * jobs / count;
    }
    const int64_t started = g_get_monotonic_time();
    do {
        if (*supervision->interrupted) {
            stop(supervisor, "interrupted");
        }
        if (supervision->time_limit_seconds > 0 &&
            (double)(g_get_monotonic_time() - started) >= supervision->time_limit_seconds * G_USEC_PER_SEC) {
            stop(supervisor, "reached the time limit");
        }
        report_change(supervisor, NULL);
        if (!supervision->stop_reason) {
            feed(supervisor);
        }
    } while (!supervision->stop_reason && wait_for_replies(supervisor));
    for (Worker *worker = workers; worker < workers + count; worker++) {
        if (worker->child.pid) {
            g_free(child_stop(&worker->child));
        }
        inquiry_close(&worker->inquiry, supervision);
        for (size_t i = 0; i < worker->used_runners; i++) {
            g_queue_clear_full(&worker->runners[i].sent, g_free);
        }
    }
    schedule_free(&supervisor->schedule);
}
