// Which task a runner gets next. Each keeps to one group, and then to its cluster, so that different runners
// build different programs.
#pragma once

#include "common/plan/plan.h"

// A task, and the program to run it in.
typedef struct {
    PlannedGroup *planned; // NULL for no task.
    Task task;
    bool is_shared;       // The program is one of its set's, with other calls in it.
    uint32_t idle_widths; // The program has these too, but they are not run.
} Assignment;

// The programs that a group's tasks get from now on. A failure moves a group down the list.
typedef enum { SHARED_PROGRAMS, OWN_PROGRAMS, PROGRAM_FOR_EACH_WIDTH } ProgramUse;

typedef struct {
    Plan *plan;
    GQueue returned;         // Of Assignment: those that were taken and not done. They go first.
    uint32_t next_fresh;     // The first group that no runner has begun in this round.
    uint64_t horizon;        // Each group waits at this ordinal for all the others.
    bool holds_back_long;    // Long groups get only their first task, which fills the driver's cache.
    ProgramUse *program_use; // By group.
} Schedule;

// Tasks that the plan holds as unfinished go first.
Schedule schedule_new(Plan *plan, bool breadth_first);
void schedule_free(Schedule *schedule);

// Its chunks take far longer than its builds.
static inline bool is_long_group(const PlannedGroup *planned) {
    return planned->first_in_cluster->ordinals > 1024;
}

void schedule_release_long(Schedule *schedule);

// The task stays among its group's unfinished ones until it is settled. `last` is the runner's last group,
// and `own` its queue of tasks that have the same inputs or program as its last.
Assignment schedule_take(Schedule *schedule, PlannedGroup *last, GQueue *own);

// Empties the queue into `returned`, for any runner to take.
void schedule_take_back(Schedule *schedule, GQueue *queue);

// Those widths of the task need no more work.
void schedule_settle(PlannedGroup *planned, Task task);

// Gives every group of the set its own programs.
void schedule_dissolve_set(Schedule *schedule, const PlannedGroup *member);

// In its set's program, if it has one.
Assignment assignment_of(PlannedGroup *planned, Task task);

// The job as a runner gets it, with what its cases have found so far.
Job assignment_job(const Plan *plan, Assignment assignment);

// One case in a program of its own, as a replay command runs it.
bool is_one_case(Assignment assignment);

// Queues hold copies. An empty one gives no task.
void queue_last(GQueue *queue, Assignment assignment);
void queue_first(GQueue *queue, Assignment assignment);
void queue_each_width_first(GQueue *queue, Assignment assignment);
Assignment dequeue(GQueue *queue);
