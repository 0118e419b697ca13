#include "common/model/function_faults.h"

#include "common/model/novelty.h"

bool same_function_and_type(const CaseResult *one, const CaseResult *other) {
    return g_str_equal(one->parts[CASE_FUNCTION], other->parts[CASE_FUNCTION]) &&
           g_str_equal(one->parts[CASE_TYPE], other->parts[CASE_TYPE]);
}

const char *failure_kind(const CaseResult *result, const Fault *fault) {
    return fault ? rule_terms[fault->region.rule].name : halt_names[result->halt];
}

static void free_function_fault(void *data) {
    FunctionFault *joined = data;
    g_ptr_array_unref(joined->cases);
    g_ptr_array_unref(joined->faults);
    g_free(joined);
}

static const Entry *entry_of(const CaseResult *result, const Fault *fault) {
    return fault ? fault->entry : expectation_entry_for_halt(result->expectation, result->halt);
}

static bool is_same_fault(const FunctionFault *joined, const CaseResult *result, const Fault *fault) {
    if (fault ? fault->is_expected : !has_unexpected_halt(result)) {
        return joined->entry == entry_of(result, fault) && !joined->fault == !fault;
    }
    const uint64_t expression = joined->fault ? joined->fault->region.expression : 0;
    if (expression || (fault && fault->region.expression)) {
        return fault && fault->region.expression == expression;
    }
    // Faults share an explanation where trials on the device showed them to be one.
    if (fault_explanation(fault) || fault_explanation(joined->fault)) {
        return fault_explanation(fault) == fault_explanation(joined->fault);
    }
    if (!g_str_equal(failure_kind(joined->result, joined->fault), failure_kind(result, fault))) {
        return false;
    }
    if (!fault) {
        return true;
    }
    const Region first = fault_reach(joined->faults->pdata[0]);
    const Region reach = fault_reach(fault);
    return regions_meet(&first, &reach);
}

// The earliest that the fault is a part of, or a new one. The cases of a function and type are adjacent.
static FunctionFault *function_fault_for(GPtrArray *all, const CaseResult *result, const Fault *fault) {
    FunctionFault *found = NULL;
    for (uint32_t i = all->len; i > 0; i--) {
        FunctionFault *earlier = all->pdata[i - 1];
        // An expression is one fault in the cases of every type.
        if (!same_function_and_type(earlier->result, result) && !(fault && fault->region.expression)) {
            break;
        }
        if (is_same_fault(earlier, result, fault)) {
            found = earlier;
        }
    }
    if (!found) {
        found = g_new(FunctionFault, 1);
        *found =
            (FunctionFault){result, fault, g_ptr_array_new(), g_ptr_array_new(), entry_of(result, fault)};
        g_ptr_array_add(all, found);
    }
    return found;
}

static bool has_better_example(const FunctionFault *joined, const CaseResult *result, const Fault *fault) {
    const Fault *shown = joined->fault;
    // A range of wrong results may hold a few inputs whose results are prescribed. They are not typical of
    // it.
    if (fault->region.rule != shown->region.rule) {
        return shown->region.rule == RULE_PRESCRIBED;
    }
    // Strict comes first among the modes, and needs no build option.
    if (!g_str_equal(joined->result->parts[CASE_MODE], result->parts[CASE_MODE])) {
        return false;
    }
    // An example in a known fault's region shows nothing new.
    if (!fault->known != !shown->known) {
        return !fault->known;
    }
    // A vendor could dispute one that lies beside an undefined lane.
    return shown->example->beside_undefined && !fault->example->beside_undefined;
}

static void add_fault(GPtrArray *all, const CaseResult *result, const Fault *fault) {
    FunctionFault *joined = function_fault_for(all, result, fault);
    if (!g_ptr_array_find(joined->cases, result, NULL)) {
        g_ptr_array_add(joined->cases, (void *)result);
    }
    if (!fault) {
        return;
    }
    if (has_better_example(joined, result, fault)) {
        joined->result = result;
        joined->fault = fault;
    }
    const bool has_measure = fault->example->exact[0] && fault->region.rule != RULE_EXACT;
    const double error = has_measure ? fault_error(result, fault) : DOUBLE_INFINITY;
    g_ptr_array_add(joined->faults, (void *)fault);
    joined->wrong_results += fault->count;
    joined->error = MAX(joined->error, error);
}

static GPtrArray *gather(const RunResults *results, bool expected) {
    GPtrArray *all = g_ptr_array_new_with_free_func(free_function_fault);
    FOR_EACH_CASE (result, results->cases) {
        if (result->status == STATUS_SKIP) {
            continue;
        }
        FOR_EACH_FAULT (fault, result->faults) {
            if (fault->is_expected == expected) {
                add_fault(all, result, fault);
            }
        }
        if (is_drivers_halt(result->halt) && has_unexpected_halt(result) != expected) {
            add_fault(all, result, NULL);
        }
    }
    return all;
}

GPtrArray *unexpected_function_faults(const RunResults *results) {
    return gather(results, false);
}

GPtrArray *expected_function_faults(const RunResults *results) {
    return gather(results, true);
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
