// The JSON report, which docs/report.schema.json describes.
#pragma once

#include "common/model/results.h"
#include "common/store/members.h"

enum { REPORT_SCHEMA = 2, MAX_REPORT_BYTES = 512 << 20 };

// Free it.
char *report_text(const RunResults *results);

// Quits unless the file is a whole report. Its cases have their statuses as without expectations.
RunResults *report_load(const char *path);

// "device" and "run" alone.
json_t *report_head_json(const RunResults *results);
void report_head_from_json(const char *path, const json_t *object, RunResults *results);
