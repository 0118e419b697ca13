// Keeping a shard's progress in the --resume folder, and going on from it.
#pragma once

#include "common/model/results.h"
#include "common/run/event_log.h"

typedef struct Resume Resume;

// Locks the shard's progress, and puts what it holds into the plan and the log. Quits if
// it is in use, damaged, or from another run. The results have their identity.
Resume *resume_open(const char *folder, Plan *plan, const RunResults *results, EventLog *log);

// Says how much was done, unless the run is new.
void resume_announce(const Resume *resume);

// Puts the progress into the plan and announces it likewise, but locks and writes nothing.
void resume_read(const char *folder, Plan *plan, const RunResults *results);

// How long the earlier runs of the command took.
double resume_earlier_seconds(const Resume *resume);

void resume_note_group(Resume *resume, const PlannedGroup *changed);

// These save the events and groups that have changed: at once, or about once a second.
void resume_save(Resume *resume);
void resume_save_if_due(Resume *resume);

// Saves the rest, and unlocks.
void resume_close(Resume *resume, bool has_harness_error);
