#include "common/verdict/case_verdict.h"

#include <inttypes.h>

#include "common/text/value_text.h"
#include "common/verdict/record_text.h"

static uint32_t scope_count(const Expectation *expectation) {
    return expectation ? expectation->scopes->len : 0;
}

static const Scope *scope_at(const Expectation *expectation, uint32_t i) {
    g_assert(expectation);
    return &g_array_index(expectation->scopes, Scope, i);
}

// Of the scopes that hold the fault's calls, the one with the highest ceiling; or NULL.
static const Scope *loosest_scope(const Expectation *expectation, const Fault *fault) {
    const Scope *loosest = NULL;
    for (uint32_t i = 0; i < scope_count(expectation); i++) {
        const Scope *scope = scope_at(expectation, i);
        if (scope_holds(scope, &fault->region) && (!loosest || scope->ceiling > loosest->ceiling)) {
            loosest = scope;
        }
    }
    return loosest;
}

const Scope *scope_listing(const Expectation *expectation, const CaseResult *result, const Fault *fault) {
    const Scope *scope = loosest_scope(expectation, fault);
    return scope && fault_error(result, fault) <= scope->ceiling ? scope : NULL;
}

static bool scope_meets(const Scope *scope, const Fault *fault) {
    return scope_concerns(scope, &fault->region) &&
           (!scope->has_region || regions_meet(&scope->region, &fault->region));
}

// For a fault that may be the sum of several listed ones: the first scope that it meets, if the box round all
// of those holds it. Otherwise NULL.
static const Scope *scopes_listing_together(const CaseResult *result, const Fault *fault) {
    const Scope *first = NULL;
    Scope joined = {0};
    for (uint32_t i = 0; i < scope_count(result->expectation); i++) {
        const Scope *scope = scope_at(result->expectation, i);
        if (!scope->has_region || !scope_meets(scope, fault)) {
            continue;
        }
        if (!first) {
            first = scope;
            joined = *scope;
        }
        region_join(&joined.region, &scope->region);
        joined.ceiling = MAX(joined.ceiling, scope->ceiling);
    }
    return scope_holds(&joined, &fault->region) && fault_error(result, fault) <= joined.ceiling ? first
                                                                                                : NULL;
}

static bool is_varying(const Entry *entry) {
    return entry->varies;
}

static bool is_held_by(const Expectation *expectation, const Fault *fault,
                       bool (*is_kind)(const Entry *entry)) {
    for (uint32_t i = 0; i < scope_count(expectation); i++) {
        const Scope *scope = scope_at(expectation, i);
        if (is_kind(scope->entry) && scope_holds(scope, &fault->region)) {
            return true;
        }
    }
    return false;
}

// An entry by hand that is added over an exact one must not take that one's failures out of the record.
bool fault_is_left_out_of_record(const Expectation *expectation, const Fault *fault) {
    return is_held_by(expectation, fault, is_varying) ||
           (loosest_scope(expectation, fault) && !is_held_by(expectation, fault, entry_is_exact));
}

// On recorded inputs.
static uint64_t varying_failures(const CaseResult *result) {
    uint64_t count = 0;
    FOR_EACH_FAULT (fault, result->faults) {
        count += is_held_by(result->expectation, fault, is_varying) ? fault->recorded_count : 0;
    }
    return count;
}

// A count is void once the user has made all of the case's entries vary, or made them their own.
static CaseRecord record_in_force(const Expectation *expectation) {
    bool lists_results = false, has_exact_entry = false;
    for (uint32_t i = 0; i < scope_count(expectation); i++) {
        const Scope *scope = scope_at(expectation, i);
        lists_results |= scope->rules != 0;
        has_exact_entry |= scope->rules && entry_is_exact(scope->entry);
    }
    const bool is_void = !expectation || (expectation->record.wrong > 0 && lists_results && !has_exact_entry);
    return is_void ? (CaseRecord){0} : expectation->record;
}

// A run in shards judges more of a case that halts than a whole run does, so its wrong results have no count.
CaseRecord case_record(const Expectation *expectation, const CaseResult *result) {
    if (is_drivers_halt(result->halt)) {
        return (CaseRecord){.halt = result->halt, .judged = result->tally.inputs};
    }
    CaseRecord record = {0};
    FOR_EACH_FAULT (fault, result->faults) {
        if (!fault_is_left_out_of_record(expectation, fault)) {
            record.wrong += fault->recorded_count;
            record.digest += fault->digest;
        }
    }
    record.digest &= RECORDED_DIGEST_MASK;
    record.inputs_digest = record.wrong ? result->tally.inputs_digest : 0;
    return record;
}

static bool halt_may_differ(const Expectation *expectation, Halt halt) {
    const Entry *entry = expectation_entry_for_halt(expectation, halt);
    return entry && !entry_is_exact(entry);
}

