// Finding devices. For workers alone, since it loads drivers.
#pragma once

#include <glib.h>

#include "common/catalog/device_info.h"
#include "common/opencl/opencl.h"

// An array of DeviceInfo.
GArray *discover_devices(void);

// The device at the place that `info` gives. Ends the worker if another one is there now.
cl_device_id find_device(const DeviceInfo *info);
