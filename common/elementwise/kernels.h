// The OpenCL C of an element-wise function: the macros that kernels/elementwise.cl takes.
#pragma once

#include "common/catalog/engine.h"

void elementwise_write_kernels(GString *source, const Job *job);
bool elementwise_write_prototype(GString *source, Group group, Width width, const char *name);
