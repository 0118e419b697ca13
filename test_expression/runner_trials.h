// Where a worker's runner builds and launches expressions: in a process of its own, so that a crash of the
// compiler is the failure of one expression, and hides no other.
#pragma once

#include "common/explain/trials.h"

// The calling thread's. They keep the first call's timeout, and end with the worker.
Trials *runner_trials(const Settings *settings, double timeout_seconds);
