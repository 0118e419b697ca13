// A run's events, and which jobs could have caused each. An event is added when it happens, and never
// removed. Running those jobs again can only say more of it: which job it was, and then which case.
#pragma once

#include "common/model/event.h"
#include "common/run/schedule.h"

typedef struct {
    Event *event;
    GArray *candidates; // Of Assignment: the jobs that could be its cause, until it is traced.
    bool is_saved;      // For whoever stores the log. Every change clears it.
} LoggedEvent;

typedef struct {
    GPtrArray *events; // Of Event.
    GArray *logged;    // Of LoggedEvent, in the same order.
    bool has_changed;  // Every change sets it, and the supervisor clears it.
    Texts *notices;    // For the user, about what is no failure.
} EventLog;

EventLog event_log_new(void);
void event_log_clear(EventLog *log);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EventLog, event_log_clear)

static inline LoggedEvent *event_log_at(const EventLog *log, uint32_t i) {
    return &g_array_index(log->logged, LoggedEvent, i);
}

// Adds an event that has no cases or candidates yet.
LoggedEvent *event_log_add(EventLog *log, EventKind kind, const char *text);

// For a failure while these jobs were under way. If that is one job, and earlier events of the kind have it
// as a candidate, they have happened again: it becomes their only candidate. Otherwise this adds an event.
void event_log_add_failure(EventLog *log, Halt halt, const char *text, const Assignment *jobs, size_t count);

// Traces each event that it can to a case that has halted in the same way in a candidate's work. For a
// candidate in a shared program, that is the work of every call in the program.
void event_log_trace(EventLog *log);

// An event of a shared program may stay untraced only because its cause is a case that ended before it came
// to that program. This makes the first chunk of each of its segments there a candidate, and queues it.
void event_log_queue_ended_members(EventLog *log, const Plan *plan, GQueue *queue);

// The widths at which the task is a candidate of some event.
uint32_t event_log_candidate_widths(const EventLog *log, const PlannedGroup *planned, uint64_t ordinal);
