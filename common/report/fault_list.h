// The summary's account of what makes a run red.
#pragma once

#include "common/model/causes.h"
#include "common/report/summary.h"

// All that is known of each fault, if they are few or --verbose asks; or of each cause's first, if those are
// few.
void print_fault_details(const RunRecord *run, const GPtrArray *causes, const Invocation *invocation);

// A line for each cause, and then for each RecordDeparture. The worst also get their explanation and replay
// command, as far as there is room.
void print_failures(const RunRecord *run, const GPtrArray *causes, const GPtrArray *departures,
                    const Invocation *invocation);
