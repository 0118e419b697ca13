// Turns OpenCL C into a SPIR-V module, with programs other than the driver.
#pragma once

#include "common/catalog/settings.h"

// Returns a module that is valid and that the device must take, or else NULL and a problem to free. It calls
// `waiting`, unless that is NULL, every few milliseconds.
GBytes *translate(const Settings *settings, const char *source, const char *options, void (*waiting)(void),
                  char **problem);