static RecordChange change_of_halt(const CaseResult *result, CaseRecord before, CaseRecord now,
                                   Circumstances circumstances) {
    if (halt_may_differ(result->expectation, now.halt ? now.halt : before.halt)) {
        return CHANGE_NONE;
    }
    if (before.halt == now.halt) {
        return circumstances.is_whole_recorded_run && now.judged < before.judged ? CHANGE_WORSE : CHANGE_NONE;
    }
    if (now.halt) {
        return before.halt ? CHANGE_OTHER : CHANGE_WORSE;
    }
    return case_is_complete(result) ? CHANGE_GONE : CHANGE_NONE;
}

// Rule 1. A case that is unfinished, or that other shards have a part of, can only be seen to be worse.
static RecordChange change_from_record(const CaseResult *result, CaseRecord before, CaseRecord now,
                                       Circumstances circumstances) {
    if (before.halt || now.halt) {
        return change_of_halt(result, before, now, circumstances);
    }
    const bool is_complete = case_is_complete(result);
    if (is_complete && before.wrong > 0 && before.inputs_digest != result->tally.inputs_digest) {
        return CHANGE_STALE;
    }
    if (now.wrong > before.wrong) {
        return CHANGE_WORSE;
    }
    if (!is_complete) {
        return CHANGE_NONE;
    }
    if (now.wrong < before.wrong) {
        if (before.wrong - now.wrong <= varying_failures(result)) {
            return CHANGE_NONE; // Those may have taken the place of the missing ones.
        }
        return now.wrong > 0 ? CHANGE_BETTER : CHANGE_GONE;
    }
    return now.digest == before.digest ? CHANGE_NONE : CHANGE_OTHER;
}

static const char *outcome_text(CaseRecord record) {
    if (record.halt) {
        return kept_format("a %s", halt_names[record.halt]);
    }
    return kept_format("%" PRIu64 " wrong result%s", record.wrong, record.wrong == 1 ? "" : "s");
}

static const char *change_text(RecordChange change, CaseRecord before, CaseRecord now) {
    if (now.halt && now.halt == before.halt) {
        return kept_format("worse: its %s leaves %" PRIu64 " inputs judged, and left %" PRIu64,
                           halt_names[now.halt], now.judged, before.judged);
    }
    if (change == CHANGE_OTHER && !now.halt) {
        return kept_format("changed: the recorded inputs give %s as before, but not the same",
                           outcome_text(now));
    }
    return kept_format("%s: the recorded inputs give %s, and gave %s", record_change_names[change],
                       outcome_text(now), outcome_text(before));
}

static bool is_listed_under(const CaseResult *result, const Fault *fault, double ceiling) {
    for (uint32_t i = 0; i < scope_count(result->expectation); i++) {
        const Scope *scope = scope_at(result->expectation, i);
        if (scope_holds(scope, &fault->region) && fault_error(result, fault) <= scope->ceiling &&
            scope->ceiling < ceiling) {
            return true;
        }
    }
    return false;
}

static bool has_fault_of(const CaseResult *result, const Entry *entry, bool must_need_it) {
    if (entry->halts & ONLY(result->halt)) {
        return true;
    }
    FOR_EACH_FAULT (fault, result->faults) {
        for (uint32_t i = 0; i < scope_count(result->expectation); i++) {
            const Scope *scope = scope_at(result->expectation, i);
            if (scope->entry == entry && scope_meets(scope, fault) &&
                !(must_need_it && is_listed_under(result, fault, scope->ceiling))) {
                return true;
            }
        }
    }
    return false;
}

bool case_shows(const CaseResult *result, const Entry *entry) {
    return has_fault_of(result, entry, false);
}

bool case_needs(const CaseResult *result, const Entry *entry) {
    return has_fault_of(result, entry, true);
}

bool case_could_show(const CaseResult *result, const Entry *entry) {
    const bool has_made_its_call = !*entry->at || texts_have(result->witnesses, entry->at);
    return case_is_complete(result) && result->tally.inputs > 0 && has_made_its_call;
}

bool case_has_lost(const CaseResult *result, const Entry *entry) {
    return !entry->varies && case_could_show(result, entry) && !case_shows(result, entry);
}

// The first reason to be red stays.
static void turn_red(CaseResult *result, Status status, const char *reason) {
    if (case_counts_as(result) != COUNTS_AS_FAILED) {
        result->status = status;
        result->reason = reason;
    }
}

static void mark_fault(const CaseResult *result, Fault *fault, bool may_be_a_sum) {
    const Scope *scope = scope_listing(result->expectation, result, fault);
    if (!scope && may_be_a_sum) {
        scope = scopes_listing_together(result, fault);
    }
    const Scope *exceeded = scope ? NULL : loosest_scope(result->expectation, fault);
    fault->is_expected = scope != NULL;
    fault->entry = scope ? scope->entry : NULL;
    fault->surprise = NULL;
    if (!scope && !exceeded) {
        fault->known = 0; // The parts of a merge may have had other entries.
    }
    if (exceeded) {
        fault->entry = exceeded->entry;
        fault->surprise =
            kept_format("[%s] (%s) lists this up to %g ulp, but the error reaches %.6g", fault->entry->name,
                        fault->entry->source, exceeded->ceiling, fault_error(result, fault));
    }
}

