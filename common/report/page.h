// The report as one HTML page, which has no script and loads nothing.
#pragma once

#include "common/model/results.h"

// Free it.
char *page_text(const RunResults *results);
