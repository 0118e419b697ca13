// The table of largest errors, which the summary and the page share.
#pragma once

#include "common/model/function_faults.h"
#include "common/support/console.h"

// Why the case was skipped or stopped, or else its status.
const char *case_reason(const CaseResult *result);

// Whether every input that there is was judged.
static inline bool case_is_exhaustive(const CaseResult *result) {
    return result->coverage == COVERED_EXHAUSTIVE && case_is_complete(result);
}

// The cases of one function and type that have one budget. A mode that fails where strict does not has a
// line of its own.
typedef struct {
    const CaseResult *first;
    GPtrArray *cases;
    const CaseResult *worst; // The case with the largest error, or NULL.
    uint64_t inputs, nontrivial;
    uint32_t counted[COUNTED_KINDS];
    Status status; // The gravest among its cases.
} TableLine;

// In the order of the cases. Free it with g_ptr_array_unref.
GPtrArray *table_lines(const RunResults *results);

Tone tone_of_status(Status status);
