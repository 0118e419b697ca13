// The page's lists of what was exhaustive, sampled or skipped, and of what was observed.
#pragma once

#include "common/model/results.h"
#include "common/report/markup.h"

void write_coverage_lists(Markup *markup, const GPtrArray *cases);
