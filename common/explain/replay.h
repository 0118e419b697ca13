// The arguments for ulpgate that show a failure again. For a failure that no expectation covers, they pass on
// a driver that has only the known faults, so that they can drive a bisection. Free each list.
#pragma once

#include "common/model/results.h"

// For a finding of the case or, with NULL, for its halt.
Texts *replay_words(const RunRecord *run, const CaseResult *result, const Finding *finding);

// For the smallest call of the fault's explanation. NULL unless a case's own kernel has shown that call.
Texts *smallest_replay_words(const RunRecord *run, const Fault *fault);

// The plainest for the fault. With NULL, for the case's halt or else for how it differs from its record.
// Quoted for a shell.
char *failure_command(const RunRecord *run, const CaseResult *result, const Fault *fault,
                      const char *program);
