// The page's lists of failures: the new ones as the summary has them, and the known ones by entry.
#pragma once

#include "common/model/function_faults.h"
#include "common/report/markup.h"

// `faults` are of FunctionFault, `departures` of RecordDeparture and `used` of UsedEntry.
void write_causes(Markup *markup, const RunRecord *run, const GPtrArray *faults);
void write_departures(Markup *markup, const RunRecord *run, const GPtrArray *departures);
void write_known_faults(Markup *markup, const RunRecord *run, const GArray *used, const GPtrArray *faults);
