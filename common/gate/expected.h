// Turning failures into xfail and flake, and passes into xpass. It works on the report, so that a merged run
// is treated as any other.
#pragma once

#include "common/gate/expectations.h"

// Where the run has no --expect file, a case keeps any entry that it had in its part.
void expected_apply(const Expectations *expectations, json_t *report);

// For one case, perhaps unfinished, and without ever deciding that it is an xpass.
void expected_excuse(json_t *item, json_t *entry);

// A wrong result, a build error, a crash or a hang, expected or not.
bool case_is_broken(const json_t *item);

// The largest error of a finding's rule: 0 if it has no measure, and perhaps infinite.
double finding_largest_error(const json_t *finding);

// What an entry's rules allow of one of them; infinite where it gives no ceiling.
double rule_ceiling(const json_t *rules, const char *rule);
