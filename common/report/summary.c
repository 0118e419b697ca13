#include "common/report/summary.h"

#include <inttypes.h>

#include "common/explain/finding_text.h"
#include "common/report/acceptance.h"
#include "common/report/changes.h"
#include "common/report/digest.h"
#include "common/report/fault_list.h"
#include "common/report/wrapping.h"
#include "common/support/console.h"

// Longer tables and lists are left to --verbose and the HTML.
enum { MOST_ROWS = 30, MOST_NAMED = 2 };

static void print_messages(const Texts *messages, Tone tone, const char *label) {
    FOR_EACH_TEXT (message, messages) {
        say(stdout, tone, "%s", label);
        say(stdout, PLAIN, " %s\n", message);
    }
}

void print_heading(const RunResults *results) {
    const RunRecord *run = &results->run;
    const DeviceRecord *device = &results->device;
    say(stdout, PLAIN, "ulpgate %s: level %s, seed %" PRIu64 ", screen %s\n", run->version,
        level_names[run->level], run->seed, screen_names[run->screen]);
    say(stdout, PLAIN, "Device %s: %s (%s, driver %s)\n", device->selector, device->name, device->platform,
        device->driver_version);
    if (run->route == VIA_SPIRV) {
        say(stdout, PLAIN, "Via SPIR-V, from %s\n", pairs_find(run->identity, "translator"));
    }
    if (run->shard_count) {
        say(stdout, PLAIN, "Part %" PRIu64 " of %" PRIu64 ", on %s\n", run->shard, run->shard_count,
            run->host.name);
    } else if (run->parts->len > 1) {
        say(stdout, PLAIN, "Merged from %u parts\n", run->parts->len);
    }
    // What is known already to deny the run a pass should not wait hours for the summary.
    if (results->cases->len == 0) {
        g_autoptr(GPtrArray) events = failing_event_sentences(run->events);
        print_messages(events, BAD, "FAIL:");
        print_messages(run->errors, BAD, "Error:");
    }
    (void)fflush(stdout);
}

static void print_row(const DigestRow *row, int name_width) {
    const char *const *parts = row->first->parts;
    const char *type = g_str_equal(parts[CASE_MODE], "strict")
                           ? parts[CASE_TYPE]
                           : kept_format("%s %s", parts[CASE_TYPE], parts[CASE_MODE]);
    g_autofree char *inputs = short_count((double)row->inputs);
    const char *share = row->first->real && row->inputs
                            ? kept_format("%.0f%%", 100.0 * (double)row->nontrivial / (double)row->inputs)
                            : "";
    const Finding *worst = row->worst ? &row->worst->tally.worst : NULL;
    const char *input = worst && worst->error > 0 ? worst_input_text(row->worst) : NULL;
    say(stdout, PLAIN, "%-*s %-13s ", name_width, parts[CASE_FUNCTION], type);
    say(stdout, tone_of_status(row->status), "%-11s", status_names[row->status]);
    say(stdout, PLAIN, " %5u %7s %6s %9s  %-*s%s%s\n", row->cases->len, inputs, share,
        worst ? kept_format("%.4g", worst->error) : "", input ? 19 : 0, row->first->budget, input ? "  " : "",
        input ? input : "");
}

static void print_table(const GPtrArray *rows, bool verbose) {
    uint32_t tested = 0;
    int name_width = (int)strlen("function");
    for (uint32_t i = 0; i < rows->len; i++) {
        name_width = MAX(name_width, (int)strlen(((DigestRow *)rows->pdata[i])->first->parts[CASE_FUNCTION]));
        tested += ((DigestRow *)rows->pdata[i])->status != STATUS_SKIP;
    }
    bool headed = false;
    for (uint32_t i = 0; i < rows->len && (verbose || tested <= MOST_ROWS); i++) {
        const DigestRow *row = rows->pdata[i];
        if (row->status != STATUS_SKIP && !headed) {
            say(stdout, STRONG, "\n%-*s %-13s %-11s %5s %7s %6s %9s  %-21s%s\n", name_width, "function",
                "type", "status", "cases", "inputs", "aimed", "max ulp", "budget", "at");
            headed = true;
        }
        if (row->status != STATUS_SKIP) {
            print_row(row, name_width);
        }
    }
}

// NULL if it has none to show. Free it.
static char *call_text(const CaseResult *result) {
    return result && result->tally.only.present && case_counts_as(result) != COUNTS_AS_FAILED
               ? finding_text(result, &result->tally.only)
               : NULL;
}

// The calls of --at, once for each run of widths with the same result.
static void print_calls(const GPtrArray *cases) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (uint32_t i = 0; i < cases->len; i++) {
        const CaseResult *result = cases->pdata[i], *next = i + 1 < cases->len ? cases->pdata[i + 1] : NULL;
        g_autofree char *text = call_text(result);
        g_autofree char *next_text = call_text(next);
        if (!text) {
            continue;
        }
        g_string_append_printf(names, names->len ? " %s" : "%s",
                               names->len ? result->parts[CASE_WIDTH] : result->id);
        if (!next || g_strcmp0(text, next_text) != 0 ||
            memcmp(result->parts, next->parts, CASE_WIDTH * sizeof(char *)) != 0) {
            say(stdout, tone_of_status(result->status), "\n%s", status_names[result->status]);
            say(stdout, STRONG, " %s\n", names->str);
            print_indented(text);
            g_string_truncate(names, 0);
        }
    }
}

