// --screen device: inputs are made and results screened on the device, and only suspects come back.
#pragma once

#include "common/catalog/engine.h"
#include "common/opencl/batch.h"

bool device_screen_is_possible(Group group, const Settings *settings);

// Whatever the device screen cannot be trusted with, or finds too many suspects in, the host screens.
void device_screen(Batch *batch, Batch *spare, const Job *job, Tally tallies[WIDTH_COUNT]);
