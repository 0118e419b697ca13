// A case's result, to and from JSON.
#pragma once

#include "common/model/results.h"
#include "common/stored/members.h"

// A case that is not complete always has its cells too, since more may be added to them.
json_t *case_json(const CaseResult *result, const RunRecord *run, bool with_cells);

// Its status is as without expectations. Quits on a member that is missing or wrong.
CaseResult *case_from_json(const char *path, const json_t *object);
