#include "common/report/page_coverage.h"

#include <inttypes.h>

#include "common/report/table_lines.h"

// How many of something a case has under one heading.
typedef struct {
    const char *heading;
    const CaseResult *result;
    uint64_t count;
} CoverageLine;

// A line for each function, with a sum for each of its types. Returns the sum of all.
static uint64_t list_under(const GArray *entries, const char *heading, GString *names) {
    const CaseResult *last = NULL;
    uint64_t total = 0, sum = 0;
    for (uint32_t i = 0; i <= entries->len; i++) {
        const CoverageLine *entry = i < entries->len ? &g_array_index(entries, CoverageLine, i) : NULL;
        if (entry && entry->heading != heading) {
            continue;
        }
        const bool new_function =
            !last || !entry || entry->result->parts[CASE_FUNCTION] != last->parts[CASE_FUNCTION];
        if (last && (new_function || entry->result->parts[CASE_TYPE] != last->parts[CASE_TYPE])) {
            g_string_append_printf(names, " %s (%" PRIu64 ")%s", last->parts[CASE_TYPE], sum,
                                   new_function ? "\n" : "");
            sum = 0;
        }
        if (entry) {
            g_string_append_printf(names, new_function ? "%-22s" : "%.0s",
                                   entry->result->parts[CASE_FUNCTION]);
            last = entry->result;
            sum += entry->count;
            total += entry->count;
        }
    }
    return total;
}

static void write_groups(Markup *markup, const GArray *entries, const char *unit) {
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < entries->len; i++) {
        const char *heading = g_array_index(entries, CoverageLine, i).heading;
        if (g_hash_table_add(written, (char *)heading)) {
            g_autoptr(GString) names = g_string_new(NULL);
            const uint64_t total = list_under(entries, heading, names);
            markup_open(markup, "details", "failure");
            markup_open(markup, "summary", NULL);
            markup_element(markup, "b", NULL, "%" PRIu64 " %s%s", total, unit, total == 1 ? "" : "s");
            markup_text(markup, " %s", heading);
            markup_close(markup);
            markup_element(markup, "pre", NULL, "%s", names->str);
            markup_close(markup);
        }
    }
}

static const char *coverage_heading(const CaseResult *result) {
    if (result->status == STATUS_SKIP || result->status == STATUS_NOT_RUN) {
        return kept_format("%s: %s", result->status == STATUS_SKIP ? "skipped" : "not finished",
                           case_reason(result));
    }
    return case_is_exhaustive(result)           ? "exhaustive: every input was tried"
           : !case_is_complete(result)          ? "partly run"
           : result->coverage == COVERED_LISTED ? "listed: only the user's inputs"
           : result->coverage == COVERED_HUNTED ? "hunted: a search for the largest error"
                                                : "sampled from the seed";
}

void write_coverage_lists(Markup *markup, const GPtrArray *cases) {
    g_autoptr(GArray) covered = g_array_new(FALSE, FALSE, sizeof(CoverageLine));
    g_autoptr(GArray) observed = g_array_new(FALSE, FALSE, sizeof(CoverageLine));
    FOR_EACH_CASE (result, cases) {
        g_array_append_vals(covered, &(CoverageLine){coverage_heading(result), result, 1}, 1);
        for (size_t kind = 0; kind < OBSERVATION_COUNT; kind++) {
            const CoverageLine entry = {observation_terms[kind].meaning, result,
                                        result->tally.observed[kind]};
            g_array_append_vals(observed, &entry, entry.count > 0);
        }
    }
    write_groups(markup, covered, "case");
    if (observed->len > 0) {
        markup_element(markup, "h3", NULL, "Observed, and permitted by the specification");
        write_groups(markup, observed, "result");
    }
}
