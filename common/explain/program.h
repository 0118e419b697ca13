// The C program that runs a reproducer with nothing but an OpenCL loader.
#pragma once

#include "common/model/function_faults.h"
#include "common/opencl/reproducer.h"

// Writes NAME.c, and NAME.input if the inputs are many. The module is NULL for the source route. False if a
// file was not written.
bool program_write(const char *folder, const char *name, const Reproducer *reproducer, GBytes *module,
                   const RunResults *results, const FunctionFault *failure);
