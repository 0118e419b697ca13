// The arguments for ulpgate that show a failure again. For a failure that no expectation covers, that command
// exits 0 on a driver that has only the known faults, so that it can drive a bisection. Free each list.
#pragma once

#include "common/model/results.h"

// For a finding of the case or, with NULL, for its halt.
Texts *replay_words(const RunRecord *run, const CaseResult *result, const Finding *finding);

// For the smallest call of the fault's explanation. NULL unless a case's own kernel has shown that call.
Texts *smallest_replay_words(const RunRecord *run, const Fault *fault);

// The plainest command for the fault, quoted for a shell. With NULL, for how the case differs from its record
// or else for its halt.
char *failure_command(const RunRecord *run, const CaseResult *result, const Fault *fault,
                      const char *program);
