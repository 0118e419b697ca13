// A tally as members of a case in the JSON report.
#pragma once

#include "common/report/json.h"
#include "common/run/tally.h"

// A plane is a string of rows. '.' is a region with no sample, and a hex digit the largest bucket seen.
#define PLANE_DIGITS ".0123456789abcdef"

// Sets the case's counts, findings, replay and status. The case has its "id", "planned_chunks" and
// "bounded"; one that was cut short has its "halted" too. `run` gives the options that a replay needs.
void tally_to_case(const Tally *tally, json_t *item, const json_t *run);
