// An element-wise failure, cut down for a reproducer.
#pragma once

#include "common/device/reproducer.h"

void elementwise_describe(Reproducer *reproducer, const Job *job, const Finding *finding);
