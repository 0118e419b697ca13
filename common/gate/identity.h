// All that the parts of a run, and its sittings, must agree on: texts by name, in run.identity.
#pragma once

#include "common/report/json.h"
#include "common/run/plan.h"

// A driver's library can be large, so it is hashed only on request.
void identity_set(json_t *report, const Plan *plan, bool hash_driver);

// NULL, or the first difference, as in "seed ('1', not '2')". Free it.
char *identity_difference(const json_t *found, const json_t *wanted);
