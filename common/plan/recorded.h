// Which cases a record holds, and on which inputs. A case belongs to the first run that chose it.
#pragma once

#include "common/plan/selection.h"

// A run with more inputs for a case is recorded on quick's own number.
enum { MOST_RECORDED_INPUTS = 1 << 20 };

// An empty array of RecordedRun, which frees their patterns.
GArray *recorded_runs_new(void);
void recorded_runs_add(GArray *runs, const RecordedRun *run);

// What a record of a run with these settings holds. The patterns stay the caller's.
RecordedRun run_to_record(Texts *patterns, Texts *excludes, uint64_t seed, uint64_t inputs, bool has_impl);

Chosen recorded_choice(const RecordedRun *run, Group group);

// Not `present` if no run chose the case.
RecordedInputs recorded_inputs_of(const GArray *runs, Group group, Width width);
