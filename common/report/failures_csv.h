// The file of --failures.
#pragma once

#include "common/model/results.h"

// Free it.
char *failures_csv_text(const RunResults *results);
