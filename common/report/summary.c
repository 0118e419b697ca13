#include "common/report/summary.h"

#include <inttypes.h>

#include "common/report/changes.h"
#include "common/report/console.h"
#include "common/report/digest.h"
#include "common/report/verdict.h"
#include "reference/rules.h"

static void print_messages(const json_t *owner, const char *key, Tone tone, const char *label) {
    const json_t *messages = json_object_get(owner, key);
    for (size_t i = 0; i < json_array_size(messages); i++) {
        say(stdout, tone, "%s", label);
        say(stdout, PLAIN, " %s\n", text_at(messages, i));
    }
}

void print_heading(const json_t *report) {
    const json_t *run = json_object_get(report, "run");
    const json_t *device = json_object_get(report, "device");
    say(stdout, PLAIN, "ulpgate %s: level %s, seed %" PRIu64 ", screen %s\n", text_of(run, "version"),
        text_of(run, "level"), count_of(run, "seed"), text_of(run, "screen"));
    say(stdout, PLAIN, "Device %s: %s (%s, driver %s)\n", text_of(device, "selector"),
        text_of(device, "name"), text_of(device, "platform"), text_of(device, "driver_version"));
    const json_t *shard = json_object_get(run, "shard");
    if (shard) {
        say(stdout, PLAIN, "Part %" PRIu64 " of %" PRIu64 ", on %s\n", count_of(shard, "index"),
            count_of(shard, "count"), text_of(json_object_get(run, "host"), "name"));
    } else if (json_array_size(json_object_get(run, "parts")) > 1) {
        say(stdout, PLAIN, "Merged from %zu parts\n", json_array_size(json_object_get(run, "parts")));
    }
    // What is known already to deny the run a pass should not wait hours for the summary.
    if (json_array_size(json_object_get(report, "cases")) == 0) {
        print_messages(run, "incidents", BAD, "FAIL:");
        print_messages(run, "errors", BAD, "Error:");
    }
    (void)fflush(stdout);
}

static void print_indented(const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line && **line; line++) {
        say(stdout, PLAIN, "  %s\n", *line);
    }
}

static void print_row(const DigestRow *row, int name_width) {
    const json_t *first = row->cases->pdata[0];
    g_autofree char *type =
        g_str_equal(row->mode, "strict") ? g_strdup(row->type) : g_strjoin(" ", row->type, row->mode, NULL);
    g_autofree char *inputs = short_count((double)row->inputs);
    g_autofree char *share =
        flag_of(first, "real") && row->inputs
            ? g_strdup_printf("%.0f%%", 100.0 * (double)row->nontrivial / (double)row->inputs)
            : g_strdup("");
    g_autofree char *error =
        row->worst ? g_strdup_printf("%.4g", number_of(row->worst, "max_ulp")) : g_strdup("");
    const bool has_error = number_of(row->worst, "max_ulp") > 0;
    say(stdout, PLAIN, "%-*s %-13s ", name_width, row->function, type);
    say(stdout, tone_of_status(row->status), "%-11s", row->status);
    say(stdout, PLAIN, " %5u %7s %6s %9s  %-*s%s%s\n", row->cases->len, inputs, share, error,
        has_error ? 19 : 0, text_of(first, "budget"), has_error ? "  " : "",
        has_error ? text_of(json_object_get(row->worst, "worst"), "input") : "");
}

static void print_table(const json_t *report) {
    g_autoptr(GPtrArray) rows = digest_rows(report);
    int name_width = (int)strlen("function");
    for (uint32_t i = 0; i < rows->len; i++) {
        name_width = MAX(name_width, (int)strlen(((DigestRow *)rows->pdata[i])->function));
    }
    bool headed = false;
    for (uint32_t i = 0; i < rows->len; i++) {
        const DigestRow *row = rows->pdata[i];
        if (!g_str_equal(row->status, "skip") && !headed) {
            say(stdout, STRONG, "\n%-*s %-13s %-11s %5s %7s %6s %9s  %-21s%s\n", name_width, "function",
                "type", "status", "cases", "inputs", "aimed", "max ulp", "budget", "at");
            headed = true;
        }
        if (!g_str_equal(row->status, "skip")) {
            print_row(row, name_width);
        }
    }
}

// The calls of --at, once for each run of cases with the same result.
static void print_calls(const json_t *cases) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *item = json_array_get(cases, i);
        const json_t *next = json_array_get(cases, i + 1);
        if (!json_object_get(item, "call") || case_counts_as(item) == COUNTS_AS_FAILED) {
            continue;
        }
        const char *id = text_of(item, "id");
        const size_t stem = strlen(id) - strlen(strrchr(id, '.') ? strrchr(id, '.') : "");
        g_string_append_printf(names, names->len ? " %s" : "%s", names->len ? id + stem + 1 : id);
        if (!json_equal(json_object_get(item, "call"), json_object_get(next, "call")) ||
            strncmp(id, text_of(next, "id"), stem + 1) != 0) {
            g_autofree char *text = finding_text(item, json_object_get(item, "call"));
            say(stdout, tone_of_status(text_of(item, "status")), "\n%s", text_of(item, "status"));
            say(stdout, STRONG, " %s\n", names->str);
            print_indented(text);
            g_string_truncate(names, 0);
        }
    }
}

