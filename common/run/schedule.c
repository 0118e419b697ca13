#include "common/run/schedule.h"

#include "common/plan/program_sets.h"
#include "common/run/halts.h"

enum { MOST_CHUNKS_OF_A_SMALL_SEGMENT = 32, FIRST_HORIZON = 2, HORIZON_GROWTH = 4 };

void queue_last(GQueue *queue, Assignment assignment) {
    g_queue_push_tail(queue, g_memdup2(&assignment, sizeof assignment));
}

void queue_first(GQueue *queue, Assignment assignment) {
    g_queue_push_head(queue, g_memdup2(&assignment, sizeof assignment));
}

void queue_each_width_first(GQueue *queue, Assignment assignment) {
    gint place = 0;
    FOR_EACH_WIDTH (width, assignment.task.widths) {
        const Assignment single = {assignment.planned, {assignment.task.ordinal, ONLY(width)}};
        g_queue_push_nth(queue, g_memdup2(&single, sizeof single), place++);
    }
}

Assignment dequeue(GQueue *queue) {
    g_autofree Assignment *first = g_queue_pop_head(queue);
    return first ? *first : (Assignment){0};
}

Assignment assignment_of(PlannedGroup *planned, Task task) {
    const Segment *segment = planned_segment(planned, task.ordinal);
    return (Assignment){planned, task, .is_shared = planned_sharers(planned, segment).count > 0};
}

Job assignment_job(const Plan *plan, Assignment assignment) {
    const PlannedGroup *planned = assignment.planned;
    Job job = plan_job(plan, planned,
                       (Task){assignment.task.ordinal, assignment.task.widths | assignment.idle_widths});
    job.segment.idle_widths |= assignment.idle_widths;
    if (assignment.is_shared) {
        job.sharers = planned_sharers(planned, &job.segment);
    }
    FOR_EACH_WIDTH (width, job.widths) {
        const Tally *tally = &planned->cases[width]->tally;
        job.worst_so_far[width] = tally_worst_so_far(tally);
        if (job.settings->lists_failures) {
            job.listing_limits[width] = failing_inputs_limit(tally->failing);
        }
    }
    return job;
}

bool is_one_case(Assignment assignment) {
    return !assignment.is_shared && __builtin_popcount(assignment.task.widths | assignment.idle_widths) == 1;
}

Schedule schedule_new(Plan *plan, bool breadth_first) {
    Schedule schedule = {plan, .horizon = breadth_first ? FIRST_HORIZON : UINT64_MAX,
                         .program_use = g_new0(ProgramUse, plan->groups->len)};
    for (uint32_t i = 0; i < plan->groups->len; i++) {
        PlannedGroup *planned = plan->groups->pdata[i];
        for (uint32_t k = 0; k < planned->unfinished->len; k++) {
            queue_last(&schedule.returned,
                       assignment_of(planned, g_array_index(planned->unfinished, Task, k)));
        }
    }
    return schedule;
}

void schedule_free(Schedule *schedule) {
    g_queue_clear_full(&schedule->returned, g_free);
    g_free(schedule->program_use);
}

void schedule_settle(PlannedGroup *planned, Task task) {
    for (uint32_t i = 0; i < planned->unfinished->len; i++) {
        Task *unfinished = &g_array_index(planned->unfinished, Task, i);
        if (unfinished->ordinal == task.ordinal) {
            unfinished->widths &= ~task.widths;
            if (!unfinished->widths) {
                g_array_remove_index_fast(planned->unfinished, i);
            }
            return;
        }
    }
}

void schedule_dissolve_set(Schedule *schedule, const PlannedGroup *member) {
    for (member = member->first_in_cluster; member; member = member->next_in_cluster) {
        schedule->program_use[member->number] = MAX(schedule->program_use[member->number], OWN_PROGRAMS);
    }
}

void schedule_release_long(Schedule *schedule) {
    schedule->holds_back_long = false;
    schedule->next_fresh = 0;
}

void schedule_take_back(Schedule *schedule, GQueue *queue) {
    while (!g_queue_is_empty(queue)) {
        queue_last(&schedule->returned, dequeue(queue));
    }
}

static uint64_t ordinals_left(const Schedule *schedule, const PlannedGroup *planned, uint64_t horizon) {
    if (schedule->holds_back_long && is_long_group(planned)) {
        horizon = 1;
    }
    const uint64_t end = MIN(planned->ordinals, horizon);
    return planned->next < end && planned_live_widths(planned) ? end - planned->next : 0;
}

