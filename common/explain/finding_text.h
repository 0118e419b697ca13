// One failure or call, as people read it.
#pragma once

#include "common/model/results.h"
#include "common/text/fault_text.h"

// The call as --at takes it: its arguments, and any other lanes, literals or launch that it needs. Free it.
char *finding_input_text(const Finding *finding);

// The worst input of the case, as a table shows it: with the rest of the case's name, where --at needs that.
const char *worst_input_text(const CaseResult *result);

// The first that is not expected, or else the first. NULL if there is none.
const Fault *first_fault(const CaseResult *result);

// Arguments for ulpgate that show the finding again or, for NULL, the case's halt. Free them.
Texts *replay_words(const RunRecord *run, const CaseResult *result, const Finding *finding);

// The same for an explanation's smallest call. NULL unless its witness is tried.
Texts *smallest_replay_words(const RunRecord *run, const Explanation *explanation);

// Whether the kernel left this output as it was.
bool is_poison(const Finding *finding, uint32_t output);

// Lines that tell a finding: the call, got, want, the exact value, the error and the rule. Free it.
char *finding_text(const CaseResult *result, const Finding *finding);

// All that is known of the fault, with the command that replays it. For NULL, of the case's halt or its
// unexpected pass. Free it.
char *failure_text(const RunRecord *run, const CaseResult *result, const Fault *fault, const char *program);

// The same, of the call that the fault's reproducer makes.
char *reproduced_text(const RunRecord *run, const CaseResult *result, const Fault *fault,
                      const char *program);

// That command alone. NULL for an unexpected pass. Free it.
char *failure_command(const RunRecord *run, const CaseResult *result, const Fault *fault,
                      const char *program);
