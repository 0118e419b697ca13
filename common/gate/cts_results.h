// The results file of the Khronos CTS, which its users' scripts read.
#pragma once

#include "common/report/json.h"

// "pass", "fail" or "skip" for each function. It has no word for an unfinished one, which is "fail". Free it.
char *cts_results_text(const json_t *report);
