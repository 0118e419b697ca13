// --write-expect: the second run that tells which faults vary, and the file.
#pragma once

#include "common/cli/conclude.h"

// The results have their verdict. `plan` is NULL after a merge, which can run nothing again. False
// if the file was due and is not written; the reason is then printed.
bool write_expectations(const Command *command, RunResults *results, const Plan *plan);
