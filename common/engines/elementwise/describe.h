// An element-wise failure, cut down for a reproducer.
#pragma once

#include "common/opencl/reproducer.h"

void elementwise_describe(Reproducer *reproducer, const Job *job, const Finding *finding);
