// From a plan, as far as it has been run, to results.
#pragma once

#include "common/model/results.h"
#include "common/run/supervisor.h"

// What is known of a command that has reached no device. `command` ends with NULL.
RunResults *record_command(const Selection *selection, char *const *command);

DeviceRecord record_device(const DeviceInfo *info);

// Adds all else that is known before the run.
void record_plan(RunResults *results, const Plan *plan);

CaseResult *record_case(const Plan *plan, const PlannedGroup *planned, Width width);

bool plan_is_complete(const Plan *plan);

// Adds what the run has found, and how it ended. A shard has only the cases that it has a part in.
void record_run(RunResults *results, const Plan *plan, const EventLog *log, RunEnd end);

// A pattern is a request to test something, so one whose cases were all skipped is an error.
void note_unmet_patterns(RunResults *results);
