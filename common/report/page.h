// The report as one HTML page, which has no script and loads nothing.
#pragma once

#include "common/report/json.h"

// Free it.
char *page_text(const json_t *report);
