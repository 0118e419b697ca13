#include "common/report/page_coverage.h"

#include <inttypes.h>

#include "common/report/table_lines.h"

// How many of something a case has under one heading.
typedef struct {
    const char *heading;
    const CaseResult *result;
    uint64_t count;
} CaseCount;

// Such as "pow   float (12) double (6)": a line for each function, with a sum for each of its types. The
// counts are in the order of the cases. Returns the sum of all.
static uint64_t append_sums(GString *text, const GArray *counts) {
    uint64_t total = 0, sum = 0;
    bool starts_line = true;
    for (uint32_t i = 0; i < counts->len; i++) {
        const CaseCount *own = &g_array_index(counts, CaseCount, i);
        const bool is_last = i + 1 == counts->len;
        const char *function = own->result->parts[CASE_FUNCTION];
        total += own->count;
        sum += own->count;
        if (!is_last && same_function_and_type(own->result, own[1].result)) {
            continue;
        }
        if (starts_line) {
            g_string_append_printf(text, "%-22s", function);
        }
        starts_line = is_last || !g_str_equal(own[1].result->parts[CASE_FUNCTION], function);
        g_string_append_printf(text, " %s (%" PRIu64 ")%s", own->result->parts[CASE_TYPE], sum,
                               starts_line ? "\n" : "");
        sum = 0;
    }
    return total;
}

static void write_heading(Markup *markup, const GArray *all, const char *heading, const char *unit) {
    g_autoptr(GArray) counts = g_array_new(FALSE, FALSE, sizeof(CaseCount));
    for (uint32_t i = 0; i < all->len; i++) {
        if (g_str_equal(g_array_index(all, CaseCount, i).heading, heading)) {
            g_array_append_val(counts, g_array_index(all, CaseCount, i));
        }
    }
    g_autoptr(GString) sums = g_string_new(NULL);
    const uint64_t total = append_sums(sums, counts);
    markup_open(markup, "details", "failure");
    markup_open(markup, "summary", NULL);
    markup_element(markup, "b", NULL, "%" PRIu64 " %s%s", total, unit, total == 1 ? "" : "s");
    markup_text(markup, " %s", heading);
    markup_close(markup);
    markup_element(markup, "pre", NULL, "%s", sums->str);
    markup_close(markup);
}

static void write_headings(Markup *markup, const GArray *all, const char *unit) {
    g_autoptr(GHashTable) written = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0; i < all->len; i++) {
        const char *heading = g_array_index(all, CaseCount, i).heading;
        if (g_hash_table_add(written, (char *)heading)) {
            write_heading(markup, all, heading, unit);
        }
    }
}

static const char *coverage_heading(const CaseResult *result) {
    if (result->status == STATUS_SKIP || result->status == STATUS_NOT_RUN) {
        return kept_format("%s: %s", result->status == STATUS_SKIP ? "skipped" : "not finished",
                           case_reason(result));
    }
    if (!case_is_complete(result)) {
        return "partly run";
    }
    switch (result->coverage) {
    case COVERED_EXHAUSTIVE:
        return "exhaustive: every input was tried";
    case COVERED_LISTED:
        return "listed: only the user's inputs";
    case COVERED_HUNTED:
        return "hunted: a search for the largest error";
    default:
        return "sampled from the seed";
    }
}

void write_coverage_lists(Markup *markup, const GPtrArray *cases) {
    g_autoptr(GArray) covered = g_array_new(FALSE, FALSE, sizeof(CaseCount));
    g_autoptr(GArray) observed = g_array_new(FALSE, FALSE, sizeof(CaseCount));
    FOR_EACH_CASE (result, cases) {
        g_array_append_vals(covered, &(CaseCount){coverage_heading(result), result, 1}, 1);
        for (size_t kind = 0; kind < OBSERVATION_COUNT; kind++) {
            const CaseCount counted = {observation_terms[kind].meaning, result, result->tally.observed[kind]};
            g_array_append_vals(observed, &counted, counted.count > 0);
        }
    }
    write_headings(markup, covered, "case");
    if (observed->len > 0) {
        markup_element(markup, "h3", NULL, "Observed, and permitted by the specification");
        write_headings(markup, observed, "result");
    }
}
