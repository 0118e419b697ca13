#include "common/run/event_log.h"

#include "common/run/halts.h"

static const EventKind kind_of_halt[HALT_COUNT] = {
    [HALT_BUILD_ERROR] = EVENT_BUILD_ERROR, [HALT_TIMEOUT] = EVENT_HANG, [HALT_CRASH] = EVENT_CRASH};

static void clear_logged(void *logged) {
    g_array_unref(((LoggedEvent *)logged)->candidates);
}

EventLog event_log_new(void) {
    const EventLog log = {events_new(), g_array_new(FALSE, FALSE, sizeof(LoggedEvent))};
    g_array_set_clear_func(log.logged, clear_logged);
    return log;
}

void event_log_clear(EventLog *log) {
    g_clear_pointer(&log->events, g_ptr_array_unref);
    g_clear_pointer(&log->logged, g_array_unref);
    g_clear_pointer(&log->notices, g_ptr_array_unref);
}

static void note_change(EventLog *log, LoggedEvent *logged) {
    logged->is_saved = false;
    log->has_changed = true;
}

LoggedEvent *event_log_add(EventLog *log, EventKind kind, const char *text) {
    const LoggedEvent logged = {events_add(log->events, kind, text),
                                g_array_new(FALSE, FALSE, sizeof(Assignment))};
    g_array_append_val(log->logged, logged);
    log->has_changed = true;
    return event_log_at(log, log->logged->len - 1);
}

// The number of the job's program among its set's.
static uint32_t shared_program_of(Assignment job) {
    return planned_segment(job.planned, job.task.ordinal)->shared_program;
}

static bool has_call_in(const PlannedGroup *member, uint32_t shared_program) {
    for (uint32_t i = 0; i < member->segments->len; i++) {
        if (g_array_index(member->segments, Segment, i).shared_program == shared_program) {
            return true;
        }
    }
    return false;
}

static void name_widths(Event *event, const PlannedGroup *planned, uint32_t widths) {
    FOR_EACH_WIDTH (width, widths & planned->widths) {
        texts_add_once(&event->cases, "%s", case_name(planned->group, width).text);
    }
}

static void name_cases(Event *event, Assignment job) {
    if (!job.is_shared) {
        name_widths(event, job.planned, job.task.widths | job.idle_widths);
        return;
    }
    for (const PlannedGroup *member = job.planned->first_in_cluster; member;
         member = member->next_in_cluster) {
        if (has_call_in(member, shared_program_of(job))) {
            name_widths(event, member, job.task.widths);
        }
    }
}

static void set_candidates(LoggedEvent *logged, const Assignment *jobs, size_t count) {
    g_array_set_size(logged->candidates, 0);
    g_array_append_vals(logged->candidates, jobs, (guint)count);
    g_clear_pointer(&logged->event->cases, g_ptr_array_unref);
    for (size_t i = 0; i < count; i++) {
        name_cases(logged->event, jobs[i]);
    }
}

// A failure in a shared program and one in a case's own are two events.
static bool has_candidate(const LoggedEvent *logged, Assignment job) {
    for (uint32_t i = 0; i < logged->candidates->len; i++) {
        const Assignment candidate = g_array_index(logged->candidates, Assignment, i);
        if (candidate.planned == job.planned && candidate.task.ordinal == job.task.ordinal &&
            (candidate.task.widths & job.task.widths) && candidate.is_shared == job.is_shared) {
            return true;
        }
    }
    return false;
}

void event_log_add_failure(EventLog *log, Halt halt, const char *text, const Assignment *jobs, size_t count) {
    bool has_happened_before = false;
    for (uint32_t i = 0; i < log->logged->len; i++) {
        LoggedEvent *earlier = event_log_at(log, i);
        if (count == 1 && earlier->event->kind == kind_of_halt[halt] && has_candidate(earlier, jobs[0])) {
            earlier->event->text = kept_text(text);
            set_candidates(earlier, jobs, count);
            note_change(log, earlier);
            has_happened_before = true;
        }
    }
    if (!has_happened_before) {
        set_candidates(event_log_add(log, kind_of_halt[halt], text), jobs, count);
    }
}

