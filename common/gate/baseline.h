// What has changed since an earlier report.
#pragma once

#include "common/report/json.h"

// Sets the report's "baseline". Expectations make no difference to it, nor it to the verdict.
void baseline_compare(json_t *report, const json_t *earlier, const char *path);
