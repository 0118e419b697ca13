// One call, as people read it.
#pragma once

#include "common/model/novelty.h"
#include "common/text/fault_text.h"

// Whether its call was seen to fail again from the witness's values alone.
static inline bool has_witness(const Finding *finding) {
    return finding->witness_is_tried && finding->witness.lane_count > 0;
}

// The call as --at takes it: its arguments, and any other lanes, literals or launch that it needs. Free it.
char *finding_input_text(const Finding *finding);

// The worst input of the case, as a table shows it: with the rest of the case's name, where --at needs that.
const char *worst_input_text(const CaseResult *result);

// Whether the kernel left this output as it was.
bool is_poison(const Finding *finding, uint32_t output);

// Lines that tell a finding: the call, got, want, the exact value, the error and the rule. Free it.
char *finding_text(const CaseResult *result, const Finding *finding);
