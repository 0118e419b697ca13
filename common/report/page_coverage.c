#include "common/report/page_coverage.h"

#include "common/report/digest.h"
#include "common/report/verdict.h"
#include "reference/rules.h"

// `groups` maps each heading to counts by function, and those to counts by type.
static void count_under(json_t *groups, const char *heading, const json_t *item, uint64_t count) {
    g_autofree char *function = case_part(item, CASE_FUNCTION);
    g_autofree char *type = case_part(item, CASE_TYPE);
    const char *const keys[] = {heading, function};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (!json_object_get(groups, keys[i])) {
            json_object_set_new(groups, keys[i], json_object());
        }
        groups = json_object_get(groups, keys[i]);
    }
    set_count(groups, type, count_of(groups, type) + count);
}

static void write_groups(Markup *markup, json_t *groups, const char *unit) {
    const char *heading = NULL, *function = NULL, *type = NULL;
    json_t *functions = NULL, *types = NULL, *count = NULL;
    json_object_foreach (groups, heading, functions) {
        g_autoptr(GString) names = g_string_new(NULL);
        json_int_t total = 0;
        json_object_foreach (functions, function, types) {
            g_string_append_printf(names, "%-22s", function);
            json_object_foreach (types, type, count) {
                g_string_append_printf(names, " %s (%" JSON_INTEGER_FORMAT ")", type,
                                       json_integer_value(count));
                total += json_integer_value(count);
            }
            g_string_append_c(names, '\n');
        }
        markup_open(markup, "details", "failure");
        markup_open(markup, "summary", NULL);
        markup_element(markup, "b", NULL, "%" JSON_INTEGER_FORMAT " %s%s", total, unit,
                       total == 1 ? "" : "s");
        markup_text(markup, " %s", heading);
        markup_close(markup);
        markup_element(markup, "pre", NULL, "%s", names->str);
        markup_close(markup);
    }
}

static char *coverage_heading(const json_t *item) {
    if (case_counts_as(item) == COUNTS_AS_SKIPPED) {
        return g_strconcat(
            text_is(item, "status", "skip") ? "skipped: " : "not finished: ", case_reason(item), NULL);
    }
    return g_strdup(case_is_exhaustive(item)              ? "exhaustive: every input was tried"
                    : !flag_of(item, "complete")          ? "partly run"
                    : text_is(item, "coverage", "listed") ? "listed: only the user's inputs"
                    : text_is(item, "coverage", "hunted") ? "hunted: a search for the largest error"
                                                          : "sampled from the seed");
}

void write_coverage_lists(Markup *markup, const json_t *cases) {
    g_autoptr(json_t) covered = json_object();
    g_autoptr(json_t) observed = json_object();
    size_t i = 0;
    const json_t *item = NULL;
    json_array_foreach (cases, i, item) {
        g_autofree char *heading = coverage_heading(item);
        count_under(covered, heading, item, 1);
        for (size_t kind = 0; kind < OBSERVATION_COUNT; kind++) {
            const uint64_t count =
                count_of(json_object_get(item, "observations"), observation_terms[kind].name);
            if (count > 0) {
                count_under(observed, observation_terms[kind].meaning, item, count);
            }
        }
    }
    write_groups(markup, covered, "case");
    if (json_object_size(observed) > 0) {
        markup_element(markup, "h3", NULL, "Observed, and permitted by the specification");
        write_groups(markup, observed, "result");
    }
}
