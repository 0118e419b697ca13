// The report as text on standard output.
#pragma once

#include "common/report/json.h"

void print_heading(const json_t *report);

// The verdict has been decided. `program` starts each replay command.
void print_summary(const json_t *report, const char *program);
