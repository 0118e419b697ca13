// Runs a reproducer that has one launch, as its stand-alone program would.
#pragma once

#include "common/opencl/reproducer.h"

// For the parent: all that the worker needs, as bytes.
GByteArray *plain_run_pack(const Reproducer *reproducer);

// For the worker. It replies with the buffers as the launch leaves them, or with the build's log.
void plain_run(uint8_t *packed);
