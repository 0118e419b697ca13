// A fault as a bug report, ready to paste into a tracker.
#pragma once

#include "common/model/function_faults.h"
#include "common/opencl/reproducer.h"

// `name` is that of the reproducer's files. Free it.
char *markdown_text(const char *name, const Reproducer *reproducer, const RunResults *results,
                    const FunctionFault *failure);
