#include "common/run/supervisor.h"

#include <poll.h>

#include "common/plan/program_sets.h"
#include "common/run/blame.h"
#include "common/run/hang_probe.h"
#include "common/support/clock.h"

enum { POLL_MILLISECONDS = 100, MOST_WORKERS = 8 };

// Drivers keep some memory of every program that they have built: PoCL 3.1 a quarter of a megabyte.
enum { MOST_BUILDS_A_PROCESS = 128 };

typedef struct {
    GQueue sent, own; // The second is schedule_take's.
    PlannedGroup *last;
    GByteArray *answer; // The parts of it that have come, or NULL.
    int64_t since;      // When it began the first of them.
} Runner;

typedef struct {
    Child child;
    size_t used_runners;
    Runner runners[MAX_JOBS];
    uint64_t jobs_sent; // To this process.
    bool retired;
    const Plan *plan;
} Worker;

typedef struct {
    Plan *plan;
    Supervision *supervision;
    Schedule schedule;
    Worker workers[MOST_WORKERS];
    size_t worker_count;
    Sharing sharing; // What the workers are laid out for.
    Inquiry inquiry;
    HangProbe probe;
    Reply reply;
} Supervisor;

// Drivers compile one program at a time in a process, but a device is quickest with one process. So short
// groups go first, in several, and then long groups in one.
static size_t worker_count_for(const Plan *plan, bool is_long) {
    const size_t most = MIN(plan->selection->jobs, MOST_WORKERS);
    size_t groups = 0;
    for (uint32_t i = 0; i < plan->groups->len && !is_long && plan->selection->hunt_seconds == 0; i++) {
        groups += !planned_is_finished(plan->groups->pdata[i]);
    }
    return plan->shared.shared->settings.device.takes_one_thread ? most : CLAMP(groups / 4, 1, most);
}

size_t usual_worker_count(const Plan *plan) {
    return worker_count_for(plan, false);
}

