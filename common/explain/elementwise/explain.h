// Explains the faults of an element-wise function. Each is shrunk, unless trials show it to be one that
// already was, as when another case has the same fault. Those then share one explanation.
#pragma once

#include "common/explain/trials.h"

// As Engine.explain.
void elementwise_explain(Trials *trials, const Unexplained *faults, size_t count, const GPtrArray *cases);
