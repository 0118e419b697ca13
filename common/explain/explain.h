// After a run, shrinks and explains each fault that no expectation covers, the worst first.
#pragma once

#include "common/explain/trial_process.h"
#include "common/plan/plan.h"

// Gives their examples an explanation and, where the smallest call fails in their case too, a shrunk witness.
void explain_faults(RunResults *results, const Plan *plan, TrialLimits limits);
