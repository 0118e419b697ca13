#include "common/verdict/verdict.h"

#include "common/plan/recorded.h"
#include "common/text/region_text.h"
#include "common/verdict/case_verdict.h"

RecordedInputs inputs_in_record(const Expectations *expectations, const char *name) {
    Group group;
    Width width = V1;
    if (expectations->runs->len == 0 || !case_named(name, &group, &width)) {
        return (RecordedInputs){0};
    }
    return recorded_inputs_of(expectations->runs, group, width);
}

bool has_run_recorded_inputs(const Expectations *expectations, const CaseResult *result) {
    if (result->halt == HALT_SKIP) {
        return true;
    }
    const RecordedInputs wanted = inputs_in_record(expectations, result->id);
    return !wanted.present || same_recorded_inputs(wanted, result->recorded);
}

bool ran_only_recorded_inputs(const RunRecord *run, const CaseResult *result) {
    return (run->level == LEVEL_QUICK || run->level == LEVEL_SMOKE) && run->seed == result->recorded.seed &&
           run->inputs == result->recorded.inputs;
}

static bool lists_every_case(const Expectations *expectations, const Entry *entry, const Texts *cases) {
    FOR_EACH_TEXT (name, cases) {
        const Expectation *expectation = expectation_of(expectations, name);
        if (!expectation || !g_ptr_array_find(expectation->entries, entry, NULL)) {
            return false;
        }
    }
    return true;
}

const Entry *entry_for_event(const Expectations *expectations, const Event *event) {
    const Expectation *first =
        texts_count(event->cases) ? expectation_of(expectations, texts_at(event->cases, 0)) : NULL;
    if (!first) {
        return NULL;
    }
    for (uint32_t i = 0; i < first->entries->len; i++) {
        const Entry *entry = first->entries->pdata[i];
        if ((entry->together & ONLY(event->kind)) && lists_every_case(expectations, entry, event->cases)) {
            return entry;
        }
    }
    return NULL;
}

// An event that was traced to a case has halted it, and has that halt's excuse.
static const Entry *entry_for_traced_event(const Expectations *expectations, const Event *event) {
    return expectation_entry_for_halt(expectation_of(expectations, event->traced_to),
                                      halt_of_event(event->kind));
}

static void excuse_events(const Expectations *expectations, const GPtrArray *events) {
    for (uint32_t i = 0; i < events->len; i++) {
        Event *event = events->pdata[i];
        const Entry *entry = *event->traced_to ? entry_for_traced_event(expectations, event)
                                               : entry_for_event(expectations, event);
        event->excused_by = entry ? entry->name : "";
    }
}

// A scope of another rule or expression is further than any of the same.
static double distance_to(const Scope *scope, const Fault *fault) {
    enum { OTHER_RULE = 1 << 20 };
    const double of_rule = scope_concerns(scope, &fault->region) ? 0 : OTHER_RULE;
    return of_rule + (scope->has_region ? binades_apart(&scope->region, &fault->region) : 0);
}

static void name_nearest_entry(const GArray *scopes, Fault *fault) {
    const Scope *nearest = &g_array_index(scopes, Scope, 0);
    for (uint32_t i = 1; i < scopes->len; i++) {
        const Scope *scope = &g_array_index(scopes, Scope, i);
        if (distance_to(scope, fault) < distance_to(nearest, fault)) {
            nearest = scope;
        }
    }
    const char *difference = "lies elsewhere";
    if (nearest->expression && nearest->expression != fault->region.expression) {
        difference = "is of another expression";
    } else if (!(nearest->rules & ONLY(fault->region.rule))) {
        difference = "breaks another rule";
    } else if (scope_holds(nearest, &fault->region)) {
        difference = "is listed for other cases";
    } else if (regions_meet(&nearest->region, &fault->region)) {
        difference = "does not reach so far";
    }
    fault->entry = nearest->entry;
    fault->surprise = kept_format("no entry lists this; the nearest is [%s] (%s), which %s",
                                  nearest->entry->name, nearest->entry->source, difference);
}

static void explain_surprises(const Expectations *expectations, CaseResult *result) {
    g_autofree char *name = g_strjoin(".", result->parts[CASE_FUNCTION], result->parts[CASE_TYPE], NULL);
    const GArray *nearby = g_hash_table_lookup(expectations->nearby, name);
    FOR_EACH_FAULT (fault, result->faults) {
        if (!fault->is_expected && !fault->surprise && nearby) {
            name_nearest_entry(nearby, fault);
        }
        if (fault->surprise && result->status == STATUS_FAIL && !*result->reason) {
            result->reason = fault->surprise;
        }
    }
}

static bool same_texts(const Texts *one, const Texts *other) {
    if (texts_count(one) != texts_count(other)) {
        return false;
    }
    for (uint32_t i = 0; i < texts_count(one); i++) {
        if (!g_str_equal(texts_at(one, i), texts_at(other, i))) {
            return false;
        }
    }
    return true;
}

