// What is new in a case, once the verdict has held it to the expectations. Reports tell of that, and only
// name what is known.
#pragma once

#include "common/model/results.h"

static inline bool has_unexpected_halt(const CaseResult *result) {
    return result->status >= STATUS_BUILD_ERROR;
}

// It lies where an entry lists failures, and has a larger error than that allows.
static inline bool exceeds_known_fault(const Fault *fault) {
    return fault->known && !fault->is_expected;
}

// The first that is not expected, or else the first. NULL if there is none.
const Fault *first_fault(const CaseResult *result);

// The failure that stands for the fault. The example of one that exceeds a known fault may be a known
// failure, so then it is the case's worst input.
const Finding *fault_example(const CaseResult *result, const Fault *fault);

// Whether the case is red though every fault and halt that it has is expected.
bool differs_only_from_record(const CaseResult *result);

// Of Entry: those that such a case may have departed from. Its record is of all its faults together, so it
// does not tell which. Free the list.
GPtrArray *entries_behind_change(const CaseResult *result);

// Of Entry: those that excuse a fault or the halt of the case, or that skip it. Free the list.
GPtrArray *entries_excusing(const CaseResult *result);
