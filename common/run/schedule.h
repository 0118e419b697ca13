// Which task a runner gets next. Each keeps to one group, and then to its cluster, so that different runners
// build different programs.
#pragma once

#include "common/plan/plan.h"

typedef struct {
    PlannedGroup *planned; // NULL for no task.
    Task task;
    bool was_shared; // It was last sent with a program that has other calls too.
} Assignment;

typedef struct {
    Plan *plan;
    GQueue *returned; // Of Assignment.
    uint32_t next_fresh;
    uint64_t horizon;     // Each group waits at this ordinal for all the others.
    bool holds_back_long; // Long groups get only their first task, which leaves their program in the driver's
                          // cache.
    uint32_t *troubles;   // By group: how often its widths failed together, but not apart.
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

// Gives those to any runner.
void schedule_take_back(Schedule *schedule, GQueue *own);

// Those widths of the task need no more work.
void schedule_settle(Assignment assignment);

bool schedule_is_settled(Assignment assignment);

// From the second call for a group, its tasks have one width each.
void schedule_note_trouble(Schedule *schedule, const PlannedGroup *planned);

// Queues hold copies.
void queue_assignment(GQueue *queue, Assignment assignment);
void queue_each_width_first(GQueue *queue, Assignment assignment);

// Drops the widths that have halted since, and the tasks that this leaves empty.
Assignment dequeue_assignment(GQueue *queue);
