#include "common/explain/finding_text.h"

#include <inttypes.h>

#include "common/check/poison.h"
#include "common/model/witness.h"
#include "common/text/value_text.h"
#include "common/text/witness_text.h"

char *finding_input_text(const Finding *finding) {
    if (has_witness(finding) && !finding->fails_alone) {
        return call_text_of(finding);
    }
    GString *text = g_string_new(NULL);
    for (uint32_t k = 0; k < finding->arity; k++) {
        g_string_append_printf(text, "%s%s", k ? "," : "", value_exact_text(finding->arguments[k]).text);
    }
    return g_string_free(text, FALSE);
}

const char *worst_input_text(const CaseResult *result) {
    const Finding *worst = &result->tally.worst;
    const char *const *parts = result->parts;
    if (worst->failed && worst->witness_is_tried && !worst->fails_alone && !has_witness(worst)) {
        return kept_format("--seed=%" PRIu64 " --chunk=%" PRIu64 " %s", worst->seed, worst->chunk,
                           result->id);
    }
    g_autofree char *input = finding_input_text(worst);
    const bool is_plain = g_str_equal(parts[CASE_MODE], "strict") && g_str_equal(parts[CASE_FORM], "buffer");
    return is_plain ? kept_text(input) : kept_format("%s (%s.%s)", input, parts[CASE_MODE], parts[CASE_FORM]);
}

static void append_values(GString *text, const char *label, const Value *values, uint32_t count) {
    for (uint32_t k = 0; k < count; k++) {
        const ValueText exact = value_exact_text(values[k]), decimal = value_decimal_text(values[k]);
        const bool differs = !g_str_equal(exact.text, decimal.text);
        g_string_append_printf(text, "%-10s %s  (%s%sbits %s)\n", k ? "" : label, exact.text,
                               differs ? decimal.text : "", differs ? ", " : "",
                               value_bits_text(values[k]).text);
    }
}

static void append_other_lanes(GString *text, const Finding *finding) {
    const Witness *witness = &finding->witness;
    if (witness->lane_count < 2) {
        return;
    }
    const bool is_pair =
        witness->lane_count == 2 && same_arguments(witness->lanes[0], finding_arguments(finding));
    g_string_append(text, is_pair ? "beside    " : "all lanes ");
    for (uint32_t lane = is_pair ? 1 : 0; lane < witness->lane_count; lane++) {
        for (uint32_t k = 0; k < finding->arity; k++) {
            const Value value = {finding->arguments[k].type, witness->lanes[lane].bits[k]};
            g_string_append_printf(text, "%s%s", k ? "," : " ", value_exact_text(value).text);
        }
    }
    g_string_append(text, is_pair ? " in the other lanes\n" : "\n");
}

bool is_poison(const Finding *finding, uint32_t output) {
    const Format format = type_format(finding->got[output].type);
    const uint64_t bits = finding->got[output].bits, poison = poison_of(format, FIRST_POISON);
    // The kernels negate a vector's comparison, so that true is 1. The finding has it negated back, poison
    // and all.
    return finding->failed && finding->rule == RULE_UNWRITTEN &&
           (bits == poison || bits == ((0 - poison) & all_bits(format)));
}

static void append_results(GString *text, const Finding *finding) {
    for (uint32_t k = 0; k < finding->output_count; k++) {
        const Value got = finding->got[k];
        if (is_poison(finding, k)) {
            g_string_append_printf(text, "%-10s nothing  (bits %s are the poison that was there before)\n",
                                   k ? "" : "got", value_bits_text(got).text);
        } else {
            append_values(text, k ? "" : "got", &got, 1);
        }
    }
    append_values(text, "want", finding->want, finding->output_count);
}

static void append_rule(GString *text, const Finding *finding) {
    const bool right =
        finding->got[0].bits == finding->want[0].bits && finding->got[1].bits == finding->want[1].bits;
    const bool measured =
        isfinite(finding->error) ? finding->error > 0 : g_str_equal(finding->budget, "none");
    if (finding->failed) {
        g_string_append_printf(text, "rule       %s: %s\n", rule_terms[finding->rule].name,
                               rule_terms[finding->rule].meaning);
    } else {
        g_string_append_printf(text, "rule       none broken%s\n",
                               right || measured ? "" : ": the spec permits this result too, as by flushing");
    }
}

char *finding_text(const CaseResult *result, const Finding *finding) {
    GString *text = g_string_new(NULL);
    if (*finding->expression) {
        g_string_append_printf(text, "expression %s\n", finding->expression);
    }
    append_values(text, "arguments", finding->arguments, finding->arity);
    if (finding->witness_is_tried || finding->chunk_inputs == 0) {
        append_other_lanes(text, finding);
    }
    if (finding->note[0]) {
        g_string_append_printf(text, "where      %s\n", finding->note);
    }
    append_results(text, finding);
    if (finding->exact[0] && !(finding->failed && finding->rule == RULE_UNWRITTEN)) {
        g_string_append_printf(text, "exact      %s\nerror      %.6g ulp\n", finding->exact, finding->error);
    }
    g_string_append_printf(text, "budget     %s\n", finding->budget[0] ? finding->budget : result->budget);
    append_rule(text, finding);
    return g_string_free(text, FALSE);
}
