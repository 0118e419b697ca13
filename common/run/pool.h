// The supervisor's record of its workers: which runners each has, and which jobs each runner owes an answer.
#pragma once

#include "common/run/actions.h"

enum {
    JOBS_UNDER_WAY = 2, // In one runner: it checks one while the device runs the next.
    PIPELINE_DEPTH = 3  // A third waits in its socket.
};

// How much may use the driver at once.
typedef enum { ANY_THREADS, ONE_THREAD_A_PROCESS, ONE_THREAD } Concurrency;

typedef struct {
    GQueue sent;        // Of Assignment, the oldest first.
    GQueue own;         // The tasks that the schedule has set aside for it.
    PlannedGroup *last; // The group of its last job.
    double since;       // When it began the first of `sent`.
} PooledRunner;

typedef struct {
    size_t first_runner, runner_count;
    bool is_running;
    bool is_retired;    // It could not start while another could, and is not tried again.
    uint64_t jobs_sent; // To its present process.
    uint32_t builds;    // By its present process.
} PooledWorker;

typedef struct {
    Schedule *schedule;
    GArray *actions; // Starting, sending and stopping add to these.
    Concurrency concurrency;
    size_t worker_count;
    PooledWorker workers[MOST_WORKERS];
    PooledRunner runners[MAX_JOBS];
} Pool;

// How many processes run the plan's short groups while the driver gives no trouble.
size_t usual_worker_count(const Plan *plan);

// Whether the short groups should go first, in several processes, and the long ones then in one.
bool runs_long_groups_last(const Plan *plan);

// Stops every worker, and deals out the runners anew. Each worker starts with its first job.
void pool_lay_out(Pool *pool, Concurrency concurrency);

static inline PooledRunner *pool_runner(Pool *pool, size_t worker, size_t runner) {
    return &pool->runners[pool->workers[worker].first_runner + runner];
}

// Starts the worker if need be.
void pool_send(Pool *pool, size_t worker, size_t runner, Assignment assignment, double now);

// Returns the job that the runner has answered, and adds its time to its cases.
Assignment pool_take_answered(Pool *pool, size_t worker, size_t runner, double now);

// Of Assignment. Free it.
GArray *pool_jobs_under_way(Pool *pool, size_t worker);

// Stops it, and returns the jobs that could be the cause: `cause` if that is a task, and otherwise all that
// were under way. The others go back to the schedule. Free the array.
GArray *pool_lose_worker(Pool *pool, size_t worker, Assignment cause, double now);

// All its jobs go back to the schedule.
void pool_stop_worker(Pool *pool, size_t worker);
void pool_stop_all(Pool *pool);

// Replaces a process that has built too many programs, once it is idle. Returns whether it may get jobs.
bool pool_make_ready(Pool *pool, size_t worker);

bool pool_worker_is_busy(const Pool *pool, size_t worker);
size_t pool_busy_runners(const Pool *pool);

// A worker is in service unless it is retired.
size_t pool_workers_in_service(const Pool *pool);
size_t pool_first_in_service(const Pool *pool);
