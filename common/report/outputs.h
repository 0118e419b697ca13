// The report files that the user asked for.
#pragma once

#include "common/report/json.h"
#include "common/run/plan.h"

// Paths, or NULL.
typedef struct {
    const char *json, *junit, *html, *repro;
} Outputs;

// Quits if one could not be written.
void outputs_require_writable(const Outputs *outputs);

// The report has its verdict. `plan` is NULL after a merge. False if any file was not written.
bool outputs_write(const Outputs *outputs, const json_t *report, const Plan *plan, const char *program);