// Passes over the chunks that are ended or another shard's. The job has no widths if none is left.
static Job next_job(const Schedule *schedule, PlannedGroup *planned) {
    while (ordinals_left(schedule, planned, schedule->horizon) > 0) {
        const Task task = {planned->next, widths_not_ended(planned, (Task){planned->next, planned->widths})};
        const Job job = plan_job(schedule->plan, planned, task);
        if (!job.widths) {
            planned->next += segment_chunks(&job.segment) - job.chunk;
        } else if (plan_owns(schedule->plan, planned, planned->next)) {
            return job;
        } else {
            planned->next++;
        }
    }
    return (Job){0};
}

static void queue_next(GQueue *own, PlannedGroup *planned, const Job *job) {
    const Task task = {planned->next++, job->widths};
    g_array_append_val(planned->unfinished, task);
    queue_last(own, assignment_of(planned, task));
}

// Siblings keep in step: each first does what it does not share, and then those that are furthest behind
// go on together.
static void queue_from_siblings(const Schedule *schedule, PlannedGroup *first, GQueue *own) {
    uint64_t least = UINT64_MAX;
    for (PlannedGroup *sibling = first; sibling; sibling = sibling->next_in_cluster) {
        const Job job = next_job(schedule, sibling);
        if (job.widths && !job.inputs_id) {
            queue_next(own, sibling, &job);
            return;
        }
        if (job.widths) {
            least = MIN(least, job_order(&job, 0));
        }
    }
    for (PlannedGroup *sibling = first; sibling; sibling = sibling->next_in_cluster) {
        const Job job = next_job(schedule, sibling);
        if (job.widths && job_order(&job, 0) == least) {
            queue_next(own, sibling, &job);
        }
    }
}

// Outside the buffer form, a group has many programs with few chunks. A runner takes all those of one, so
// that the next runner builds the next.
static bool goes_with(const Job *job, const Segment *first) {
    const Segment *segment = &job->segment;
    return job->widths && job->group.form != 0 && segment_chunks(segment) <= MOST_CHUNKS_OF_A_SMALL_SEGMENT &&
           segment->shared_program == first->shared_program &&
           (first->shared_program || segment->program == first->program);
}

static void queue_from_group(const Schedule *schedule, PlannedGroup *planned, GQueue *own) {
    Job job = next_job(schedule, planned);
    if (!job.widths) {
        return;
    }
    const Segment first = job.segment;
    do {
        queue_next(own, planned, &job);
        job = next_job(schedule, planned);
    } while (goes_with(&job, &first));
}

static PlannedGroup *group_with_most_left(const Schedule *schedule, uint64_t horizon) {
    const GPtrArray *groups = schedule->plan->groups;
    PlannedGroup *chosen = NULL;
    uint64_t most = 0;
    for (uint32_t i = 0; i < groups->len; i++) {
        const uint64_t left = ordinals_left(schedule, groups->pdata[i], horizon);
        if (left > most) {
            chosen = groups->pdata[i];
            most = left;
        }
    }
    return chosen;
}

// The next of its cluster, or a cluster that no runner has begun, or a group that others need help with.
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

// Puts new tasks in an empty queue, unless none is left.
static void refill(Schedule *schedule, PlannedGroup *planned, GQueue *own) {
    while (true) {
        if (planned && !planned->set && planned->first_in_cluster->next_in_cluster) {
            queue_from_siblings(schedule, planned->first_in_cluster, own);
        } else if (planned) {
            queue_from_group(schedule, planned, own);
        }
        if (!g_queue_is_empty(own)) {
            return;
        }
        planned = group_after(schedule, planned);
        if (!planned && !group_with_most_left(schedule, UINT64_MAX)) {
            return;
        }
        if (!planned) {
            schedule->horizon *= HORIZON_GROWTH;
            schedule->next_fresh = 0;
        }
    }
}

Assignment schedule_take(Schedule *schedule, PlannedGroup *last, GQueue *own) {
    if (g_queue_is_empty(own) && g_queue_is_empty(&schedule->returned)) {
        refill(schedule, last, own);
    }
    Assignment next = dequeue(g_queue_is_empty(own) ? &schedule->returned : own);
    const ProgramUse use = next.planned ? schedule->program_use[next.planned->number] : SHARED_PROGRAMS;
    if (use == PROGRAM_FOR_EACH_WIDTH) {
        queue_each_width_first(own, next);
        return dequeue(own);
    }
    next.is_shared &= use == SHARED_PROGRAMS;
    return next;
}
