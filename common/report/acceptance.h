// The command that records a run's failures as known.
#pragma once

#include "common/report/summary.h"

// The summary's "To accept" line, or NULL if this run has recorded them itself. The command writes one file:
// the last that it reads with --expect, or one that does not exist yet. Free it.
char *acceptance_text(const RunRecord *run, const Invocation *invocation);
