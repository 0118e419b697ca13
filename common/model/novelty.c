#include "common/model/novelty.h"

const Fault *first_fault(const CaseResult *result) {
    FOR_EACH_FAULT (fault, result->faults) {
        if (!fault->is_expected) {
            return fault;
        }
    }
    return result->faults && result->faults->len > 0 ? &g_array_index(result->faults, Fault, 0) : NULL;
}

const Finding *fault_example(const CaseResult *result, const Fault *fault) {
    const Finding *worst = &result->tally.worst;
    const bool is_worst_of_fault =
        worst->failed && worst->rule == fault->region.rule && region_has_call(&fault->region, worst);
    return exceeds_known_fault(fault) && is_worst_of_fault ? worst : fault->example;
}

bool differs_only_from_record(const CaseResult *result) {
    const Fault *fault = first_fault(result);
    return case_counts_as(result) == COUNTS_AS_FAILED && !has_unexpected_halt(result) &&
           (!fault || fault->is_expected);
}

static void add_once(GPtrArray *entries, const Entry *entry) {
    if (entry && !g_ptr_array_find(entries, entry, NULL)) {
        g_ptr_array_add(entries, (Entry *)entry);
    }
}

GPtrArray *entries_behind_change(const CaseResult *result) {
    GPtrArray *found = g_ptr_array_new();
    const Expectation *expectation = result->expectation;
    if (!expectation) {
        return found;
    }
    const bool is_over_limit = result->change == CHANGE_OVER_MAX_ULP;
    for (uint32_t i = 0; i < expectation->entries->len; i++) {
        const Entry *entry = expectation->entries->pdata[i];
        if (is_over_limit ? result->tally.worst.error > entry->max_ulp : entry->halts != 0) {
            add_once(found, entry);
        }
    }
    if (!is_over_limit) {
        for (uint32_t i = 0; i < expectation->scopes->len; i++) {
            add_once(found, g_array_index(expectation->scopes, Scope, i).entry);
        }
    }
    return found;
}

GPtrArray *entries_excusing(const CaseResult *result) {
    GPtrArray *found = g_ptr_array_new();
    const Expectation *expectation = result->expectation;
    if (!expectation) {
        return found;
    }
    FOR_EACH_FAULT (fault, result->faults) {
        if (fault->is_expected) {
            add_once(found, fault->entry);
        }
    }
    add_once(found, expectation_entry_for_halt(expectation, result->halt));
    for (uint32_t i = 0; i < expectation->entries->len; i++) {
        const Entry *entry = expectation->entries->pdata[i];
        if (entry->skips) {
            add_once(found, entry);
        }
    }
    return found;
}
