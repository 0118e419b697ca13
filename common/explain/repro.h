// For each fault of a run: its kernel, a stand-alone C program that runs it, and a bug report.
#pragma once

#include "common/model/results.h"
#include "common/plan/plan.h"

// Makes the folder, and quits if no file could be written there.
void repro_require_folder(const char *folder);

// The plan is the one that the results came of. False if a file was not written.
bool repro_write(const char *folder, const RunResults *results, const Plan *plan);
