// Whether a fault that came through SPIR-V is there from source too.
#pragma once

#include "common/explain/trial_process.h"
#include "common/plan/plan.h"

// Adds the answer to the explanation of each fault, and gives one to a fault that has none.
void compare_with_source(Trials *trials, const Plan *plan, const Unexplained *faults, size_t count);
