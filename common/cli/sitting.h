// One sitting of a run: the plan on the device, with its progress shown and kept.
#pragma once

#include "common/cli/options.h"
#include "common/gate/expectations.h"

// Sets the report's cases, and the rest of its "run". Takes over the child.
void run_sitting(const Options *options, const Expectations *expectations, Plan *plan, Child *child,
                 json_t *report);