// How many cases the gate could not hold to their records, and why.
typedef struct {
    uint32_t stale, without_inputs, split;
    const char *first_stale;
} Unchecked;

// Whether a part that ran under other entries has left out what these ask for. The record stands in for the
// call of an entry that was found on its inputs.
static bool lacks_what_entries_ask(const RunRecord *run, const CaseResult *result) {
    if (result->halt == HALT_SKIP) {
        return g_str_equal(result->reason, LEFT_OUT_REASON);
    }
    const GPtrArray *due = result->expectation && !run->own_inputs ? result->expectation->due : NULL;
    for (uint32_t i = 0; due && i < due->len; i++) {
        const Entry *entry = due->pdata[i];
        if (*entry->at && entry->found != FOUND_ON_RECORDED_INPUTS &&
            !texts_have(result->witnesses, entry->at)) {
            return true;
        }
    }
    return false;
}

static void apply_to_case(const Expectations *expectations, RunRecord *run, CaseResult *result,
                          Unchecked *unchecked) {
    result->expectation = expectation_of(expectations, result->id);
    if (expectation_skips(result->expectation)) {
        result->status = STATUS_SKIP;
        result->reason = LEFT_OUT_REASON;
        texts_add_once(&run->deviations, "the expectations skip some cases");
        return;
    }
    const bool is_in_record =
        !run->own_inputs && result->halt != HALT_SKIP && inputs_in_record(expectations, result->id).present;
    const bool has_inputs = is_in_record && has_run_recorded_inputs(expectations, result);
    const bool had_other_entries = !same_texts(expectations->texts, run->expectation_texts);
    const bool lacks_inputs =
        (is_in_record && !has_inputs) || (had_other_entries && lacks_what_entries_ask(run, result));
    const bool is_whole = run->complete && result->own_chunks == result->planned_chunks &&
                          ran_only_recorded_inputs(run, result);
    case_verdict(result, (Circumstances){has_inputs, run->own_inputs, had_other_entries, is_whole});
    if (result->faults->len > 0) {
        explain_surprises(expectations, result);
    }
    unchecked->without_inputs += lacks_inputs;
    unchecked->split += has_inputs && result->own_chunks < result->planned_chunks;
    if (result->change == CHANGE_STALE && unchecked->stale++ == 0) {
        unchecked->first_stale = result->id;
    }
}

// Free it.
static char *renewing_command(const Expectations *expectations, const RunRecord *run, const char *program) {
    const char *path = texts_at(expectations->texts, texts_count(expectations->texts) - 2);
    g_autoptr(GPtrArray) words = NULL;
    texts_extend(&words, run->replay_options);
    texts_extend(&words, run->plan_options);
    for (uint32_t i = 0; i < texts_count(expectations->texts); i += 2) {
        texts_add(&words, "--expect=%s", texts_at(expectations->texts, i));
    }
    texts_add(&words, "--write-expect=%s", path);
    FOR_EACH_TEXT (pattern, run->excludes) {
        texts_add(&words, "--exclude=%s", pattern);
    }
    texts_extend(&words, run->patterns);
    return command_text(program, words, 0);
}

static bool has_generated_entry(const RunResults *results) {
    FOR_EACH_CASE (result, results->cases) {
        FOR_EACH_FAULT (fault, result->faults) {
            if (fault->is_expected && entry_is_exact(fault->entry)) {
                return true;
            }
        }
    }
    return false;
}

void verdict_apply(const Expectations *expectations, RunResults *results, bool renews, const char *program) {
    RunRecord *run = &results->run;
    if (expectations->files->len == 0) {
        return;
    }
    Unchecked unchecked = {0};
    FOR_EACH_CASE (result, results->cases) {
        apply_to_case(expectations, run, result, &unchecked);
    }
    excuse_events(expectations, run->events);
    g_clear_pointer(&run->expectation_texts, g_ptr_array_unref);
    texts_extend(&run->expectation_texts, expectations->texts);
    if (unchecked.without_inputs) {
        texts_add_once(&run->errors,
                       "%u cases were not given the inputs that the expectations ask for: give --expect to "
                       "every part of "
                       "the run, and not only to --merge",
                       unchecked.without_inputs);
    }
    if (expectations->runs->len == 0 && !renews && !run->own_inputs && has_generated_entry(results)) {
        texts_add_once(&run->notices, "the expectations have no record, so a known fault may grow unseen "
                                      "within its entry. An update at quick adds one");
    }
    if (unchecked.split) {
        texts_add_once(&run->notices, "%s", SPLIT_CASES_NOTICE);
    }
    if (unchecked.stale && !renews) {
        g_autofree char *command = renewing_command(expectations, run, program);
        texts_add_once(
            &run->errors,
            "the record is stale for %u case%s, such as %s: it is of other inputs, or of an older format. "
            "Renew it on a driver that you trust: %s",
            unchecked.stale, unchecked.stale == 1 ? "" : "s", unchecked.first_stale, command);
    }
}
