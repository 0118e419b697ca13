// A run's cases, gathered as people read them.
#pragma once

#include "common/model/results.h"

// Why the case was skipped or stopped, or else its status.
const char *case_reason(const CaseResult *result);

bool same_function_and_type(const CaseResult *one, const CaseResult *other);

// Whether every input that there is was judged.
static inline bool case_is_exhaustive(const CaseResult *result) {
    return result->coverage == COVERED_EXHAUSTIVE && case_is_complete(result);
}

// The cases of one function and type that have one budget. A mode that fails where strict does not has a
// row of its own.
typedef struct {
    const CaseResult *first;
    GPtrArray *cases;
    const CaseResult *worst; // The case with the largest error, or NULL.
    uint64_t inputs, nontrivial;
    uint32_t counted[COUNTED_KINDS];
    Status status; // The gravest among its cases.
} DigestRow;

// In the order of the cases. Free it with g_ptr_array_unref.
GPtrArray *digest_rows(const RunResults *results);

// The cases of one function and type that have one fault.
typedef struct {
    const CaseResult *result; // The one with the plainest example.
    const Fault *fault;       // NULL for a build error, crash, timeout or unexpected pass.
    Region reach;
    GPtrArray *cases;
    uint64_t wrong_results;
    double gravity; // The largest of its faults.
} DigestFailure;

// Its largest error in ulps, or infinity for one that has no measure.
double fault_gravity(const CaseResult *result, const Fault *fault);

// The worst first. Those that no expectation covers, and those of xfail and flake cases.
GPtrArray *digest_failures(const RunResults *results);
GPtrArray *digest_expected_failures(const RunResults *results);

// The fault's rule; with no fault, a word such as crash or xpass.
const char *failure_kind(const CaseResult *result, const Fault *fault);

// Such as "modes strict ftz; forms buffer; widths v4 v8". Free it.
char *cases_extent_text(const GPtrArray *cases);
