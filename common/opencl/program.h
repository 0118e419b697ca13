// A worker's context, and the programs that its runners share.
#pragma once

#include "common/catalog/settings.h"
#include "common/opencl/launch_lock.h"
#include "common/opencl/protocol.h"

// Called once, before any runner starts.
void device_open(const DeviceInfo *info);
cl_context device_context(void);
cl_device_id device_id(void);

typedef struct {
    cl_program built;  // NULL if the build failed.
    ReplyKind failure; // Then whose fault that is.
    char *log;
    LaunchLock *launch_lock;
    // Private.
    char *key;
    uint32_t users;
    bool ready;
} Program;

// Builds the source, unless another runner has the same build or is making it.
Program *program_acquire(const char *source, const char *options, Route route);
void program_release(Program *program);

// Of one that was built. This counts as a build, since rusticl optimises a kernel when it is created.
cl_kernel program_create_kernel(const Program *program, const char *name);

// Of one that was built, between semicolons. Free them.
char *program_kernel_names(const Program *program);
