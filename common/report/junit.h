// The report as JUnit XML: a suite for each function, and a test for each case.
#pragma once

#include "common/report/json.h"

// Free it.
char *junit_text(const json_t *report, const char *program);
