#include "common/report/summary.h"

#include <inttypes.h>

#include "common/explain/finding_text.h"
#include "common/report/acceptance.h"
#include "common/report/changes.h"
#include "common/report/entries.h"
#include "common/report/fault_list.h"
#include "common/report/table_lines.h"
#include "common/report/wrapping.h"
#include "common/support/console.h"

// Longer tables and lists are left to --verbose and the HTML.
enum { MOST_LINES = 30, MOST_NAMED = 2, MOST_ENTRIES = 4 };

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

static void print_line(const TableLine *line, int name_width) {
    const char *const *parts = line->first->parts;
    const char *type = g_str_equal(parts[CASE_MODE], "strict")
                           ? parts[CASE_TYPE]
                           : kept_format("%s %s", parts[CASE_TYPE], parts[CASE_MODE]);
    g_autofree char *inputs = short_count((double)line->inputs);
    const char *aimed = line->first->real && line->inputs
                            ? kept_format("%.0f%%", 100.0 * (double)line->nontrivial / (double)line->inputs)
                            : "";
    const Finding *worst = line->worst ? &line->worst->tally.worst : NULL;
    const char *input = worst && worst->error > 0 ? worst_input_text(line->worst) : NULL;
    say(stdout, PLAIN, "%-*s %-13s ", name_width, parts[CASE_FUNCTION], type);
    say(stdout, tone_of_status(line->status), "%-11s", status_names[line->status]);
    say(stdout, PLAIN, " %5u %7s %6s %9s  %-*s%s%s\n", line->cases->len, inputs, aimed,
        worst ? kept_format("%.4g", worst->error) : "", input ? 19 : 0, line->first->budget,
        input ? "  " : "", input ? input : "");
}

