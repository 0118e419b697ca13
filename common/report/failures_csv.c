#include "common/report/failures_csv.h"

#include "common/report/facts.h"
#include "common/report/table_lines.h"
#include "common/text/value_text.h"

typedef struct {
    FailingInput input;
    const CaseResult *result;
    const Finding *example; // Of the same call, for its types.
} Row;

// A failure of the function's plain call, or NULL if the case lists no inputs.
static const Finding *plain_example(const CaseResult *result) {
    FOR_EACH_FAULT (fault, result->tally.failing ? result->faults : NULL) {
        if (!fault->region.composition && fault->example->arity > 0) {
            return fault->example;
        }
    }
    return NULL;
}

static guint hash_input(const void *input) {
    return (guint)((const FailingInput *)input)->key;
}

static gboolean same_input(const void *one, const void *other) {
    return memcmp(&((const FailingInput *)one)->in, &((const FailingInput *)other)->in, sizeof(Arguments)) ==
           0;
}

// The first case to have an input stands for all, and those in strict mode come first.
static void add_row(GHashTable *seen, GArray *rows, Row row) {
    if (!g_hash_table_contains(seen, &row.input)) {
        g_hash_table_add(seen, g_memdup2(&row.input, sizeof row.input));
        g_array_append_val(rows, row);
    }
}

static int by_error(const void *a, const void *b) {
    const double one = ((const Row *)a)->input.error, other = ((const Row *)b)->input.error;
    return (one < other) - (one > other);
}

// Of one function and type. The worst inputs and the faults' examples take precedence over the sample, which
// may well miss a rare fault.
static void add_rows(GArray *all, CaseResult *const *cases, size_t count) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(hash_input, same_input, g_free, NULL);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Row));
    g_autoptr(GArray) sample = g_array_new(FALSE, FALSE, sizeof(Row));
    for (size_t i = 0; i < count; i++) {
        const CaseResult *result = cases[i];
        const Finding *example = plain_example(result), *worst = &result->tally.worst;
        bool is_plain = example != NULL;
        FOR_EACH_FAULT (fault, example ? result->faults : NULL) {
            is_plain = is_plain && !fault->region.composition;
            if (!fault->region.composition && fault->example->arity > 0) {
                add_row(seen, rows, (Row){failing_input_of(fault->example), result, example});
            }
        }
        if (is_plain && worst->present && worst->failed) {
            add_row(seen, rows, (Row){failing_input_of(worst), result, example});
        }
        for (uint32_t k = 0; example && k < result->tally.failing->len; k++) {
            add_row(seen, sample,
                    (Row){g_array_index(result->tally.failing, FailingInput, k), result, example});
        }
    }
    failing_inputs_settle(sample);
    g_array_append_vals(rows, sample->data, sample->len);
    g_array_set_size(rows, MIN(rows->len, MOST_FAILING_INPUTS));
    g_array_sort(rows, by_error);
    g_array_append_vals(all, rows->data, rows->len);
}

// Two outputs share a cell, with a colon between them.
static void append_outputs(GString *text, const Finding *example, const uint64_t *bits) {
    for (uint32_t k = 0; k < example->output_count; k++) {
        g_string_append_printf(text, "%s%s", k ? ":" : "",
                               value_exact_text((Value){example->got[k].type, bits[k]}).text);
    }
}

// A stored report may give a case any name.
static void append_row(GString *text, const Row *row, uint32_t columns) {
    const Finding *example = row->example;
    for (uint32_t k = 0; k < columns; k++) {
        g_string_append_printf(
            text, "%s,",
            k < example->arity
                ? value_exact_text((Value){example->arguments[k].type, row->input.in.bits[k]}).text
                : "");
    }
    g_autofree char *name =
        g_strcanon(g_strdup(row->result->id), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._", '_');
    g_string_append_printf(text, "%s,%s,", name, rule_terms[row->input.rule].name);
    if (row->input.rule != RULE_UNWRITTEN) {
        append_outputs(text, example, row->input.got);
    }
    g_string_append_c(text, ',');
    append_outputs(text, example, row->input.want);
    g_string_append_printf(text, row->result->real && row->input.rule != RULE_UNWRITTEN ? ",%.6g\n" : ",\n",
                           row->input.error);
}

char *failures_csv_text(const RunResults *results) {
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Row));
    CaseResult *const *cases = (CaseResult *const *)results->cases->pdata;
    for (size_t first = 0, end = 0; first < results->cases->len; first = end) {
        while (end < results->cases->len && same_function_and_type(cases[first], cases[end])) {
            end++;
        }
        add_rows(rows, cases + first, end - first);
    }
    uint32_t columns = 1;
    for (uint32_t i = 0; i < rows->len; i++) {
        columns = MAX(columns, g_array_index(rows, Row, i).example->arity);
    }
    GString *text = g_string_new_len("x,y,z,", 2 * (gssize)columns);
    g_string_append(text, "case,rule,got,want,error\n");
    for (uint32_t i = 0; i < rows->len; i++) {
        append_row(text, &g_array_index(rows, Row, i), columns);
    }
    // A short list must not be taken for a good result.
    if (results_exit_code(results) == EXIT_NO_VERDICT || !results->run.complete) {
        g_string_append_printf(text, "# %s\n", verdict_text(results));
    }
    return g_string_free(text, FALSE);
}
