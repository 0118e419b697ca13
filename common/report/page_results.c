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

static const TableLine *line_at(const GPtrArray *lines, uint32_t i) {
    return lines->pdata[i];
}

static uint32_t end_of_function(const GPtrArray *lines, uint32_t first) {
    uint32_t end = first;
    while (end < lines->len && line_at(lines, end)->first->parts[CASE_FUNCTION] ==
                                   line_at(lines, first)->first->parts[CASE_FUNCTION]) {
        end++;
    }
    return end;
}

static bool is_skipped(const TableLine *line) {
    return line->status == STATUS_SKIP;
}

// Those of the types that were run in these lines.
static uint32_t types_run(const GPtrArray *lines, uint32_t first, uint32_t end, uint32_t types) {
    uint32_t run = 0;
    for (uint32_t i = first; i < end; i++) {
        if (!is_skipped(line_at(lines, i))) {
            run |= ONLY(type_named(line_at(lines, i)->first->parts[CASE_TYPE]));
        }
    }
    return run & types;
}

static uint32_t exhaustive_cases(const TableLine *line) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < line->cases->len; i++) {
        count += case_is_exhaustive(line->cases->pdata[i]);
    }
    return count;
}

static void write_budget(Markup *markup, const TableLine *line) {
    const bool unbounded = g_str_equal(line->first->budget, "none");
    const double error = line->worst->tally.worst.error;
    const double budget = line->first->budget_ulp;
    if (unbounded) {
        markup_element(markup, "small", NULL, "no bound");
    } else {
        markup_element(markup, "small", NULL, "%s%s", budget > 0 ? "of " : "", line->first->budget);
    }
    if (budget > 0) {
        markup_open(markup, "u", NULL);
        markup_attribute(markup, "style", "width:%.0f%%", 100 * MIN(error / budget, 1));
        markup_close(markup);
    }
}

static void write_cell(Markup *markup, const GPtrArray *lines, uint32_t i) {
    const TableLine *line = line_at(lines, i);
    const bool passed = line->status == STATUS_PASS;
    markup_open(markup, is_skipped(line) ? "span" : "a", NULL);
    markup_attribute(markup, "class", "entry %s", tone_class(line->status));
    if (is_skipped(line)) {
        markup_attribute(markup, "title", "%s", case_reason(line->first));
    } else {
        markup_attribute(markup, "href", "#row%u", i);
    }
    if (line->worst) {
        markup_element(markup, "b", NULL, "%.4g", line->worst->tally.worst.error);
    }
    if (!g_str_equal(line->first->parts[CASE_MODE], "strict")) {
        markup_element(markup, "em", NULL, "%s", line->first->parts[CASE_MODE]);
    }
    if (line->worst) {
        write_budget(markup, line);
    }
    if (!passed || !line->worst) {
        write_status(markup, line->status);
    }
    if (exhaustive_cases(line) > 0) {
        markup_element(markup, "sup", NULL, "★");
    }
    markup_close(markup);
}

static void write_table(Markup *markup, const GPtrArray *lines, uint32_t wanted_types) {
    const uint32_t types = types_run(lines, 0, lines->len, wanted_types);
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
    for (uint32_t first = 0, end = 0; first < lines->len; first = end) {
        end = end_of_function(lines, first);
        if (!types_run(lines, first, end, types)) {
            continue;
        }
        markup_open(markup, "tr", NULL);
        markup_element(markup, "th", NULL, "%s", line_at(lines, first)->first->parts[CASE_FUNCTION]);
        for (Type type = 0; type < TYPE_COUNT; type++) {
            if (types & ONLY(type)) {
                markup_open(markup, "td", NULL);
                for (uint32_t i = first; i < end; i++) {
                    if (g_str_equal(line_at(lines, i)->first->parts[CASE_TYPE], type_name(type))) {
                        write_cell(markup, lines, i);
                    }
                }
                markup_close(markup);
            }
        }
        markup_close(markup);
    }
    markup_close(markup);
}

