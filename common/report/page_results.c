#include "common/report/page_results.h"

#include <inttypes.h>

#include "common/explain/finding_text.h"
#include "common/report/page_errors.h"
#include "common/support/console.h"
#include "reference/types.h"

static const char *tone_class(Status status) {
    static const char *const classes[] = {
        [PLAIN] = "plain", [GOOD] = "good", [BAD] = "bad", [DOUBTFUL] = "doubtful", [STRONG] = "plain"};
    return classes[tone_of_status(status)];
}

void write_status(Markup *markup, Status status) {
    g_autofree char *words = g_strdelimit(g_strdup(status_names[status]), "_", ' ');
    markup_open(markup, "span", NULL);
    markup_attribute(markup, "class", "status %s", tone_class(status));
    markup_text(markup, "%s", words);
    markup_close(markup);
}

static const DigestRow *row_at(const GPtrArray *rows, uint32_t i) {
    return rows->pdata[i];
}

static uint32_t end_of_function(const GPtrArray *rows, uint32_t first) {
    uint32_t end = first;
    while (end < rows->len && row_at(rows, end)->first->parts[CASE_FUNCTION] ==
                                  row_at(rows, first)->first->parts[CASE_FUNCTION]) {
        end++;
    }
    return end;
}

static bool is_skipped(const DigestRow *row) {
    return row->status == STATUS_SKIP;
}

// Those of the types that were run in these rows.
static uint32_t types_run(const GPtrArray *rows, uint32_t first, uint32_t end, uint32_t types) {
    uint32_t run = 0;
    for (uint32_t i = first; i < end; i++) {
        if (!is_skipped(row_at(rows, i))) {
            run |= ONLY(type_named(row_at(rows, i)->first->parts[CASE_TYPE]));
        }
    }
    return run & types;
}

static uint32_t exhaustive_cases(const DigestRow *row) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < row->cases->len; i++) {
        count += case_is_exhaustive(row->cases->pdata[i]);
    }
    return count;
}

static void write_budget(Markup *markup, const DigestRow *row) {
    const bool unbounded = g_str_equal(row->first->budget, "none");
    const double error = row->worst->tally.worst.error;
    const double budget = row->first->budget_ulp;
    if (unbounded) {
        markup_element(markup, "small", NULL, "no bound");
    } else {
        markup_element(markup, "small", NULL, "%s%s", budget > 0 ? "of " : "", row->first->budget);
    }
    if (budget > 0) {
        markup_open(markup, "u", NULL);
        markup_attribute(markup, "style", "width:%.0f%%", 100 * MIN(error / budget, 1));
        markup_close(markup);
    }
}

static void write_cell(Markup *markup, const GPtrArray *rows, uint32_t i) {
    const DigestRow *row = row_at(rows, i);
    const bool passed = row->status == STATUS_PASS;
    markup_open(markup, is_skipped(row) ? "span" : "a", NULL);
    markup_attribute(markup, "class", "entry %s", tone_class(row->status));
    if (is_skipped(row)) {
        markup_attribute(markup, "title", "%s", case_reason(row->first));
    } else {
        markup_attribute(markup, "href", "#row%u", i);
    }
    if (row->worst) {
        markup_element(markup, "b", NULL, "%.4g", row->worst->tally.worst.error);
    }
    if (!g_str_equal(row->first->parts[CASE_MODE], "strict")) {
        markup_element(markup, "em", NULL, "%s", row->first->parts[CASE_MODE]);
    }
    if (row->worst) {
        write_budget(markup, row);
    }
    if (!passed || !row->worst) {
        write_status(markup, row->status);
    }
    if (exhaustive_cases(row) > 0) {
        markup_element(markup, "sup", NULL, "★");
    }
    markup_close(markup);
}

static void write_table(Markup *markup, const GPtrArray *rows, uint32_t wanted_types) {
    const uint32_t types = types_run(rows, 0, rows->len, wanted_types);
    if (!types) {
        return;
    }
    markup_open(markup, "table", "results");
    markup_open(markup, "thead", NULL);
    markup_open(markup, "tr", NULL);
    markup_element(markup, "th", NULL, "function");
    for (Type type = 0; type < TYPE_COUNT; type++) {
        if (types & ONLY(type)) {
            markup_element(markup, "th", NULL, "%s", type_name(type));
        }
    }
    markup_close(markup);
    markup_close(markup);
    for (uint32_t first = 0, end = 0; first < rows->len; first = end) {
        end = end_of_function(rows, first);
        if (!types_run(rows, first, end, types)) {
            continue;
        }
        markup_open(markup, "tr", NULL);
        markup_element(markup, "th", NULL, "%s", row_at(rows, first)->first->parts[CASE_FUNCTION]);
        for (Type type = 0; type < TYPE_COUNT; type++) {
            if (types & ONLY(type)) {
                markup_open(markup, "td", NULL);
                for (uint32_t i = first; i < end; i++) {
                    if (g_str_equal(row_at(rows, i)->first->parts[CASE_TYPE], type_name(type))) {
                        write_cell(markup, rows, i);
                    }
                }
                markup_close(markup);
            }
        }
        markup_close(markup);
    }
    markup_close(markup);
}

