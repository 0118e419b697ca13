// The JSON report, from which every other report and the exit code are made.
#pragma once

#include "common/report/json.h"
#include "common/run/plan.h"

enum { REPORT_SCHEMA = 1 };

// "schema", "device", and all of "run" that is known before the run. `command` ends with NULL.
json_t *document_begin(const Plan *plan, char *const *command);

// From a case's "halted". HALT_COUNT if there is no such halt.
Halt halt_named(const char *name);

json_t *document_case(const Plan *plan, const PlannedGroup *planned, Width width, const json_t *run);

// Sets "cases" and run.complete from the plan as it stands. A shard lists only the cases it has a part in.
void document_set_cases(json_t *report, const Plan *plan);
