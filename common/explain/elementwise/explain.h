// Engine.explain for element-wise functions: which faults are one, and where each lies.
#pragma once

#include "common/explain/trials.h"

void elementwise_explain(Trials *trials, const Unexplained *faults, size_t count, const GPtrArray *cases);
