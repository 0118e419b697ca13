// Making an expectations file from a report.
#pragma once

#include "common/gate/expectations.h"

// The report is of a complete run, and has its expectations applied. What `earlier` lists is kept, unless the
// run has shown it to be wrong. Free it.
char *expectations_text(const json_t *report, const Expectations *earlier);

// The ceiling to list for a rule whose largest error so far is this, in a format of this precision.
double error_ceiling(double largest, int precision);
