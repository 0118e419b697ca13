// The page's list of faults, with the order and the causes of the summary.
#pragma once

#include "common/model/function_faults.h"
#include "common/report/markup.h"

// `faults` are of FunctionFault.
void write_causes(Markup *markup, const RunRecord *run, const GPtrArray *faults);
