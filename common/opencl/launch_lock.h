// Keeps a kernel's launch apart from its smaller ones, the first time that it has so many work-items.
// PoCL 5.0 loads the kernel again for a larger launch, and miscounts its users if the two overlap: it
// then aborts, or unloads running code. That is no built-in's fault, and would end a run at random.
#pragma once

#include "common/opencl/opencl.h"

// One for each program.
typedef struct LaunchLock LaunchLock;

LaunchLock *launch_lock_new(void);
void launch_lock_free(LaunchLock *lock);

typedef struct {
    size_t count;
    size_t local_size; // 0 leaves it to the driver.
    size_t first;      // The global id of the first.
} WorkItems;

// `event` may be NULL.
void enqueue_under_lock(LaunchLock *lock, cl_command_queue queue, cl_kernel kernel, WorkItems items,
                        cl_event *event);
