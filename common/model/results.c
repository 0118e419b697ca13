#include "common/model/results.h"

const char *const status_names[STATUS_COUNT] = {"skip",  "pass", "measured",    "flake",   "xfail", "not_run",
                                                "xpass", "fail", "build_error", "timeout", "crash"};
const char *const record_change_names[RECORD_CHANGES] = {"",     "worse", "better",      "changed",
                                                         "gone", "stale", "over_max_ulp"};
const char *const coverage_names[COVERAGE_COUNT] = {"none", "sampled", "exhaustive", "listed", "hunted"};
const char *const route_names[ROUTE_COUNT] = {"source", "spirv"};
const char *const screen_names[SCREEN_COUNT] = {"host", "device", "off"};
const char *const change_names[CHANGE_KINDS] = {
    "new_failure", "failure_grew", "lost_coverage", "error_grew", "fixed", "failure_shrank", "error_shrank"};

static void free_case(void *result) {
    case_result_free(result);
}

GPtrArray *cases_new(void) {
    return g_ptr_array_new_with_free_func(free_case);
}

GHashTable *cases_by_name(const GPtrArray *cases) {
    GHashTable *by_name = g_hash_table_new(NULL, NULL);
    FOR_EACH_CASE (result, cases) {
        g_hash_table_insert(by_name, (char *)result->id, result);
    }
    return by_name;
}

static void clear_part(void *part) {
    g_clear_pointer(&((PartRecord *)part)->command, g_ptr_array_unref);
}

RunResults *results_new(void) {
    RunResults *results = g_new(RunResults, 1);
    *results = (RunResults){{"", "", "", "", "", "", "", "", "", "", ""},
                            {.version = "",
                             "",
                             "",
                             "",
                             "",
                             {"", "", ""},
                             .timeout = DOUBLE_NAN,
                             .events = events_new(),
                             .parts = g_array_new(FALSE, FALSE, sizeof(PartRecord))},
                            cases_new()};
    g_array_set_clear_func(results->run.parts, clear_part);
    return results;
}

void results_free(RunResults *results) {
    RunRecord *run = &results->run;
    Texts **const lists[] = {&results->device.has, &results->device.lacks, &results->baseline.notes,
                             &run->command,        &run->patterns,         &run->excludes,
                             &run->expectations,   &run->replay_options,   &run->plan_options,
                             &run->identity,       &run->deviations,       &run->errors,
                             &run->events,         &run->notices,          &run->merge_command,
                             &results->cases,      &run->expectation_texts};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        g_clear_pointer(lists[i], g_ptr_array_unref);
    }
    g_array_unref(run->parts);
    g_clear_pointer(&results->baseline.changes, g_array_unref);
    g_free(results);
}

CaseResult *case_result_new(const char *id) {
    CaseResult *result = g_new(CaseResult, 1);
    *result = (CaseResult){kept_text(id), .budget = "", DOUBLE_NAN, .kernel_source = "", "", .reason = ""};
    g_auto(GStrv) parts = g_strsplit(id, ".", CASE_PARTS);
    for (uint32_t part = 0; part < CASE_PARTS; part++) {
        result->parts[part] = kept_text(part < g_strv_length(parts) ? parts[part] : "");
    }
    return result;
}

void case_result_free(CaseResult *result) {
    tally_clear(&result->tally);
    g_clear_pointer(&result->faults, g_array_unref);
    g_clear_pointer(&result->witnesses, g_ptr_array_unref);
    g_clear_pointer(&result->old_lines, g_ptr_array_unref);
    g_free(result);
}

static Status status_of(const CaseResult *result) {
    static const Status of_halt[HALT_COUNT] = {[HALT_SKIP] = STATUS_SKIP,
                                               [HALT_NOT_RUN] = STATUS_NOT_RUN,
                                               [HALT_BUILD_ERROR] = STATUS_BUILD_ERROR,
                                               [HALT_TIMEOUT] = STATUS_TIMEOUT,
                                               [HALT_CRASH] = STATUS_CRASH};
    const Tally *tally = &result->tally;
    const bool failed = tally_failures(tally) > 0;
    if (result->halt != HALT_NONE && !(failed && result->halt == HALT_NOT_RUN)) {
        return of_halt[result->halt];
    }
    const bool judged = result->bounded && tally->observed[OBSERVED_BEYOND_DERIVED] == 0 &&
                        tally->observed[OBSERVED_UNBOUNDED_FORMULA] < tally->inputs;
    return failed                               ? STATUS_FAIL
           : tally->chunks < result->own_chunks ? STATUS_NOT_RUN
           : tally->inputs == 0                 ? STATUS_SKIP
           : judged                             ? STATUS_PASS
                                                : STATUS_MEASURED;
}

void case_result_settle(CaseResult *result) {
    result->status = status_of(result);
    if (result->halt == HALT_NONE) {
        const char *why_none = result->coverage == COVERED_HUNTED
                                   ? "the hunt judged no input of these cases"
                                   : "the spec defines no result for these inputs";
        result->reason = result->status == STATUS_SKIP ? why_none : "";
    }
    // Most cases are exact, and their plots would fill the reports.
    if (case_is_complete(result) && result->tally.plot && plot_is_flat(result->tally.plot)) {
        g_clear_pointer(&result->tally.plot, plot_free);
    }
    result->faults = result->faults ? result->faults : faults_of(result->tally.cells);
}

void match_events_to_halts(RunResults *results) {
    g_autoptr(GHashTable) cases = cases_by_name(results->cases);
    for (uint32_t i = 0; i < results->run.events->len; i++) {
        Event *event = results->run.events->pdata[i];
        const CaseResult *result = g_hash_table_lookup(cases, event->traced_to);
        event->is_halt_of_case =
            result && is_drivers_halt(result->halt) && result->halt == halt_of_event(event->kind);
    }
}

ExitCode results_exit_code(const RunResults *results) {
    const RunRecord *run = &results->run;
    bool failed = events_fail_the_run(run->events);
    bool judged = run->shard_count > 0; // A shard's part may be empty.
    FOR_EACH_CASE (result, results->cases) {
        failed = failed || case_counts_as(result) == COUNTS_AS_FAILED;
        judged = judged || case_counts_as(result) == COUNTS_AS_PASSED;
    }
    return run->harness_error                                         ? EXIT_NO_VERDICT
           : failed                                                   ? EXIT_DRIVER_FAILED
           : judged && run->complete && texts_count(run->errors) == 0 ? EXIT_AS_EXPECTED
                                                                      : EXIT_NO_VERDICT;
}
