// What a finished report comes to.
#pragma once

#include "common/report/json.h"
#include "common/support/quit.h"

typedef enum { COUNTS_AS_PASSED, COUNTS_AS_FAILED, COUNTS_AS_SKIPPED } Counted;

// By the case's status. An expected failure counts as passed, and a case that was not run as skipped.
Counted case_counts_as(const json_t *item);

// Sets run.verdict and run.exit_code, and returns the latter.
ExitCode verdict_decide(json_t *report);