static bool has_halted_in(const PlannedGroup *member, Width width, Halt halt, uint32_t shared_program) {
    FOR_EACH_HALT(at, member->cases[width]) {
        if (at->halt == halt && planned_segment(member, at->ordinal)->shared_program == shared_program) {
            return true;
        }
    }
    return false;
}

// The name of a case that has halted in this way in the job's work, or NULL.
static const char *halted_case(Assignment job, Halt halt) {
    if (!job.is_shared) {
        FOR_EACH_WIDTH (width, job.task.widths) {
            if (has_halted_by(job.planned, width, halt, job.task.ordinal)) {
                return kept_text(case_name(job.planned->group, width).text);
            }
        }
        return NULL;
    }
    for (const PlannedGroup *member = job.planned->first_in_cluster; member;
         member = member->next_in_cluster) {
        FOR_EACH_WIDTH (width, job.task.widths & member->widths) {
            if (has_halted_in(member, width, halt, shared_program_of(job))) {
                return kept_text(case_name(member->group, width).text);
            }
        }
    }
    return NULL;
}

static void trace(EventLog *log, LoggedEvent *logged) {
    for (uint32_t i = 0; i < logged->candidates->len; i++) {
        const char *name =
            halted_case(g_array_index(logged->candidates, Assignment, i), halt_of_event(logged->event->kind));
        if (name) {
            logged->event->traced_to = name;
            g_array_set_size(logged->candidates, 0);
            note_change(log, logged);
            return;
        }
    }
}

void event_log_trace(EventLog *log) {
    for (uint32_t i = 0; i < log->logged->len; i++) {
        trace(log, event_log_at(log, i));
    }
}

static void queue_ended_widths(LoggedEvent *logged, PlannedGroup *member, Task task, GQueue *queue) {
    FOR_EACH_WIDTH (width, task.widths & planned_live_widths(member) & ~widths_not_ended(member, task)) {
        const Assignment one_case = {member, {task.ordinal, ONLY(width)}};
        g_array_append_val(logged->candidates, one_case);
        queue_last(queue, one_case);
    }
}

static void queue_ended_members(LoggedEvent *logged, const Plan *plan, GQueue *queue) {
    const Assignment job = g_array_index(logged->candidates, Assignment, 0);
    for (PlannedGroup *member = job.planned->first_in_cluster; member; member = member->next_in_cluster) {
        for (uint32_t i = 0; i < member->segments->len; i++) {
            if (g_array_index(member->segments, Segment, i).shared_program == shared_program_of(job)) {
                const Task first = {plan_segment_left(plan, member, i).first_ordinal, job.task.widths};
                queue_ended_widths(logged, member, first, queue);
            }
        }
    }
}

void event_log_queue_ended_members(EventLog *log, const Plan *plan, GQueue *queue) {
    for (uint32_t i = 0; i < log->logged->len; i++) {
        LoggedEvent *logged = event_log_at(log, i);
        if (logged->candidates->len == 1 && g_array_index(logged->candidates, Assignment, 0).is_shared) {
            queue_ended_members(logged, plan, queue);
        }
    }
}

uint32_t event_log_candidate_widths(const EventLog *log, const PlannedGroup *planned, uint64_t ordinal) {
    uint32_t widths = 0;
    for (uint32_t i = 0; i < log->logged->len; i++) {
        const GArray *candidates = event_log_at(log, i)->candidates;
        for (uint32_t k = 0; k < candidates->len; k++) {
            const Assignment candidate = g_array_index(candidates, Assignment, k);
            if (candidate.planned == planned && candidate.task.ordinal == ordinal) {
                widths |= candidate.task.widths;
            }
        }
    }
    return widths;
}
