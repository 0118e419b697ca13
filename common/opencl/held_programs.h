// The programs that one runner holds, each with kernels of the runner's own.
#pragma once

#include "common/opencl/batch.h"

typedef struct HeldPrograms HeldPrograms;

HeldPrograms *held_programs_new(void);

// Builds the job's program unless it is held. It lets go of all others, but for `in_use` and those of the
// job's cluster.
Kernels *held_kernels(HeldPrograms *held, const Job *job, const Kernels *in_use);

void held_programs_release(HeldPrograms *held);
