// A shard's progress in a resume folder: a file of JSON lines. The first says whose it is. Each of the others
// is the whole state of one group or of the run, and replaces earlier ones, so a journal that a kill cuts
// short anywhere is still true.
#pragma once

#include "common/plan/plan.h"

typedef struct {
    uint64_t number, next;
    GArray *unfinished; // Of Task.
    GPtrArray *cases;   // Of CaseResult, for all its widths.
} SavedGroup;

typedef struct {
    RunResults *results; // The device and the run, as far as the journal has them. It has no cases.
    GPtrArray *groups;   // Those that were begun.
} Journal;

// Quits if it is damaged.
Journal journal_read(const char *path);
void journal_clear(Journal *journal);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Journal, journal_clear)

// Each appends a line. Of `state`, only the seconds, the messages and whether it is complete are kept.
void journal_append_heading(GString *lines, const RunResults *results);
void journal_append_state(GString *lines, const RunRecord *state);
void journal_append_group(GString *lines, const RunRecord *run, const Plan *plan,
                          const PlannedGroup *planned);