// Rule 2.
static void excuse_listed_failures(CaseResult *result, bool may_be_sums) {
    const Entry *for_halt = expectation_entry_for_halt(result->expectation, result->halt);
    bool varies = for_halt && for_halt->varies;
    bool all_are_listed = true;
    FOR_EACH_FAULT (fault, result->faults) {
        mark_fault(result, fault, may_be_sums);
        all_are_listed &= fault->is_expected;
        varies |= fault->is_expected && fault->entry->varies;
    }
    if (!case_is_broken(result) || (is_drivers_halt(result->halt) && !for_halt)) {
        return;
    }
    if (!all_are_listed) {
        result->status = STATUS_FAIL;
    } else {
        result->status = varies ? STATUS_FLAKE : STATUS_XFAIL;
    }
}

// Free it.
static char *largest_error_text(const Tally *tally) {
    if (tally->observed[OBSERVED_NO_FINITE_ERROR]) {
        return g_strdup("some results are NaN or infinite on one side only");
    }
    g_autoptr(GPtrArray) arguments = NULL;
    for (uint32_t k = 0; k < tally->worst.arity; k++) {
        texts_add(&arguments, "%s", value_exact_text(tally->worst.arguments[k]).text);
    }
    g_autofree char *input = texts_joined(arguments, ",");
    return g_strdup_printf("the error is %.6g at %s", tally->worst.error, input);
}

// The worst input has the largest finite error. Where the spec sets no bound, an infinite one is only
// observed.
static void hold_to_max_ulp(CaseResult *result, const Entry *entry) {
    const Tally *tally = &result->tally;
    const double finite = tally->worst.present ? tally->worst.error : 0;
    const double largest = tally->observed[OBSERVED_NO_FINITE_ERROR] ? DOUBLE_INFINITY : finite;
    if (!(largest > entry->max_ulp)) {
        return;
    }
    if (result->change == CHANGE_NONE) {
        result->change = CHANGE_OVER_MAX_ULP;
    }
    g_autofree char *error = largest_error_text(tally);
    turn_red(result, STATUS_FAIL,
             kept_format("[%s] (%s) holds it to %g ulp, but %s", entry->name, entry->source, entry->max_ulp,
                         error));
}

static bool has_count_of_format_2(const Expectation *expectation) {
    for (uint32_t i = 0; i < scope_count(expectation); i++) {
        if (scope_at(expectation, i)->entry->found == FOUND_IN_FORMAT_2) {
            return true;
        }
    }
    return false;
}

static void hold_to_entries(CaseResult *result, Circumstances circumstances) {
    const Expectation *expectation = result->expectation;
    for (uint32_t i = 0; i < expectation->entries->len; i++) {
        hold_to_max_ulp(result, expectation->entries->pdata[i]);
    }
    if (circumstances.has_own_inputs) {
        return;
    }
    for (uint32_t i = 0; i < expectation->due->len; i++) {
        const Entry *entry = expectation->due->pdata[i];
        if (case_has_lost(result, entry) && case_counts_as(result) != COUNTS_AS_FAILED) {
            result->change = CHANGE_GONE;
            turn_red(result, STATUS_XPASS,
                     kept_format("gone: this case no longer shows [%s] (%s)", entry->name, entry->source));
        }
    }
    if (result->change == CHANGE_NONE && result->status != STATUS_SKIP &&
        has_count_of_format_2(expectation)) {
        result->change = CHANGE_STALE;
    }
}

void case_verdict(CaseResult *result, Circumstances circumstances) {
    const CaseRecord before = record_in_force(result->expectation);
    const CaseRecord now = case_record(result->expectation, result);
    result->change =
        circumstances.is_recorded ? change_from_record(result, before, now, circumstances) : CHANGE_NONE;

    // The very failures that were recorded are known, however this run has gathered them into faults.
    const bool is_as_recorded = circumstances.is_recorded && result->change == CHANGE_NONE &&
                                case_is_complete(result) && now.wrong == tally_failures(&result->tally);
    excuse_listed_failures(result, circumstances.had_other_entries && is_as_recorded);

    if (result->change == CHANGE_BETTER || result->change == CHANGE_GONE) {
        turn_red(result, STATUS_XPASS, change_text(result->change, before, now));
    } else if (result->change == CHANGE_WORSE || result->change == CHANGE_OTHER) {
        turn_red(result, STATUS_FAIL, change_text(result->change, before, now));
    }
    if (result->expectation) {
        hold_to_entries(result, circumstances);
    }
}
