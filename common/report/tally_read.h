// The inverse of tally_json.h, for merging parts and resuming.
#pragma once

#include "common/report/json.h"
#include "common/run/tally.h"

// Fills a zeroed tally. Returns NULL, or the name of a member that is missing or wrong.
const char *tally_from_case(const json_t *item, Tally *tally);

// Removes what tally_to_case sets only for some tallies, so that the case can take another.
void case_clear_tally(json_t *item);

// RULE_COUNT if there is none.
Rule rule_named(const char *name);
