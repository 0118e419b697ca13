// What ulpgate reads and mends in a translator's module, beyond what spirv-val checks.
#pragma once

#include <glib.h>

#include "common/catalog/settings.h"

// Returns the module with two known omissions of llvm-spirv mended. Or returns NULL and a problem to free, if
// a right driver for this device could refuse the module, or run it otherwise than the source says.
GBytes *spirv_module_prepare(GBytes *module, const char *source, const Capabilities *device, char **problem);
