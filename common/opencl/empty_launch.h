// A driver may compile a kernel in its first launch, and from outside that looks like a kernel that never
// ends. So a runner that probes for a hang launches each kernel twice. The first, an empty launch, returns at
// once, and may take as long as a build while the processor is busy. The second has only the kernel's own
// work left.
#pragma once

#include "common/opencl/launch_lock.h"

// Both act only in such a runner.

// Makes each kernel of the source return at once in an empty launch. Free it.
char *with_early_returns(const char *source);

// Call it before a launch of these work-items, with the kernel's arguments set. It waits for the queue.
void launch_empty(cl_command_queue queue, cl_kernel kernel, WorkItems items);
