// Each case has its own faults. Here those of one function and type are joined where they are the same
// fault, seen in several modes, forms or widths.
#pragma once

#include "common/model/results.h"

typedef struct {
    const CaseResult *result; // The case that has the plainest example,
    const Fault *fault;       // and its fault. NULL for a build error, crash or timeout.
    GPtrArray *cases;         // All that have it, in the order of the run.
    GPtrArray *faults;        // Theirs. Empty if `fault` is NULL.
    const Entry *entry;       // The one that excuses it, or else the nearest. It may be NULL.
    uint64_t wrong_results;
    double error; // The largest in ulps. Infinite where a wrong result has no measure, as an integer has not.
} FunctionFault;

// Those that no expectation covers, and those that one does. Both are in the order of the cases, and point
// into the results. Free them with g_ptr_array_unref.
GPtrArray *unexpected_function_faults(const RunResults *results);
GPtrArray *expected_function_faults(const RunResults *results);

bool same_function_and_type(const CaseResult *one, const CaseResult *other);

// The fault's rule; with no fault, a word such as crash.
const char *failure_kind(const CaseResult *result, const Fault *fault);

// Such as "modes strict ftz; forms buffer; widths v4 v8". Free it.
char *cases_extent_text(const GPtrArray *cases);
