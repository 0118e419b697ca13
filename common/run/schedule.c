#include "common/run/schedule.h"

enum { MOST_CHUNKS_OF_A_SMALL_PART = 32 };

void queue_assignment(GQueue *queue, Assignment assignment) {
    g_queue_push_tail(queue, g_memdup2(&assignment, sizeof assignment));
}

void queue_each_width_first(GQueue *queue, Assignment assignment) {
    guint place = 0;
    FOR_EACH_WIDTH (width, assignment.task.widths) {
        const Assignment single = {assignment.planned, {assignment.task.ordinal, ONLY(width)}};
        g_queue_push_nth(queue, g_memdup2(&single, sizeof single), (gint)place++);
    }
}

Assignment dequeue_assignment(GQueue *queue) {
    while (!g_queue_is_empty(queue)) {
        g_autofree Assignment *first = g_queue_pop_head(queue);
        const uint32_t live = planned_live_widths(first->planned);
        schedule_settle((Assignment){first->planned, {first->task.ordinal, first->task.widths & ~live}});
        if ((first->task.widths &= live)) {
            return *first;
        }
    }
    return (Assignment){0};
}

Schedule schedule_new(Plan *plan, bool breadth_first) {
    const Schedule schedule = {plan, g_queue_new(), 0, breadth_first ? 2 : UINT64_MAX,
                               .troubles = g_new0(uint32_t, plan->groups->len)};
    for (uint32_t i = 0; i < plan->groups->len; i++) {
        PlannedGroup *planned = plan->groups->pdata[i];
        for (uint32_t k = 0; k < planned->unfinished->len; k++) {
            queue_assignment(schedule.returned,
                             (Assignment){planned, g_array_index(planned->unfinished, Task, k)});
        }
    }
    return schedule;
}

void schedule_free(Schedule *schedule) {
    g_queue_free_full(schedule->returned, g_free);
    g_free(schedule->troubles);
}

void schedule_settle(Assignment assignment) {
    GArray *unfinished = assignment.planned->unfinished;
    for (uint32_t i = 0; i < unfinished->len; i++) {
        Task *task = &g_array_index(unfinished, Task, i);
        if (task->ordinal == assignment.task.ordinal && (task->widths &= ~assignment.task.widths) == 0) {
            g_array_remove_index_fast(unfinished, i);
            return;
        }
    }
}

bool schedule_is_settled(Assignment assignment) {
    const GArray *unfinished = assignment.planned->unfinished;
    for (uint32_t i = 0; i < unfinished->len; i++) {
        const Task task = g_array_index(unfinished, Task, i);
        if (task.ordinal == assignment.task.ordinal && (task.widths & assignment.task.widths)) {
            return false;
        }
    }
    return true;
}

void schedule_note_trouble(Schedule *schedule, const PlannedGroup *planned) {
    schedule->troubles[planned->number]++;
}

void schedule_release_long(Schedule *schedule) {
    schedule->holds_back_long = false;
    schedule->next_fresh = 0;
}

void schedule_take_back(Schedule *schedule, GQueue *own) {
    while (!g_queue_is_empty(own)) {
        g_queue_push_tail(schedule->returned, g_queue_pop_head(own));
    }
}

static uint64_t ordinals_left(const Schedule *schedule, const PlannedGroup *planned, uint64_t horizon) {
    const uint64_t end =
        MIN(planned->ordinals, schedule->holds_back_long && is_long_group(planned) ? 1 : horizon);
    return planned->next < end && planned_live_widths(planned) ? end - planned->next : 0;
}

// Passes over the tasks that are not to be run here. The job has no widths if none is left.
static Job next_job(const Schedule *schedule, PlannedGroup *planned) {
    for (; ordinals_left(schedule, planned, schedule->horizon) > 0; planned->next++) {
        const Job job =
            plan_job(schedule->plan, planned, (Task){planned->next, planned_live_widths(planned)});
        if (job.widths && plan_owns(schedule->plan, planned, planned->next)) {
            return job;
        }
    }
    return (Job){0};
}