void write_result_tables(Markup *markup, const GPtrArray *rows) {
    markup_element(
        markup, "p", "note",
        "Each entry is the largest finite error in ulps over all modes, forms and widths, with its "
        "budget; the bar is the fraction of the budget used. An entry with no label passed. ★ marks a "
        "type in which every input was tried.");
    write_table(markup, rows, REAL_TYPES);
    write_table(markup, rows, INTEGER_TYPES);
}

static void write_card(Markup *markup, const GPtrArray *rows, uint32_t i, GHashTable *earlier) {
    const DigestRow *row = row_at(rows, i);
    g_autofree char *inputs = short_count((double)row->inputs);
    g_autofree char *extent = cases_extent_text(row->cases);
    markup_open(markup, "div", "card");
    markup_attribute(markup, "id", "row%u", i);
    markup_open(markup, "h4", NULL);
    markup_text(markup, g_str_equal(row->first->parts[CASE_MODE], "strict") ? "%s.%s%.0s" : "%s.%s.%s",
                row->first->parts[CASE_FUNCTION], row->first->parts[CASE_TYPE], row->first->parts[CASE_MODE]);
    write_status(markup, row->status);
    markup_close(markup);
    if (row->worst) {
        write_row_errors(markup, row, earlier);
    }
    if (row->worst && row->worst->tally.worst.error > 0) {
        markup_open(markup, "p", NULL);
        markup_text(markup, "Worst input, in %s: ", row->worst->id);
        const char *input = worst_input_text(row->worst);
        markup_element(markup, "code", NULL, "%s", input);
        markup_close(markup);
    }
    markup_open(markup, "p", "note");
    markup_text(markup, "Budget: %s. %s results", row->first->budget, inputs);
    if (row->worst && row->inputs > 0) {
        markup_text(markup, ", %.0f%% of them other than 0, ±1, inf and NaN",
                    100.0 * (double)row->nontrivial / (double)row->inputs);
    }
    markup_text(markup, ". Cases: %u passed (%u exhaustive), %u failed, %u skipped%s; %s.",
                row->counted[COUNTS_AS_PASSED], exhaustive_cases(row), row->counted[COUNTS_AS_FAILED],
                row->counted[COUNTS_AS_SKIPPED],
                row->counted[COUNTS_AS_UNFINISHED]
                    ? kept_format(", %u unfinished", row->counted[COUNTS_AS_UNFINISHED])
                    : "",
                extent);
    markup_close(markup);
    markup_close(markup);
}

void write_result_details(Markup *markup, const GPtrArray *rows, const GPtrArray *baseline) {
    enum { MOST_ROWS_SHOWN_OPEN = 12 };
    markup_element(markup, "p", "note",
                   "A plot has a sample of the results, the failures and the worst input, from every mode, "
                   "form and width. An error is positive where the result is above the exact value. An axis "
                   "spans the arguments whose result is wrong or is other than 0, ±1, inf and NaN, and gives "
                   "most room to those near ±1. A function whose results are all exact has no plot.");
    g_autoptr(GHashTable) earlier = baseline ? cases_by_name(baseline) : NULL;
    markup_open(markup, "div", "functions");
    for (uint32_t first = 0, end = 0; first < rows->len; first = end) {
        end = end_of_function(rows, first);
        if (!types_run(rows, first, end, ALL_TYPES)) {
            continue;
        }
        Status status = STATUS_SKIP;
        for (uint32_t i = first; i < end; i++) {
            status = MAX(status, row_at(rows, i)->status);
        }
        markup_open(markup, "details", tone_class(status));
        if (rows->len <= MOST_ROWS_SHOWN_OPEN) {
            markup_attribute(markup, "open", "open");
        }
        markup_element(markup, "summary", NULL, "%s", row_at(rows, first)->first->parts[CASE_FUNCTION]);
        markup_open(markup, "div", "cards");
        for (uint32_t i = first; i < end; i++) {
            if (!is_skipped(row_at(rows, i))) {
                write_card(markup, rows, i, earlier);
            }
        }
        markup_close(markup);
        markup_close(markup);
    }
    markup_close(markup);
}