static bool has_long_group(const Plan *plan) {
    bool any = false;
    for (uint32_t i = 0; i < plan->groups->len; i++) {
        any = any || is_long_group(plan->groups->pdata[i]);
    }
    return any;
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

Job job_for(const Plan *plan, Assignment assignment) {
    Job job = plan_job(plan, assignment.planned, assignment.task);
    job.sharers = planned_sharers(assignment.planned, &job.segment);
    FOR_EACH_WIDTH (width, job.widths) {
        job.worst_so_far[width] = tally_worst_so_far(&assignment.planned->cases[width]->tally);
        job.listing_limits[width] =
            plan->shared.shared->settings.lists_failures
                ? failing_inputs_limit(assignment.planned->cases[width]->tally.failing)
                : 0;
    }
    return job;
}

static void send_job(Supervisor *supervisor, Worker *worker, size_t runner, Assignment assignment) {
    if (!worker->child.pid) {
        worker->child.runner_count = worker->used_runners;
        worker->jobs_sent = 0;
        child_start(&worker->child, supervisor->plan->shared);
    }
    worker->jobs_sent++;
    const Order order = {ORDER_RUN, job_for(supervisor->plan, assignment)};
    assignment.was_shared = order.job.sharers.count > 0;
    if (g_queue_is_empty(&worker->runners[runner].sent)) {
        worker->runners[runner].since = g_get_monotonic_time();
    }
    queue_assignment(&worker->runners[runner].sent, assignment);
    worker->runners[runner].last = assignment.planned;
    child_send(&worker->child, runner, &order);
}

static size_t busy_runners(const Worker *first, size_t count) {
    size_t busy = 0;
    for (const Worker *worker = first; worker < first + count; worker++) {
        for (size_t i = 0; i < worker->used_runners; i++) {
            busy += worker->runners[i].sent.length > 0;
        }
    }
    return busy;
}

static bool any_job_is_out(const Supervisor *supervisor) {
    return busy_runners(supervisor->workers, supervisor->worker_count) > 0;
}

static char *stop_worker(Supervisor *supervisor, Worker *worker) {
    hang_probe_forget(&supervisor->probe, &worker->child);
    for (size_t i = 0; i < worker->used_runners; i++) {
        g_clear_pointer(&worker->runners[i].answer, g_byte_array_unref);
        schedule_take_back(&supervisor->schedule, &worker->runners[i].own);
    }
    return child_stop(&worker->child);
}

static void stop_workers(Supervisor *supervisor) {
    for (Worker *worker = supervisor->workers; worker < supervisor->workers + supervisor->worker_count;
         worker++) {
        if (worker->child.pid) {
            g_free(stop_worker(supervisor, worker));
        }
    }
}

// Shares the runners out among the workers. No job may be out.
static void lay_out_workers(Supervisor *supervisor) {
    const Sharing sharing = supervisor->sharing = supervisor->inquiry.sharing;
    const size_t jobs = supervisor->plan->selection->jobs;
    const bool is_long = !supervisor->schedule.holds_back_long && has_long_group(supervisor->plan);
    const size_t count = sharing == SHARE_FREELY ? worker_count_for(supervisor->plan, is_long)
                         : sharing == ONE_THREAD ? 1
                                                 : MIN(jobs, MOST_WORKERS);
    const size_t runners = sharing == SHARE_FREELY ? jobs : count;
    supervisor->worker_count = count;
    for (size_t i = 0; i < count; i++) {
        Worker *worker = &supervisor->workers[i];
        worker->plan = supervisor->plan;
        worker->child.first_runner = i * runners / count;
        worker->used_runners = (i + 1) * runners / count - i * runners / count;
    }
}

// The first worker but `except` that is not retired, or NULL.
static Worker *worker_in_service(Supervisor *supervisor, const Worker *except) {
    for (size_t i = 0; i < supervisor->worker_count; i++) {
        if (!supervisor->workers[i].retired && &supervisor->workers[i] != except) {
            return &supervisor->workers[i];
        }
    }
    return NULL;
}

// A suspect has the device to itself, since one process's fault may stall or reset another's work.
static void feed_suspect(Supervisor *supervisor) {
    const Assignment suspect =
        any_job_is_out(supervisor) ? (Assignment){0} : inquiry_next(&supervisor->inquiry);
    if (suspect.planned) {
        send_job(supervisor, worker_in_service(supervisor, NULL), 0, suspect);
    }
}

static void replace_workers(Supervisor *supervisor) {
    stop_workers(supervisor);
    memset(supervisor->workers, 0, sizeof supervisor->workers);
    lay_out_workers(supervisor);
}

// A process that has built too much gets no more jobs, and ends once it has answered. The next job starts
// another.
static bool is_ready_for_jobs(Supervisor *supervisor, Worker *worker) {
    if (child_builds(&worker->child, supervisor->plan->shared.shared) >= MOST_BUILDS_A_PROCESS) {
        if (busy_runners(worker, 1) > 0) {
            return false;
        }
        g_free(stop_worker(supervisor, worker));
    }
    return !worker->retired;
}

// A level at a time, so that no runner waits while another has a queue.
static void feed_runners(Supervisor *supervisor) {
    const bool timed_jobs = supervisor->plan->selection->hunt_seconds > 0;
    for (guint depth = 0; !supervisor->inquiry.open && depth < (timed_jobs ? 1 : PIPELINE_DEPTH); depth++) {
        for (Worker *worker = supervisor->workers; worker < supervisor->workers + supervisor->worker_count;
             worker++) {
            const bool is_ready = is_ready_for_jobs(supervisor, worker);
            for (size_t i = 0; is_ready && i < worker->used_runners; i++) {
                Runner *runner = &worker->runners[i];
                const Assignment next = runner->sent.length == depth
                                            ? schedule_take(&supervisor->schedule, runner->last, &runner->own)
                                            : (Assignment){0};
                if (next.planned) {
                    send_job(supervisor, worker, i, next);
                }
            }
        }
    }
}

static void feed(Supervisor *supervisor) {
    if (supervisor->inquiry.open) {
        feed_suspect(supervisor);
    }
    if (supervisor->sharing != supervisor->inquiry.sharing && !any_job_is_out(supervisor)) {
        replace_workers(supervisor);
    }
    feed_runners(supervisor);
    if (supervisor->schedule.holds_back_long && !any_job_is_out(supervisor)) {
        schedule_release_long(&supervisor->schedule);
        replace_workers(supervisor);
        feed_runners(supervisor);
    }
}

// The widths of the runner's first job share the time that it has taken.
static void charge_time(Runner *runner) {
    const Assignment *first = g_queue_peek_head(&runner->sent);
    const double seconds = seconds_since(runner->since);
    FOR_EACH_WIDTH (width, first ? first->task.widths : 0) {
        first->planned->cases[width]->seconds += seconds / __builtin_popcount(first->task.widths);
    }
    runner->since = g_get_monotonic_time();
}

// `hung_seconds` is 0 unless it hung. `error` is what a call returned, if that ended the worker.
static void lose_worker(Supervisor *supervisor, Worker *worker, size_t runner, double hung_seconds,
                        const char *error) {
    const Activity *activities = &supervisor->plan->shared.shared->activities[worker->child.first_runner];
    const Phase phase = activities[0].phase == PHASE_STARTING ? PHASE_STARTING : activities[runner].phase;
    const bool had_company = busy_runners(supervisor->workers, supervisor->worker_count) > 1;
    charge_time(&worker->runners[runner]);
    g_autofree char *ending = stop_worker(supervisor, worker);
    g_autofree char *reason =
        hung_seconds > 0 ? g_strdup_printf("the driver hung %s for %g s", phase_text(phase), hung_seconds)
        : error          ? g_strdup_printf("%s %s", error, phase_text(phase))
                         : g_strdup_printf("the driver's process %s %s", ending, phase_text(phase));
    // The runner that was in trouble is the likeliest to show it again.
    GQueue lost = G_QUEUE_INIT;
    for (size_t i = 0; i < worker->used_runners; i++) {
        GQueue *sent = &worker->runners[(runner + i) % worker->used_runners].sent;
        while (!g_queue_is_empty(sent)) {
            g_queue_push_tail(&lost, g_queue_pop_head(sent));
        }
    }
    const Loss loss = {hung_seconds > 0                    ? LOST_TO_HANG
                       : error                             ? LOST_TO_ERROR
                       : worker->child.killed_from_outside ? LOST_TO_KILL
                                                           : LOST_TO_CRASH,
                       reason,
                       worker->child.last_words,
                       worker->jobs_sent == 1,
                       hung_seconds,
                       had_company};
    if (phase == PHASE_STARTING) {
        // Some devices serve one process at a time.
        worker->retired = loss.kind != LOST_TO_KILL && worker_in_service(supervisor, worker);
        inquiry_take_failed_start(&supervisor->inquiry, loss, worker->retired, &lost);
        return;
    }
    const PlannedGroup *blamed = inquiry_take_loss(&supervisor->inquiry, loss, &lost);
    if (blamed) {
        report_change(supervisor, blamed);
    }
}

static void take_part(const Reply *reply, Runner *runner) {
    runner->answer = g_byte_array_append(runner->answer ? runner->answer : g_byte_array_new(),
                                         (const uint8_t *)reply->text, reply->size);
}

static void take_answer(Supervisor *supervisor, Runner *runner) {
    const Reply *reply = &supervisor->reply;
    charge_time(runner);
    g_autofree Assignment *done = g_queue_pop_head(&runner->sent);
    inquiry_take_answer(&supervisor->inquiry);
    if (reply->kind == REPLY_BUILD_ERROR) {
        inquiry_take_build_error(&supervisor->inquiry, *done, reply->text);
    } else if (reply->kind == REPLY_NOT_TRANSLATED) {
        inquiry_take_untranslated(&supervisor->inquiry, *done, reply->text);
    } else {
        take_part(reply, runner);
        g_autoptr(GByteArray) answer = g_steal_pointer(&runner->answer);
        const uint8_t *next = answer->data;
        FOR_EACH_WIDTH (width, done->task.widths) {
            next = tally_unpack(next, &done->planned->cases[width]->tally);
            done->planned->cases[width]->tally.chunks++;
        }
        schedule_settle(*done);
    }
    report_change(supervisor, done->planned);
}

// False if the socket has closed.
static bool receive(Supervisor *supervisor, Worker *worker, size_t runner) {
    Reply *reply = &supervisor->reply;
    if (!child_receive(&worker->child, runner, reply)) {
        return false;
    }
    if (reply->kind == REPLY_DRIVER_ERROR) {
        lose_worker(supervisor, worker, runner, 0, reply->text);
    } else if (reply->kind == REPLY_HARNESS_ERROR) {
        supervisor->supervision->harness_error = true;
        g_free(g_steal_pointer(&supervisor->supervision->stop_reason));
        stop(supervisor, reply->text);
    } else if (reply->kind == REPLY_PART) {
        take_part(reply, &worker->runners[runner]);
    } else if (reply->kind == REPLY_NOTICE) {
        g_ptr_array_add(supervisor->supervision->notices, g_strdup(reply->text));
    } else {
        take_answer(supervisor, &worker->runners[runner]);
    }
    return true;
}

static void list_jobs_under_way(void *context, size_t runner, GArray *jobs) {
    Worker *worker = context;
    GQueue *sent = &worker->runners[runner].sent;
    for (guint i = 0; i < MIN(sent->length, JOBS_UNDER_WAY); i++) {
        const Job job = job_for(worker->plan, *(const Assignment *)g_queue_peek_nth(sent, i));
        g_array_append_val(jobs, job);
    }
}

static void look_for_hang(Supervisor *supervisor, Worker *worker) {
    const SharedFile shared = supervisor->plan->shared;
    double seconds = supervisor->supervision->timeout_seconds;
    ssize_t hung = child_overdue_runner(&worker->child, shared.shared, seconds, worker->used_runners);
    if (hung < 0 && busy_runners(worker, 1) > 0 && child_is_still(&worker->child, shared.shared, seconds)) {
        hung = 0;
    }
    if (hung < 0 && supervisor->supervision->probes_hangs) {
        hung =
            hang_probe_hung_runner(&supervisor->probe, &worker->child, shared, list_jobs_under_way, worker);
        seconds = supervisor->probe.allowed_seconds;
    }
    if (hung >= 0) {
        // The driver is not to blame for a process that was stopped: that counts as killed from outside.
        lose_worker(supervisor, worker, (size_t)hung, child_is_stopped(&worker->child) ? 0 : seconds, NULL);
    }
}

static void read_worker(Supervisor *supervisor, Worker *worker, const struct pollfd *watched) {
    const Shared *shared = supervisor->plan->shared.shared;
    bool closed = worker->child.pid && child_has_ended(&worker->child);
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
    if (closed) {
        lose_worker(supervisor, worker, busy, 0, NULL);
    } else {
        look_for_hang(supervisor, worker);
    }
}

// Returns false when no job is out.
static bool wait_for_replies(Supervisor *supervisor) {
    struct pollfd watched[MAX_JOBS];
    Worker *const end = supervisor->workers + supervisor->worker_count;
    size_t count = 0;
    for (Worker *worker = supervisor->workers; worker < end; worker++) {
        for (size_t i = 0; i < worker->used_runners; i++) {
            watched[count++] = (struct pollfd){worker->child.pid ? worker->child.sockets[i] : -1, POLLIN, 0};
        }
    }
    const bool busy = any_job_is_out(supervisor);
    if (!busy || poll(watched, count, POLL_MILLISECONDS) < 0 || *supervisor->supervision->interrupted) {
        return busy;
    }
    for (Worker *worker = supervisor->workers; worker < end; worker++) {
        read_worker(supervisor, worker, &watched[worker->child.first_runner]);
    }
    return true;
}

void supervise(Plan *plan, Child *first, Supervision *supervision) {
    g_autofree Supervisor *supervisor = g_new0(Supervisor, 1);
    supervisor->plan = plan;
    supervisor->supervision = supervision;
    supervisor->schedule = schedule_new(plan, supervision->time_limit_seconds > 0);
    // Under a time limit, every group is to be begun early.
    supervisor->schedule.holds_back_long = supervision->time_limit_seconds == 0 && has_long_group(plan) &&
                                           worker_count_for(plan, false) > worker_count_for(plan, true);
    supervisor->inquiry = (Inquiry){&supervisor->schedule, supervision};
    supervisor->inquiry.sharing =
        plan->shared.shared->settings.device.takes_one_thread ? ONE_THREAD_A_PROCESS : SHARE_FREELY;
    supervisor->workers[0].child = *first;
    lay_out_workers(supervisor);
    const int64_t started = g_get_monotonic_time();
    do {
        if (*supervision->interrupted) {
            stop(supervisor, "interrupted");
        }
        if (supervision->time_limit_seconds > 0 &&
            seconds_since(started) >= supervision->time_limit_seconds) {
            stop(supervisor, "reached the time limit");
        }
        inquiry_review(&supervisor->inquiry);
        if (supervisor->inquiry.given_up) {
            stop(supervisor, supervisor->inquiry.given_up);
        }
        report_change(supervisor, NULL);
        if (!supervision->stop_reason) {
            feed(supervisor);
        }
    } while (!supervision->stop_reason && wait_for_replies(supervisor));
    stop_workers(supervisor);
    for (Worker *worker = supervisor->workers; worker < supervisor->workers + supervisor->worker_count;
         worker++) {
        for (size_t i = 0; i < worker->used_runners; i++) {
            g_queue_clear_full(&worker->runners[i].sent, g_free);
        }
    }
    inquiry_end(&supervisor->inquiry);
    schedule_free(&supervisor->schedule);
}
