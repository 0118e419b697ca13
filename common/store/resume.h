// Keeping a shard's progress in the --resume folder, and going on from it.
#pragma once

#include "common/run/supervisor.h"

typedef struct Resume Resume;

// Locks the shard's progress, and puts what it holds into the plan and the supervision's messages. Quits if
// it is in use, damaged, or from another run. The results have their identity.
Resume *resume_open(const char *folder, Plan *plan, const RunResults *results, Supervision *supervision);

// Puts the progress into the plan likewise, but locks and writes nothing.
void resume_read(const char *folder, Plan *plan, const RunResults *results);

// How long the earlier runs of the command took.
double resume_earlier_seconds(const Resume *resume);

// Saves what has changed, about once a second. `changed` may be NULL.
void resume_note(Resume *resume, const PlannedGroup *changed);

// Saves the rest, and unlocks.
void resume_close(Resume *resume);