static void print_failures(const json_t *report, const char *program) {
    g_autoptr(GPtrArray) failures = digest_failures(report);
    for (uint32_t i = 0; i < failures->len; i++) {
        const DigestFailure *failure = failures->pdata[i];
        g_autofree char *label =
            g_ascii_strup(failure->finding ? "fail" : text_of(failure->item, "status"), -1);
        g_autofree char *text = failure_text(failure->item, failure->finding, program);
        g_autofree char *extent = cases_extent_text(failure->cases);
        say(stdout, BAD, "\n%s %s", label, text_of(failure->item, "id"));
        if (failure->finding) {
            say(stdout, PLAIN, ": %" PRIu64 " of %" PRIu64 " results", count_of(failure->finding, "count"),
                count_of(failure->item, "inputs"));
        }
        say(stdout, PLAIN, "\n");
        print_indented(text);
        if (failure->cases->len > 1) {
            say(stdout, PLAIN, "  in all     %u cases fail this way: %s\n", failure->cases->len, extent);
        }
    }
}

static void print_observations(const json_t *report) {
    g_autoptr(GPtrArray) rows = digest_rows(report);
    for (size_t kind = 0; kind < OBSERVATION_COUNT; kind++) {
        g_autoptr(GString) where = g_string_new(NULL);
        for (uint32_t i = 0; i < rows->len; i++) {
            const DigestRow *row = rows->pdata[i];
            uint64_t count = 0;
            for (uint32_t k = 0; k < row->cases->len; k++) {
                count += count_of(json_object_get(row->cases->pdata[k], "observations"),
                                  observation_terms[kind].name);
            }
            if (count) {
                g_string_append_printf(where, "%s%s.%s (%" PRIu64 ")", where->len ? ", " : "", row->function,
                                       row->type, count);
            }
        }
        if (where->len) {
            say(stdout, PLAIN, "Observed, not failed: %s: %s\n", observation_terms[kind].meaning, where->str);
        }
    }
}

static void print_skips(const json_t *cases) {
    g_autoptr(json_t) by_reason = json_object();
    size_t i = 0;
    const json_t *item = NULL;
    json_array_foreach (cases, i, item) {
        if (case_counts_as(item) == COUNTS_AS_SKIPPED) {
            const char *reason = *text_of(item, "reason") ? text_of(item, "reason") : "the run ended first";
            set_count(by_reason, reason, count_of(by_reason, reason) + 1);
        }
    }
    const char *reason = NULL;
    json_object_foreach (by_reason, reason, item) {
        say(stdout, PLAIN, "Skipped %" PRIu64 " case%s: %s\n", count_of(by_reason, reason),
            count_of(by_reason, reason) == 1 ? "" : "s", reason);
    }
}

static void print_expected(const json_t *cases) {
    size_t listed[2] = {0};
    for (size_t i = 0; i < json_array_size(cases); i++) {
        listed[0] += text_is(json_array_get(cases, i), "status", "xfail");
        listed[1] += text_is(json_array_get(cases, i), "status", "flake");
    }
    if (listed[0] + listed[1]) {
        say(stdout, PLAIN, "Failed as the expectations list, and counted as passed: %zu xfail, %zu flake\n",
            listed[0], listed[1]);
    }
}

static bool fails_only_by_passing(const json_t *report) {
    bool only = json_array_size(json_object_get(json_object_get(report, "run"), "incidents")) == 0;
    size_t i = 0;
    const json_t *item = NULL;
    json_array_foreach (json_object_get(report, "cases"), i, item) {
        only = only && (case_counts_as(item) != COUNTS_AS_FAILED || text_is(item, "status", "xpass"));
    }
    return only;
}

static void print_verdict(const json_t *report) {
    const json_t *run = json_object_get(report, "run");
    const char *subject = "driver";
    size_t i = 0;
    const json_t *option = NULL;
    json_array_foreach (json_object_get(run, "replay_options"), i, option) {
        subject = json_is_string(option) && g_str_has_prefix(json_string_value(option), "--impl=")
                      ? "--impl file, as this driver builds it,"
                      : subject;
    }
    if (text_is(run, "verdict", "fail") && fails_only_by_passing(report)) {
        say(stdout, BAD, "The expectations are out of date:");
        say(stdout, PLAIN, " the cases above now pass. --write-expect records that.\n");
    } else if (text_is(run, "verdict", "fail")) {
        say(stdout, BAD, "The %s failed.", subject);
        say(stdout, PLAIN, " ulpgate itself is installed and working: the faults above are not its own.\n");
    } else if (text_is(run, "verdict", "none")) {
        say(stdout, DOUBTFUL, "No verdict:");
        say(stdout, PLAIN, " %s.\n",
            !flag_of(run, "complete")                         ? "the run is unfinished"
            : json_array_size(json_object_get(run, "errors")) ? "see the error above"
                                                              : "nothing was judged");
    }
}

void print_summary(const json_t *report, const char *program) {
    const json_t *run = json_object_get(report, "run");
    const json_t *cases = json_object_get(report, "cases");
    print_table(report);
    print_calls(cases);
    print_failures(report, program);
    print_changes(json_object_get(report, "baseline"));
    say(stdout, PLAIN, "\n");
    print_messages(json_object_get(report, "baseline"), "notes", DOUBTFUL, "Note:");
    print_expected(cases);
    print_observations(report);
    print_skips(cases);
    print_messages(run, "notices", DOUBTFUL, "Note:");
    print_messages(run, "incidents", BAD, "FAIL:");
    print_messages(run, "errors", BAD, "Error:");
    print_verdict(report);
    size_t counted[3] = {0};
    for (size_t i = 0; i < json_array_size(cases); i++) {
        counted[case_counts_as(json_array_get(cases, i))]++;
    }
    say(stdout, PLAIN, "%zu passed, %zu failed, %zu skipped\n", counted[COUNTS_AS_PASSED],
        counted[COUNTS_AS_FAILED], counted[COUNTS_AS_SKIPPED]);
}
