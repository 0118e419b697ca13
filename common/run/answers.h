// From workers' answers to the cases' tallies. A tally must not depend on timing or on which calls share a
// program, so:
//
// - A group's answers enter its tallies in the order of their chunks. One that comes early waits, and is left
//   out if a halt at an earlier chunk has meanwhile ended its own.
// - Wrong results from a shared program enter no tally. The chunk runs again in the case's own program, and
//   that answer counts. What was wrong only in the shared program is an event.
#pragma once

#include "common/run/event_log.h"

typedef struct {
    const Plan *plan;
    EventLog *log;
    GQueue *waiting;     // By group: its early answers, by ordinal.
    GQueue *shared_runs; // By group: the answers from shared programs that await those of the cases' own.
} Answers;

Answers answers_new(const Plan *plan, EventLog *log);
void answers_free(Answers *answers);

// `packed` has a tally for each width of the job's program. Returns what must run again in the cases' own
// program, or no task. Call answers_flush next.
Assignment answers_add(Answers *answers, Assignment job, const void *packed, size_t size);

// Puts in the tallies those of the group's answers whose turn has come, and settles their tasks. Call it
// after any of the group's tasks is answered or settled.
void answers_flush(Answers *answers, PlannedGroup *planned);

// For a run that stops early: the same, out of turn. Returns whether the group had any answer waiting.
bool answers_flush_all(Answers *answers, PlannedGroup *planned);
