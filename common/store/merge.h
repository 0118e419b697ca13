// Joining the parts of a run.
#pragma once

#include "common/model/results.h"

// The results that one run would have had, before expectations. Each path is a JSON report or a resume
// folder. Quits unless they are parts of one run, each given once.
RunResults *merge_parts(const GPtrArray *paths);