static void print_table(const GPtrArray *lines, bool verbose) {
    uint32_t tested = 0;
    int name_width = (int)strlen("function");
    for (uint32_t i = 0; i < lines->len; i++) {
        const TableLine *line = lines->pdata[i];
        name_width = MAX(name_width, (int)strlen(line->first->parts[CASE_FUNCTION]));
        tested += line->status != STATUS_SKIP;
    }
    if (tested == 0 || (tested > MOST_LINES && !verbose)) {
        return;
    }
    say(stdout, STRONG, "\n%-*s %-13s %-11s %5s %7s %6s %9s  %-21s%s\n", name_width, "function", "type",
        "status", "cases", "inputs", "aimed", "max ulp", "budget", "at");
    for (uint32_t i = 0; i < lines->len; i++) {
        const TableLine *line = lines->pdata[i];
        if (line->status != STATUS_SKIP) {
            print_line(line, name_width);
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

static void print_observations(const GPtrArray *lines, bool verbose) {
    for (size_t kind = 0; kind < OBSERVATION_COUNT; kind++) {
        g_autoptr(GPtrArray) places = NULL;
        for (uint32_t i = 0; i < lines->len; i++) {
            const TableLine *line = lines->pdata[i];
            uint64_t count = 0;
            FOR_EACH_CASE (result, line->cases) {
                count += result->tally.observed[kind];
            }
            if (count) {
                texts_add(&places, "%s.%s (%" PRIu64 ")", line->first->parts[CASE_FUNCTION],
                          line->first->parts[CASE_TYPE], count);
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

// Known faults are named, and never described.
static void print_known(const GArray *used, const size_t statuses[STATUS_COUNT], bool verbose) {
    if (statuses[STATUS_XFAIL] + statuses[STATUS_FLAKE]) {
        say(stdout, PLAIN, "Failed as the expectations list, and counted as passed: %zu xfail, %zu flake\n",
            statuses[STATUS_XFAIL], statuses[STATUS_FLAKE]);
    }
    const uint32_t named = verbose || used->len <= MOST_ENTRIES ? used->len : MOST_ENTRIES - 1;
    for (uint32_t i = 0; i < named; i++) {
        const UsedEntry *use = &g_array_index(used, UsedEntry, i);
        g_autofree char *title = entry_title(use->entry);
        g_autofree char *where = entry_use_text(use);
        say(stdout, PLAIN, "Known: %s (%s)\n", title, where);
    }
    if (named < used->len) {
        say(stdout, PLAIN, "Known: %u more entries, which --verbose and --html name\n", used->len - named);
    }
}

static const char *tested_thing(const RunRecord *run) {
    FOR_EACH_TEXT (option, run->replay_options) {
        if (g_str_has_prefix(option, "--impl=")) {
            return "--impl file, as this driver builds it,";
        }
    }
    return "driver";
}

static const char *why_no_verdict(const RunRecord *run) {
    if (!run->complete) {
        return "the run is unfinished";
    }
    return texts_count(run->errors) ? "see the error above" : "nothing was judged";
}

static void print_verdict(const RunResults *results, bool only_by_passing) {
    const RunRecord *run = &results->run;
    const ExitCode code = results_exit_code(results);
    if (code == EXIT_DRIVER_FAILED && only_by_passing && !events_fail_the_run(run->events)) {
        say(stdout, BAD, "The expectations are out of date:");
        say(stdout, PLAIN, " they list failures that this run did not have.\n");
    } else if (code == EXIT_DRIVER_FAILED) {
        say(stdout, BAD, "The %s failed.", tested_thing(run));
        // run_all.sh --install sets it.
        if (g_getenv("ULPGATE_JUST_INSTALLED")) {
            say(stdout, PLAIN, " ulpgate itself is installed and working: these faults are not its own.");
        }
        say(stdout, PLAIN, "\n");
    } else if (code == EXIT_NO_VERDICT) {
        say(stdout, DOUBTFUL, "No verdict:");
        say(stdout, PLAIN, " %s.\n", why_no_verdict(run));
    }
}

// An update never loosens an entry's max-ulp, so it cannot accept a case that only exceeds that.
static bool has_acceptable_failure(const GPtrArray *cases) {
    FOR_EACH_CASE (result, cases) {
        const bool is_over_limit = result->change == CHANGE_OVER_MAX_ULP && differs_only_from_record(result);
        if (case_counts_as(result) == COUNTS_AS_FAILED && !is_over_limit) {
            return true;
        }
    }
    return false;
}

void print_summary(const RunResults *results, const Invocation *invocation) {
    const RunRecord *run = &results->run;
    const bool verbose = invocation->verbose;
    size_t counted[COUNTED_KINDS] = {0}, statuses[STATUS_COUNT] = {0};
    FOR_EACH_CASE (result, results->cases) {
        counted[case_counts_as(result)]++;
        statuses[result->status]++;
    }
    g_autoptr(GPtrArray) lines = table_lines(results);
    g_autoptr(GPtrArray) faults = unexpected_function_faults(results);
    g_autoptr(GPtrArray) causes = causes_of(faults);
    g_autoptr(GPtrArray) departures = departures_of(results);
    g_autoptr(GPtrArray) events = failing_event_sentences(run->events);
    g_autoptr(GArray) used = used_entries(results);
    // A known fault's error and input would stand in the table as if they made the run red.
    if (verbose || counted[COUNTS_AS_FAILED] == 0 || used->len == 0) {
        print_table(lines, verbose);
    }
    print_calls(results->cases);
    print_fault_details(run, causes, invocation);
    print_changes(&results->baseline);
    say(stdout, PLAIN, "\n");
    print_messages(results->baseline.notes, DOUBTFUL, "Note:");
    print_known(used, statuses, verbose);
    print_observations(lines, verbose);
    print_reasons(results->cases, COUNTS_AS_SKIPPED, "Skipped", verbose);
    print_reasons(results->cases, COUNTS_AS_UNFINISHED, "Did not finish", verbose);
    print_messages(run->notices, DOUBTFUL, "Note:");
    print_messages(events, BAD, "FAIL:");
    print_messages(run->errors, BAD, "Error:");
    print_verdict(results, counted[COUNTS_AS_FAILED] == statuses[STATUS_XPASS]);
    print_failures(run, causes, departures, invocation);
    g_autofree char *acceptance = acceptance_text(run, invocation);
    if (acceptance && (has_acceptable_failure(results->cases) || events)) {
        say(stdout, PLAIN, "%s\n", acceptance);
    }
    say(stdout, PLAIN, "%zu passed, %zu failed, %zu skipped", counted[COUNTS_AS_PASSED],
        counted[COUNTS_AS_FAILED], counted[COUNTS_AS_SKIPPED]);
    if (counted[COUNTS_AS_UNFINISHED]) {
        say(stdout, PLAIN, ", %zu unfinished", counted[COUNTS_AS_UNFINISHED]);
    }
    say(stdout, PLAIN, "\n");
}
