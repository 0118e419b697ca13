// --dry-run: prints the size of the run and about how long it would take.
#pragma once

#include "common/cli/options.h"
#include "common/plan/plan.h"
#include "common/run/child.h"
#include "common/support/quit.h"

// Takes over the worker. The results have their identity.
ExitCode dry_run(const Options *options, Plan *plan, Child *child, const RunResults *results);
