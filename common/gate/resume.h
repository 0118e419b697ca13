// A shard's progress in the --resume folder: a journal of JSON lines. The first says whose it is. Each of the
// others is the whole state of one group or of the run, and replaces earlier ones, so a journal that a kill
// cuts short anywhere is still true.
#pragma once

#include "common/report/json.h"
#include "common/run/supervisor.h"

typedef struct Resume Resume;

// Locks the shard's progress, and puts what it holds into the plan and the supervision's messages. Quits if
// it is in use, damaged, or from another run. `run` has its identity.
Resume *resume_open(const char *folder, Plan *plan, const json_t *run, Supervision *supervision);

// How long the earlier sittings took.
double resume_earlier_seconds(const Resume *resume);

// Saves what has changed, about once a second. `changed` may be NULL.
void resume_note(Resume *resume, const PlannedGroup *changed);

// Saves the rest, and unlocks.
void resume_close(Resume *resume);
