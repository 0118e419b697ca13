// Engine.explain for generators: the fewest calls, lanes and work-items, from the plainest state.
#pragma once

#include "common/explain/trials.h"

void generator_explain(Trials *trials, const Unexplained *faults, size_t count, const GPtrArray *cases);
