// Reading back the JSON reports of earlier runs.
#pragma once

#include "common/report/json.h"

enum { MAX_REPORT_BYTES = 512 << 20 };

// Quits unless the file is a report whose cases all have an id of their own and a known status.
json_t *report_load(const char *path);

_Noreturn void refuse_member(const char *path, const char *owner, const char *key);
