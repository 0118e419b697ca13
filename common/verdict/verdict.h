// The gate for a whole run: holds its cases and events against the expectations, and names the entry behind
// each excuse. It works on results alone, so a merged run is treated as any other.
#pragma once

#include "common/verdict/expectations.h"

// A stale record leaves the run with no verdict, unless this run `renews` it. The results then point into the
// expectations. `program` is for the command that renews a record.
void verdict_apply(const Expectations *expectations, RunResults *results, bool renews, const char *program);

// Whether the case was given the inputs that its record is of, or no record holds it.
bool has_run_recorded_inputs(const Expectations *expectations, const CaseResult *result);

// The entry that lists this kind of event for all of the event's cases, or NULL.
const Entry *entry_for_event(const Expectations *expectations, const Event *event);

// Whether the run's level and seed gave the case the recorded inputs and no others.
bool ran_only_recorded_inputs(const RunRecord *run, const CaseResult *result);

// Not `present` if no recorded run chose the case with this name.
RecordedInputs inputs_in_record(const Expectations *expectations, const char *name);
