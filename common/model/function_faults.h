// A run's faults, each with the cases of one function and type that have it.
#pragma once

#include "common/model/results.h"

bool same_function_and_type(const CaseResult *one, const CaseResult *other);

// The cases of one function and type that have one fault.
typedef struct {
    const CaseResult *result; // The one with the plainest example.
    const Fault *fault;       // NULL for a build error, crash, timeout or unexpected pass.
    Region reach;
    GPtrArray *cases;
    uint64_t wrong_results;
    double gravity; // The largest of its faults.
} FunctionFault;

// Its largest error in ulps, or infinity for one that has no measure.
double fault_gravity(const CaseResult *result, const Fault *fault);

// The worst first. Those that no expectation covers, and those of xfail and flake cases.
GPtrArray *unexpected_function_faults(const RunResults *results);
GPtrArray *expected_function_faults(const RunResults *results);

// The fault's rule; with no fault, a word such as crash or xpass.
const char *failure_kind(const CaseResult *result, const Fault *fault);

// Such as "modes strict ftz; forms buffer; widths v4 v8". Free it.
char *cases_extent_text(const GPtrArray *cases);
