// A stand-alone C program for each distinct failure of a report.
#pragma once

#include "common/report/json.h"
#include "common/run/plan.h"

// Makes the folder, and quits if no file could be written there.
void repro_require_folder(const char *folder);

// The plan is the one that the report came of. False if a file was not written.
bool repro_write(const char *folder, const json_t *report, const Plan *plan);
