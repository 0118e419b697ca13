// The report as JUnit XML: a suite for each function, and a test for each case.
#pragma once

#include "common/model/results.h"

// Free it.
char *junit_text(const RunResults *results, const char *program);
