#include "common/model/function_faults.h"

bool same_function_and_type(const CaseResult *one, const CaseResult *other) {
    return one->parts[CASE_FUNCTION] == other->parts[CASE_FUNCTION] &&
           one->parts[CASE_TYPE] == other->parts[CASE_TYPE];
}

static void free_failure(void *failure) {
    g_ptr_array_unref(((FunctionFault *)failure)->cases);
    g_free(failure);
}

const char *failure_kind(const CaseResult *result, const Fault *fault) {
    return fault                           ? rule_terms[fault->region.rule].name
           : is_drivers_halt(result->halt) ? halt_names[result->halt]
                                           : status_names[result->status];
}

// A vendor could dispute an example beside an undefined lane, and one in a known fault shows nothing new.
static bool is_more_telling(const Fault *fault, const Fault *shown) {
    return !fault->known != !shown->known
               ? !fault->known
               : shown->example->beside_undefined && !fault->example->beside_undefined;
}

double fault_gravity(const CaseResult *result, const Fault *fault) {
    return fault->example->exact[0] && fault->region.rule != RULE_EXACT ? fault_error(result, fault)
                                                                        : DOUBLE_INFINITY;
}

// Trials on the device have the last word.
static bool is_same_failure(const FunctionFault *failure, const CaseResult *result, const Fault *fault,
                            const Region *reach) {
    if (fault_explanation(fault) || fault_explanation(failure->fault)) {
        return fault_explanation(fault) == fault_explanation(failure->fault);
    }
    return g_str_equal(failure_kind(failure->result, failure->fault), failure_kind(result, fault)) &&
           regions_meet(&failure->reach, reach);
}

// Cases come with strict first, so the first mode's example stands.
static void add_failure(GPtrArray *failures, const CaseResult *result, const Fault *fault) {
    const Region reach = fault ? fault_reach(fault) : region_anywhere(RULE_COUNT);
    FunctionFault *failure = NULL;
    for (uint32_t i = failures->len; i-- > 0;) {
        FunctionFault *other = failures->pdata[i];
        if (!same_function_and_type(other->result, result)) {
            break;
        }
        if (is_same_failure(other, result, fault, &reach)) {
            failure = other;
        }
    }
    if (!failure) {
        failure = g_memdup2(&(FunctionFault){result, fault, reach, g_ptr_array_new()}, sizeof *failure);
        g_ptr_array_add(failures, failure);
    }
    // An explanation may take in the prescribed results of its range, but is not of them.
    const bool is_of_other_rule = fault && fault->region.rule != failure->fault->region.rule;
    if (is_of_other_rule ? fault->region.rule != RULE_PRESCRIBED
                         : fault && is_more_telling(fault, failure->fault) &&
                               failure->result->parts[CASE_MODE] == result->parts[CASE_MODE]) {
        failure->result = result;
        failure->fault = fault;
    }
    if (!g_ptr_array_find(failure->cases, result, NULL)) {
        g_ptr_array_add(failure->cases, (void *)result);
    }
    failure->wrong_results += fault ? fault->count : 0;
    failure->gravity = MAX(failure->gravity, fault                           ? fault_gravity(result, fault)
                                             : is_drivers_halt(result->halt) ? DOUBLE_INFINITY
                                                                             : -1);
}

// A result that is wrong in silence is worse than none, and of two without measure the commoner.
static int worst_first(const void *a, const void *b) {
    const FunctionFault *one = *(FunctionFault *const *)a, *other = *(FunctionFault *const *)b;
    return one->gravity != other->gravity
               ? (one->gravity < other->gravity) - (one->gravity > other->gravity)
               : (one->wrong_results < other->wrong_results) - (one->wrong_results > other->wrong_results);
}

static GPtrArray *gather_failures(const RunResults *results, bool expected) {
    GPtrArray *failures = g_ptr_array_new_with_free_func(free_failure);
    FOR_EACH_CASE (result, results->cases) {
        if (expected ? result->status != STATUS_XFAIL && result->status != STATUS_FLAKE
                     : case_counts_as(result) != COUNTS_AS_FAILED) {
            continue;
        }
        bool told = false;
        FOR_EACH_FAULT (fault, result->faults) {
            if (expected || !fault->is_expected) {
                add_failure(failures, result, fault);
                told = true;
            }
        }
        if (!told || is_drivers_halt(result->halt)) {
            add_failure(failures, result, NULL);
        }
    }
    g_ptr_array_sort(failures, worst_first);
    return failures;
}

GPtrArray *unexpected_function_faults(const RunResults *results) {
    return gather_failures(results, false);
}

GPtrArray *expected_function_faults(const RunResults *results) {
    return gather_failures(results, true);
}

char *cases_extent_text(const GPtrArray *cases) {
    static const char *const labels[CASE_PARTS] = {
        [CASE_MODE] = "modes", [CASE_FORM] = "; forms", [CASE_WIDTH] = "; widths"};
    GString *text = g_string_new(NULL);
    for (size_t part = CASE_MODE; part < CASE_PARTS; part++) {
        g_autoptr(GPtrArray) names = NULL;
        FOR_EACH_CASE (result, cases) {
            texts_add_once(&names, "%s", result->parts[part]);
        }
        g_autofree char *joined = texts_joined(names, " ");
        g_string_append_printf(text, "%s %s", labels[part], joined);
    }
    return g_string_free(text, FALSE);
}
