// Siblings are the modes and forms of one function and type, and of its variants, that have long segments
// with the same inputs. A runner gets such a chunk of each in turn, and makes its inputs once.
#pragma once

#include "common/plan/plan.h"

// Links the plan's newest group, which has its segments, to any siblings.
void siblings_join(const Plan *plan, PlannedGroup *planned);