static Assignment take_next(PlannedGroup *planned, uint32_t widths) {
    const Task task = {planned->next++, widths};
    g_array_append_val(planned->unfinished, task);
    return (Assignment){planned, task};
}

// Siblings keep in step: each first does what it does not share, and then those that are furthest behind
// go on together.
static void take_from_siblings(const Schedule *schedule, PlannedGroup *first, GQueue *own) {
    uint64_t least = UINT64_MAX;
    for (PlannedGroup *sibling = first; sibling; sibling = sibling->next_in_cluster) {
        const Job job = next_job(schedule, sibling);
        if (job.widths && !job.inputs_id) {
            queue_assignment(own, take_next(sibling, job.widths));
            return;
        }
        least = job.widths ? MIN(least, job_order(&job, 0)) : least;
    }
    for (PlannedGroup *sibling = first; sibling; sibling = sibling->next_in_cluster) {
        const Job job = next_job(schedule, sibling);
        if (job.widths && job_order(&job, 0) == least) {
            queue_assignment(own, take_next(sibling, job.widths));
        }
    }
}

static bool is_small_part_of(const Job *job, const Segment *first) {
    const Segment *segment = &job->segment;
    return job->widths && job->group.form != 0 && segment_chunks(segment) <= MOST_CHUNKS_OF_A_SMALL_PART &&
           segment->shared_program == first->shared_program &&
           (first->shared_program || segment->program == first->program);
}

// Outside the main form a group has many programs with few chunks. A runner takes all those of one, so that
// the next runner builds the next.
static void take_from_group(const Schedule *schedule, PlannedGroup *planned, GQueue *own) {
    Job job = next_job(schedule, planned);
    const Segment first = job.segment;
    for (bool takes = job.widths != 0; takes; takes = is_small_part_of(&job, &first)) {
        queue_assignment(own, take_next(planned, job.widths));
        job = next_job(schedule, planned);
    }
}

static Assignment take_from(const Schedule *schedule, PlannedGroup *planned, GQueue *own) {
    if (planned && !planned->set && planned->first_in_cluster->next_in_cluster) {
        take_from_siblings(schedule, planned->first_in_cluster, own);
    } else if (planned) {
        take_from_group(schedule, planned, own);
    }
    return dequeue_assignment(own);
}

static PlannedGroup *group_with_most_left(const Schedule *schedule, uint64_t horizon) {
    const GPtrArray *groups = schedule->plan->groups;
    PlannedGroup *chosen = NULL;
    uint64_t most = 0;
    for (uint32_t i = 0; i < groups->len; i++) {
        const uint64_t left = ordinals_left(schedule, groups->pdata[i], horizon);
        chosen = left > most ? groups->pdata[i] : chosen;
        most = MAX(most, left);
    }
    return chosen;
}

static PlannedGroup *group_after(Schedule *schedule, const PlannedGroup *last) {
    const GPtrArray *groups = schedule->plan->groups;
    if (last && last->next_in_cluster) {
        return last->next_in_cluster;
    }
    while (schedule->next_fresh < groups->len) {
        PlannedGroup *fresh = groups->pdata[schedule->next_fresh++];
        if (fresh->first_in_cluster == fresh) {
            return fresh;
        }
    }
    return group_with_most_left(schedule, schedule->horizon);
}

Assignment schedule_take(Schedule *schedule, PlannedGroup *last, GQueue *own) {
    Assignment assignment = dequeue_assignment(own);
    assignment = assignment.planned ? assignment : dequeue_assignment(schedule->returned);
    for (PlannedGroup *planned = last;
         !assignment.planned && !(assignment = take_from(schedule, planned, own)).planned;) {
        planned = group_after(schedule, planned);
        if (!planned && !group_with_most_left(schedule, UINT64_MAX)) {
            break;
        }
        if (!planned) {
            schedule->horizon *= 4;
            schedule->next_fresh = 0;
        }
    }
    if (assignment.planned && schedule->troubles[assignment.planned->number] > 1) {
        queue_each_width_first(schedule->returned, assignment);
        return dequeue_assignment(schedule->returned);
    }
    return assignment;
}
