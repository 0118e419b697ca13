// Listing and choosing devices, as a worker has described them.
#pragma once

#include "common/run/child.h"

// An array of DeviceInfo from a worker that has just started. Quits if there is none.
GArray *devices_receive(Child *child, double timeout_seconds);

void devices_print(const GArray *devices);

// `selector` may be NULL, which leaves the choice to the CL_* variables. Quits unless it picks one device
// that can be tested. With a local rank, which is otherwise negative, identical devices are shared out by it.
const DeviceInfo *devices_choose(const GArray *devices, const char *selector, int64_t local_rank);
