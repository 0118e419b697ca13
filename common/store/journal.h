// A shard's progress in a resume folder: a file of JSON lines. The first says whose it is. Each of the others
// is the whole state of one group, of one event or of the run, and replaces earlier ones, so a journal that a
// kill cuts short anywhere is still true.
#pragma once

#include "common/model/results.h"
#include "common/run/event_log.h"

typedef struct {
    uint32_t width;
    HaltedChunk at;
} SavedHalt;

// A job that could be the cause of an untraced event.
typedef struct {
    uint32_t event, group; // Their places in the run's events and in the plan.
    Task task;
    bool is_shared;
} SavedCandidate;

typedef struct {
    uint64_t number, next;
    GArray *unfinished; // Of Task.
    GArray *halts;      // Of SavedHalt.
    GPtrArray *cases;   // Of CaseResult, for all its widths.
} SavedGroup;

typedef struct {
    RunResults *results; // The device and the run, as far as the journal has them. It has no cases.
    GPtrArray *groups;   // Those that were begun.
    GArray *candidates;
} Journal;

// Quits if it is damaged.
Journal journal_read(const char *path);
void journal_clear(Journal *journal);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Journal, journal_clear)

// Each appends a line. Of `state`, only the seconds, the notices and whether it is complete are kept.
void journal_append_heading(GString *lines, const RunResults *results);
void journal_append_state(GString *lines, const RunRecord *state);
void journal_append_event(GString *lines, const EventLog *log, uint32_t number);
void journal_append_group(GString *lines, const RunRecord *run, const Plan *plan,
                          const PlannedGroup *planned);
