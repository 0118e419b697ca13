// Runs a reproducer that has one launch, as its stand-alone program would.
#pragma once

#include "common/opencl/reproducer.h"

// For the parent: all that the worker needs, as bytes.
GByteArray *plain_run_pack(const Reproducer *reproducer);

typedef struct {
    const uint8_t *contents; // The buffers as the launch leaves them, among the packed bytes; or NULL.
    size_t bytes;
    ReplyKind failure; // Then whose fault it is that the build failed.
    const char *log;   // It lasts until the next run.
} PlainRun;

// For one thread of a worker at a time. The second replies with the outcome.
PlainRun plain_run_here(uint8_t *packed);
void plain_run(uint8_t *packed);
