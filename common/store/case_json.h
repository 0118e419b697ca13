// A case's result, to and from JSON.
#pragma once

#include "common/model/results.h"
#include "common/store/members.h"

// A case that is not complete always has its cells too, since more may be added to them.
json_t *case_json(const CaseResult *result, const RunRecord *run, bool with_cells);

// Its status is as without expectations. Quits on a member that is missing or wrong.
CaseResult *case_from_json(const char *path, const json_t *object);

// Times are stored beside a list of cases, so that the cases of two runs can be the same text. An older file
// has none.
json_t *case_times_json(const GPtrArray *cases);
void case_times_from_json(const char *path, const json_t *milliseconds, const GPtrArray *cases);
