// The catalog and plans, for a made-up device and with no driver.
#pragma once

#include "common/plan/plan.h"

// Loads the catalog, and sets the settings that all plans share to a full-profile OpenCL 3.0 device with
// every type and feature.
Settings *made_up_settings(void);

// The file that holds those settings.
SharedFile made_up_shared_file(void);

// Of a name such as pow.float.strict.buffer.
Group group_named(const char *name);

// The plan of the cases that match, with the settings as they are. It lasts until the next call.
Plan *made_up_plan(const char *pattern, Level level);
