// Keeps a driver's kernel cache from serving what another build of the driver compiled. Development builds
// share a version string, and a cache seldom looks at the compiler's libraries. So every program gets one
// more kernel, whose name is a digest of the driver's files. A comment or a macro would not do, since PoCL
// keys its cache on preprocessed source, and NVIDIA on PTX.
#pragma once

#include <glib.h>

#include "common/catalog/device_info.h"
#include "common/support/texts.h"

#define CACHE_KEY_KERNEL "ulpgate_driver_"
#define PROBE_KERNEL "ulpgate_probe_"

// For a worker whose device is open: the kernel to append to every source. Free it.
//
// A driver may load its compiler only when its cache misses. So where the driver's files are new, this has
// `build` compile a source that no cache has seen, which returns whether it could. It then notes the files in
// the user's cache folder, so that later processes only have to look at their dates.
char *cache_key_kernel(const DeviceInfo *device, bool (*build)(const char *source));

// The environment variables that are set and may change what a driver compiles, in order.
Texts *driver_variables(void);
