#include "common/run/pool.h"

enum {
    GROUPS_A_WORKER = 4,
    // Drivers keep some memory of every program that they have built: PoCL 3.1 a quarter of a megabyte.
    MOST_BUILDS_A_PROCESS = 128
};

static bool has_long_group(const Plan *plan) {
    for (uint32_t i = 0; i < plan->groups->len; i++) {
        if (is_long_group(plan->groups->pdata[i])) {
            return true;
        }
    }
    return false;
}

static bool takes_one_thread(const Plan *plan) {
    return plan->shared.shared->settings.device.takes_one_thread;
}

size_t usual_worker_count(const Plan *plan) {
    const size_t most = MIN(plan->selection->jobs, MOST_WORKERS);
    if (takes_one_thread(plan)) {
        return most;
    }
    if (plan->selection->hunt_seconds > 0) {
        return 1;
    }
    size_t groups = 0;
    for (uint32_t i = 0; i < plan->groups->len; i++) {
        groups += !planned_is_finished(plan->groups->pdata[i]);
    }
    return CLAMP(groups / GROUPS_A_WORKER, 1, most);
}

// A driver compiles one program at a time in a process, but a device is quickest with one process.
bool runs_long_groups_last(const Plan *plan) {
    return has_long_group(plan) && usual_worker_count(plan) > 1 && !takes_one_thread(plan);
}

static size_t worker_count_for(const Schedule *schedule, Concurrency concurrency) {
    const Plan *plan = schedule->plan;
    if (concurrency == ONE_THREAD_A_PROCESS) {
        return MIN(plan->selection->jobs, MOST_WORKERS);
    }
    if (concurrency == ONE_THREAD || (has_long_group(plan) && !schedule->holds_back_long)) {
        return 1;
    }
    return usual_worker_count(plan);
}

void pool_lay_out(Pool *pool, Concurrency concurrency) {
    pool_stop_all(pool);
    const size_t count = worker_count_for(pool->schedule, concurrency);
    const size_t runners = concurrency == ANY_THREADS ? pool->schedule->plan->selection->jobs : count;
    *pool = (Pool){pool->schedule, pool->actions, concurrency, count};
    for (size_t i = 0; i < count; i++) {
        const size_t first = i * runners / count;
        pool->workers[i] = (PooledWorker){first, (i + 1) * runners / count - first};
    }
}

void pool_send(Pool *pool, size_t worker, size_t runner, Assignment assignment, double now) {
    PooledWorker *process = &pool->workers[worker];
    if (!process->is_running) {
        *process = (PooledWorker){process->first_runner, process->runner_count, .is_running = true};
        add_action(pool->actions, (Action){ACTION_START_WORKER, worker, .first_runner = process->first_runner,
                                           .runner_count = process->runner_count});
    }
    process->jobs_sent++;
    PooledRunner *thread = pool_runner(pool, worker, runner);
    if (g_queue_is_empty(&thread->sent)) {
        thread->since = now;
    }
    queue_last(&thread->sent, assignment);
    thread->last = assignment.planned;
    add_action(pool->actions, (Action){ACTION_SEND_JOB, worker, runner, .assignment = assignment,
                                       .job = assignment_job(pool->schedule->plan, assignment)});
}

// The widths of the runner's first job share the time that it has taken.
static void charge_time(PooledRunner *runner, double now) {
    const Assignment *first = g_queue_peek_head(&runner->sent);
    if (!first) {
        return;
    }
    FOR_EACH_WIDTH (width, first->task.widths) {
        first->planned->cases[width]->seconds +=
            (now - runner->since) / __builtin_popcount(first->task.widths);
    }
    runner->since = now;
}

Assignment pool_take_answered(Pool *pool, size_t worker, size_t runner, double now) {
    PooledRunner *thread = pool_runner(pool, worker, runner);
    charge_time(thread, now);
    return dequeue(&thread->sent);
}

GArray *pool_jobs_under_way(Pool *pool, size_t worker) {
    GArray *jobs = g_array_new(FALSE, FALSE, sizeof(Assignment));
    for (size_t i = 0; i < pool->workers[worker].runner_count; i++) {
        GQueue *sent = &pool_runner(pool, worker, i)->sent;
        for (guint k = 0; k < MIN(sent->length, JOBS_UNDER_WAY); k++) {
            g_array_append_vals(jobs, g_queue_peek_nth(sent, k), 1);
        }
    }
    return jobs;
}

static bool is_same_job(const Assignment *one, const Assignment *other) {
    return one->planned == other->planned && one->task.ordinal == other->task.ordinal &&
           one->task.widths == other->task.widths;
}

GArray *pool_lose_worker(Pool *pool, size_t worker, Assignment cause, double now) {
    GArray *jobs = g_array_new(FALSE, FALSE, sizeof(Assignment));
    for (size_t i = 0; i < pool->workers[worker].runner_count; i++) {
        PooledRunner *runner = pool_runner(pool, worker, i);
        charge_time(runner, now);
        for (int k = 0; k < JOBS_UNDER_WAY && !g_queue_is_empty(&runner->sent); k++) {
            const Assignment job = dequeue(&runner->sent);
            if (!cause.planned || is_same_job(&job, &cause)) {
                g_array_append_val(jobs, job);
            } else {
                queue_last(&pool->schedule->returned, job);
            }
        }
    }
    pool_stop_worker(pool, worker);
    return jobs;
}

void pool_stop_worker(Pool *pool, size_t worker) {
    PooledWorker *process = &pool->workers[worker];
    for (size_t i = 0; i < process->runner_count; i++) {
        schedule_take_back(pool->schedule, &pool_runner(pool, worker, i)->sent);
        schedule_take_back(pool->schedule, &pool_runner(pool, worker, i)->own);
    }
    if (process->is_running) {
        process->is_running = false;
        add_action(pool->actions, (Action){ACTION_STOP_WORKER, worker});
    }
}

void pool_stop_all(Pool *pool) {
    for (size_t i = 0; i < pool->worker_count; i++) {
        pool_stop_worker(pool, i);
    }
}

bool pool_make_ready(Pool *pool, size_t worker) {
    const PooledWorker *process = &pool->workers[worker];
    if (process->is_running && process->builds >= MOST_BUILDS_A_PROCESS) {
        if (pool_worker_is_busy(pool, worker)) {
            return false;
        }
        pool_stop_worker(pool, worker);
    }
    return !process->is_retired;
}

static size_t busy_runners_of(const Pool *pool, size_t worker) {
    const PooledWorker *process = &pool->workers[worker];
    size_t busy = 0;
    for (size_t i = 0; i < process->runner_count; i++) {
        busy += pool->runners[process->first_runner + i].sent.length > 0;
    }
    return busy;
}

bool pool_worker_is_busy(const Pool *pool, size_t worker) {
    return busy_runners_of(pool, worker) > 0;
}

size_t pool_busy_runners(const Pool *pool) {
    size_t busy = 0;
    for (size_t i = 0; i < pool->worker_count; i++) {
        busy += busy_runners_of(pool, i);
    }
    return busy;
}

size_t pool_workers_in_service(const Pool *pool) {
    size_t count = 0;
    for (size_t i = 0; i < pool->worker_count; i++) {
        count += !pool->workers[i].is_retired;
    }
    return count;
}

// The last one in service is never retired.
size_t pool_first_in_service(const Pool *pool) {
    size_t worker = 0;
    while (pool->workers[worker].is_retired) {
        worker++;
    }
    return worker;
}
