// --via and --translator.
#pragma once

#include "common/cli/options.h"

// Call it once the device is chosen. Quits unless the device takes the route, and its translator works.
void route_prepare(const Options *options, Settings *settings);
