// Joining the reports of a run's parts.
#pragma once

#include "common/report/json.h"

// The report that one run would have made, before expectations and the verdict. Quits unless the files are
// the parts of one run, each once. `command` ends with NULL.
json_t *merge_reports(const GPtrArray *paths, char *const *command);