void write_result_tables(Markup *markup, const GPtrArray *lines) {
    markup_element(
        markup, "p", "note",
        "Each cell is the largest finite error in ulps over all modes, forms and widths, with its "
        "budget; the bar is the fraction of the budget used. A cell with no label passed. ★ marks a "
        "type in which every input was tried.");
    write_table(markup, lines, REAL_TYPES);
    write_table(markup, lines, INTEGER_TYPES);
}

static void write_card(Markup *markup, const GPtrArray *lines, uint32_t i, GHashTable *earlier) {
    const TableLine *line = line_at(lines, i);
    g_autofree char *inputs = short_count((double)line->inputs);
    g_autofree char *extent = cases_extent_text(line->cases);
    markup_open(markup, "div", "card");
    markup_attribute(markup, "id", "row%u", i);
    markup_open(markup, "h4", NULL);
    markup_text(markup, g_str_equal(line->first->parts[CASE_MODE], "strict") ? "%s.%s%.0s" : "%s.%s.%s",
                line->first->parts[CASE_FUNCTION], line->first->parts[CASE_TYPE],
                line->first->parts[CASE_MODE]);
    write_status(markup, line->status);
    markup_close(markup);
    if (line->worst) {
        write_line_errors(markup, line, earlier);
    }
    if (line->worst && line->worst->tally.worst.error > 0) {
        markup_open(markup, "p", NULL);
        markup_text(markup, "Worst input, in %s: ", line->worst->id);
        const char *input = worst_input_text(line->worst);
        markup_element(markup, "code", NULL, "%s", input);
        markup_close(markup);
    }
    markup_open(markup, "p", "note");
    markup_text(markup, "Budget: %s. %s results", line->first->budget, inputs);
    if (line->worst && line->inputs > 0) {
        markup_text(markup, ", %.0f%% of them other than 0, ±1, inf and NaN",
                    100.0 * (double)line->nontrivial / (double)line->inputs);
    }
    markup_text(markup, ". Cases: %u passed (%u exhaustive), %u failed, %u skipped%s; %s.",
                line->counted[COUNTS_AS_PASSED], exhaustive_cases(line), line->counted[COUNTS_AS_FAILED],
                line->counted[COUNTS_AS_SKIPPED],
                line->counted[COUNTS_AS_UNFINISHED]
                    ? kept_format(", %u unfinished", line->counted[COUNTS_AS_UNFINISHED])
                    : "",
                extent);
    markup_close(markup);
    markup_close(markup);
}

void write_result_details(Markup *markup, const GPtrArray *lines, const GPtrArray *baseline) {
    enum { MOST_LINES_SHOWN_OPEN = 12 };
    markup_element(markup, "p", "note",
                   "A plot has a sample of the results, the failures and the worst input, from every mode, "
                   "form and width. An error is positive where the result is above the exact value. An axis "
                   "spans the arguments whose result is wrong or is other than 0, ±1, inf and NaN, and gives "
                   "most room to those near ±1. A function whose results are all exact has no plot.");
    g_autoptr(GHashTable) earlier = baseline ? cases_by_name(baseline) : NULL;
    markup_open(markup, "div", "functions");
    for (uint32_t first = 0, end = 0; first < lines->len; first = end) {
        end = end_of_function(lines, first);
        if (!types_run(lines, first, end, ALL_TYPES)) {
            continue;
        }
        Status status = STATUS_SKIP;
        for (uint32_t i = first; i < end; i++) {
            status = MAX(status, line_at(lines, i)->status);
        }
        markup_open(markup, "details", tone_class(status));
        if (lines->len <= MOST_LINES_SHOWN_OPEN) {
            markup_attribute(markup, "open", "open");
        }
        markup_element(markup, "summary", NULL, "%s", line_at(lines, first)->first->parts[CASE_FUNCTION]);
        markup_open(markup, "div", "cards");
        for (uint32_t i = first; i < end; i++) {
            if (!is_skipped(line_at(lines, i))) {
                write_card(markup, lines, i, earlier);
            }
        }
        markup_close(markup);
        markup_close(markup);
    }
    markup_close(markup);
}
