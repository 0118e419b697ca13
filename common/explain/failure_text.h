// All that is known of one fault in one case, as lines with a label each. Free the text.
#pragma once

#include "common/model/results.h"

// It ends with the command that replays the fault. For NULL, it tells of the case's halt or of how the case
// differs from its record.
char *failure_text(const RunRecord *run, const CaseResult *result, const Fault *fault, const char *program);

// The same, of the call that the fault's reproducer makes. That may be one that no replay command can.
char *reproduced_text(const RunRecord *run, const CaseResult *result, const Fault *fault,
                      const char *program);