static void print_observations(const GPtrArray *rows, bool verbose) {
    for (size_t kind = 0; kind < OBSERVATION_COUNT; kind++) {
        g_autoptr(GPtrArray) places = NULL;
        for (uint32_t i = 0; i < rows->len; i++) {
            const DigestRow *row = rows->pdata[i];
            uint64_t count = 0;
            FOR_EACH_CASE (result, row->cases) {
                count += result->tally.observed[kind];
            }
            if (count) {
                texts_add(&places, "%s.%s (%" PRIu64 ")", row->first->parts[CASE_FUNCTION],
                          row->first->parts[CASE_TYPE], count);
            }
        }
        if (!places) {
            continue;
        }
        g_autofree char *where = verbose || places->len <= MOST_NAMED
                                     ? texts_joined(places, ", ")
                                     : g_strdup_printf("%u functions and types", places->len);
        g_autofree char *heading =
            g_strconcat("Observed, not failed: ", observation_terms[kind].meaning, NULL);
        g_autofree char *account = account_after(heading, where, NULL);
        say(stdout, PLAIN, "%s%s", heading, account);
    }
}

// Why cases were skipped, or did not finish.
static void print_reasons(const GPtrArray *cases, Counted kind, const char *label, bool verbose) {
    g_autoptr(GPtrArray) reasons = NULL;
    size_t total = 0;
    FOR_EACH_CASE (result, cases) {
        if (case_counts_as(result) == kind) {
            texts_add_once(&reasons, "%s", case_reason(result));
            total++;
        }
    }
    if (!verbose && texts_count(reasons) > MOST_NAMED + 1) {
        say(stdout, PLAIN, "%s %zu cases for %u reasons, such as: %s\n", label, total, reasons->len,
            texts_at(reasons, 0));
        return;
    }
    FOR_EACH_TEXT (reason, reasons) {
        size_t count = 0;
        FOR_EACH_CASE (result, cases) {
            count += case_counts_as(result) == kind && g_str_equal(case_reason(result), reason);
        }
        say(stdout, PLAIN, "%s %zu case%s: %s\n", label, count, count == 1 ? "" : "s", reason);
    }
}

static void print_verdict(const RunResults *results, bool only_by_passing) {
    const RunRecord *run = &results->run;
    const char *subject = "driver";
    FOR_EACH_TEXT (option, run->replay_options) {
        subject = g_str_has_prefix(option, "--impl=") ? "--impl file, as this driver builds it," : subject;
    }
    const ExitCode code = results_exit_code(results);
    if (code == EXIT_DRIVER_FAILED && only_by_passing && !events_fail_the_run(run->events)) {
        say(stdout, BAD, "The expectations are out of date:");
        say(stdout, PLAIN, " these faults are gone.\n");
    } else if (code == EXIT_DRIVER_FAILED) {
        say(stdout, BAD, "The %s failed.", subject);
        // run_all.sh --install sets it.
        say(stdout, PLAIN, "%s\n",
            g_getenv("ULPGATE_JUST_INSTALLED")
                ? " ulpgate itself is installed and working: these faults are not its own."
                : "");
    } else if (code == EXIT_NO_VERDICT) {
        say(stdout, DOUBTFUL, "No verdict:");
        say(stdout, PLAIN, " %s.\n",
            !run->complete             ? "the run is unfinished"
            : texts_count(run->errors) ? "see the error above"
                                       : "nothing was judged");
    }
}

void print_summary(const RunResults *results, const Invocation *invocation) {
    const bool verbose = invocation->verbose;
    size_t counted[COUNTED_KINDS] = {0}, statuses[STATUS_COUNT] = {0};
    FOR_EACH_CASE (result, results->cases) {
        counted[case_counts_as(result)]++;
        statuses[result->status]++;
    }
    g_autoptr(GPtrArray) rows = digest_rows(results);
    g_autoptr(GPtrArray) faults = unexpected_function_faults(results);
    g_autoptr(GPtrArray) causes = causes_of(faults);
    print_table(rows, verbose);
    print_calls(results->cases);
    print_fault_details(&results->run, causes, invocation);
    print_changes(&results->baseline);
    say(stdout, PLAIN, "\n");
    print_messages(results->baseline.notes, DOUBTFUL, "Note:");
    if (statuses[STATUS_XFAIL] + statuses[STATUS_FLAKE]) {
        say(stdout, PLAIN, "Failed as the expectations list, and counted as passed: %zu xfail, %zu flake\n",
            statuses[STATUS_XFAIL], statuses[STATUS_FLAKE]);
    }
    print_observations(rows, verbose);
    print_reasons(results->cases, COUNTS_AS_SKIPPED, "Skipped", verbose);
    print_reasons(results->cases, COUNTS_AS_UNFINISHED, "Did not finish", verbose);
    print_messages(results->run.notices, DOUBTFUL, "Note:");
    g_autoptr(GPtrArray) events = failing_event_sentences(results->run.events);
    print_messages(events, BAD, "FAIL:");
    print_messages(results->run.errors, BAD, "Error:");
    print_verdict(results, counted[COUNTS_AS_FAILED] == statuses[STATUS_XPASS]);
    print_causes(&results->run, causes, invocation);
    g_autofree char *acceptance = acceptance_text(&results->run, invocation);
    if (acceptance && counted[COUNTS_AS_FAILED] > 0) {
        say(stdout, PLAIN, "%s\n", acceptance);
    }
    say(stdout, PLAIN, "%zu passed, %zu failed, %zu skipped", counted[COUNTS_AS_PASSED],
        counted[COUNTS_AS_FAILED], counted[COUNTS_AS_SKIPPED]);
    say(stdout, PLAIN, counted[COUNTS_AS_UNFINISHED] ? ", %zu unfinished\n" : "\n",
        counted[COUNTS_AS_UNFINISHED]);
}
