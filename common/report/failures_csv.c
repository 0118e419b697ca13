#include "common/report/failures_csv.h"

#include <inttypes.h>

#include "common/explain/finding_text.h"
#include "common/report/facts.h"
#include "common/report/table_lines.h"
#include "common/text/value_text.h"
#include "common/text/witness_text.h"

typedef struct {
    FailingInput input;
    const CaseResult *result;
    const Finding *example; // Of the same call, for its types. NULL where the line has no values.
    const char *rule;
    const char *replay; // What the failure needs beyond its arguments, or "".
} Line;

// A failure of the function's plain call, or NULL if the case lists no inputs.
static const Finding *plain_example(const CaseResult *result) {
    if (!result->tally.failing) {
        return NULL;
    }
    FOR_EACH_FAULT (fault, result->faults) {
        if (!fault->region.composition && fault->example->arity > 0) {
            return fault->example;
        }
    }
    return NULL;
}

// The first case to have an input stands for all, and those in strict mode come first. A fault's own line
// stands only for the other widths, since another mode or form may fail there for another reason.
static void add_line(GHashTable *seen, GArray *lines, Line line, bool is_of_a_fault) {
    const uint64_t *in = line.input.in.bits;
    g_autofree char *input = g_strdup_printf("%" PRIx64 " %" PRIx64 " %" PRIx64, in[0], in[1], in[2]);
    const char *const *parts = line.result->parts;
    const bool is_new_in_group =
        is_of_a_fault &&
        g_hash_table_add(seen, g_strjoin(" ", input, parts[CASE_MODE], parts[CASE_FORM], line.replay, NULL));
    const bool is_new_input = line.example && g_hash_table_add(seen, g_steal_pointer(&input));
    if (is_of_a_fault ? is_new_in_group : is_new_input) {
        g_array_append_val(lines, line);
    }
}

static Line line_of_input(FailingInput input, const CaseResult *result, const Finding *example) {
    return (Line){input, result, example, rule_terms[input.rule].name, ""};
}

static const char *chunk_text(uint64_t chunk, uint64_t seed) {
    return kept_format("chunk %" PRIu64 " seed %" PRIu64, chunk, seed);
}

static Line line_of_fault(const CaseResult *result, const Fault *fault) {
    const Finding *example = fault->example;
    const bool has_values = result->tally.failing && !fault->region.composition && example->arity > 0;
    Line line = has_values ? line_of_input(failing_input_of(example), result, example)
                           : (Line){.result = result, .rule = rule_terms[example->rule].name, .replay = ""};
    if (has_values && example->fails_alone) {
        return line;
    }
    g_autofree char *call = has_witness(example) ? witness_text(example) : NULL;
    line.replay = call ? kept_text(call) : chunk_text(example->chunk, example->seed);
    return line;
}

static int by_error(const void *a, const void *b) {
    const double one = ((const Line *)a)->input.error, other = ((const Line *)b)->input.error;
    return (one < other) - (one > other);
}

// Of one function and type. The worst inputs and the faults' examples take precedence over the sample, which
// may well miss a rare fault.
static void add_lines(GArray *all, const RunRecord *run, CaseResult *const *cases, size_t count) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(Line));
    g_autoptr(GArray) sample = g_array_new(FALSE, FALSE, sizeof(Line));
    for (size_t i = 0; i < count; i++) {
        const CaseResult *result = cases[i];
        const Finding *example = plain_example(result), *worst = &result->tally.worst;
        if (is_drivers_halt(result->halt)) {
            const Line halt = {.result = result,
                               .rule = halt_names[result->halt],
                               .replay = chunk_text(result->halted_chunk, run->seed)};
            add_line(seen, lines, halt, true);
        }
        bool is_plain = example != NULL;
        FOR_EACH_FAULT (fault, result->faults) {
            is_plain = is_plain && !fault->region.composition;
            add_line(seen, lines, line_of_fault(result, fault), true);
        }
        if (is_plain && worst->present && worst->failed) {
            add_line(seen, lines, line_of_input(failing_input_of(worst), result, example), false);
        }
        if (example) {
            for (uint32_t k = 0; k < result->tally.failing->len; k++) {
                add_line(
                    seen, sample,
                    line_of_input(g_array_index(result->tally.failing, FailingInput, k), result, example),
                    false);
            }
        }
    }
    failing_inputs_settle(sample);
    g_array_append_vals(lines, sample->data, sample->len);
    g_array_set_size(lines, MIN(lines->len, MOST_FAILING_INPUTS));
    g_array_sort(lines, by_error);
    g_array_append_vals(all, lines->data, lines->len);
}

// Two outputs share a cell, with a colon between them.
static void append_outputs(GString *text, const Finding *example, const uint64_t *bits) {
    for (uint32_t k = 0; k < example->output_count; k++) {
        g_string_append_printf(text, "%s%s", k ? ":" : "",
                               value_exact_text((Value){example->got[k].type, bits[k]}).text);
    }
}

// A stored report may give a case any name.
static void append_line(GString *text, const Line *line, uint32_t columns) {
    const Finding *example = line->example;
    for (uint32_t k = 0; k < columns; k++) {
        g_string_append_printf(
            text, "%s,",
            example && k < example->arity
                ? value_exact_text((Value){example->arguments[k].type, line->input.in.bits[k]}).text
                : "");
    }
    g_autofree char *name =
        g_strcanon(g_strdup(line->result->id), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._", '_');
    g_string_append_printf(text, "%s,%s,", name, line->rule);
    const bool is_written = example && line->input.rule != RULE_UNWRITTEN;
    if (is_written) {
        append_outputs(text, example, line->input.got);
    }
    g_string_append_c(text, ',');
    if (example) {
        append_outputs(text, example, line->input.want);
    }
    g_string_append_printf(text, is_written && line->result->real ? ",%.6g" : ",", line->input.error);
    g_string_append_printf(text, ",%s\n", line->replay);
}

char *failures_csv_text(const RunResults *results) {
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(Line));
    CaseResult *const *cases = (CaseResult *const *)results->cases->pdata;
    for (size_t first = 0, end = 0; first < results->cases->len; first = end) {
        while (end < results->cases->len && same_function_and_type(cases[first], cases[end])) {
            end++;
        }
        add_lines(lines, &results->run, cases + first, end - first);
    }
    uint32_t columns = 1;
    for (uint32_t i = 0; i < lines->len; i++) {
        const Finding *example = g_array_index(lines, Line, i).example;
        columns = MAX(columns, example ? example->arity : 0);
    }
    GString *text = g_string_new_len("x,y,z,", 2 * (gssize)columns);
    g_string_append(text, "case,rule,got,want,error,replay\n");
    for (uint32_t i = 0; i < lines->len; i++) {
        append_line(text, &g_array_index(lines, Line, i), columns);
    }
    // A short list must not be taken for a good result.
    if (results_exit_code(results) == EXIT_NO_VERDICT || !results->run.complete) {
        g_string_append_printf(text, "# %s\n", verdict_text(results));
    }
    return g_string_free(text, FALSE);
}
