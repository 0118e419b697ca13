// A failure of the driver that no tally holds. It is stored before its work counts as done. Running that work
// again may trace it to a case, and never removes it.
#pragma once

#include "common/support/texts.h"

typedef enum {
    EVENT_CRASH, // The driver's process died, or a call returned an error.
    EVENT_HANG,
    EVENT_BUILD_ERROR,
    EVENT_WRONG_WHEN_SHARED, // Results were wrong in a shared program, and right in the case's own.
    EVENT_OTHER,             // It has only its text, as an "incident" of an older report has.
    EVENT_KINDS
} EventKind;

extern const char *const event_kind_names[EVENT_KINDS];

typedef struct {
    EventKind kind;
    const char *text;       // What happened, as in "the driver hung in a launch for 2 s".
    Texts *cases;           // Those that could be the cause. There are none if a worker failed to start.
    const char *traced_to;  // The one of them that ended the same way when it ran alone, or "".
    const char *excused_by; // The name of the entry that excuses it, or "". The verdict fills it in.
    // The case that it was traced to is reported to have ended in this way. A case that crashes in one
    // segment and hangs in another is reported with only the first.
    bool is_halt_of_case;
} Event;

// An empty list, which frees its events.
GPtrArray *events_new(void);

// Appends an event that has no cases yet.
Event *events_add(GPtrArray *events, EventKind kind, const char *text);

// Appends a copy of each of `more` that the list lacks, without its excuse.
void events_extend_once(GPtrArray *events, const GPtrArray *more);

// In its own right. One that is the halt of its case is left to that case's status.
static inline bool event_fails_the_run(const Event *event) {
    return !event->is_halt_of_case && !*event->excused_by;
}

// What happened, and with which cases.
const char *event_sentence(const Event *event);

// The sentences of the events that fail the run, each once. Free the list, which is NULL if none does.
Texts *failing_event_sentences(const GPtrArray *events);

bool events_fail_the_run(const GPtrArray *events);
