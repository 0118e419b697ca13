// The plan on the device, with its progress shown and kept.
#pragma once

#include "common/cli/conclude.h"
#include "common/run/child.h"

// Adds the cases and the run's ending to the results. Takes over the child.
void run_plan(const Command *command, Plan *plan, Child *child, RunResults *results);
