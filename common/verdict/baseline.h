// What has changed since an earlier report.
#pragma once

#include "common/model/results.h"

// Sets the results' baseline. Expectations make no difference to it, nor it to the verdict.
void baseline_compare(RunResults *results, const RunResults *earlier, const char *path);
