#include "common/explain/finding_text.h"

#include <inttypes.h>

#include "common/catalog/engine.h"
#include "common/check/poison.h"
#include "common/support/text.h"
#include "common/text/value_text.h"
#include "common/text/witness_text.h"

enum { SHOWN_LOG_LINES = 12 };

static bool has_witness(const Finding *finding) {
    return finding->witness_is_tried && finding->witness.lane_count > 0;
}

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

const Fault *first_fault(const CaseResult *result) {
    const Fault *first = NULL;
    FOR_EACH_FAULT (fault, result->faults) {
        first = !first || (first->is_expected && !fault->is_expected) ? fault : first;
    }
    return first;
}

Texts *replay_words(const RunRecord *run, const CaseResult *result, const Finding *finding) {
    Texts *words = NULL;
    texts_extend(&words, run->replay_options);
    const bool has_values = finding && (finding->fails_alone || has_witness(finding));
    // Only the expectations ask for a witness, or for the sample of another run.
    const bool by_expectations = finding ? !has_values && (finding->order & ORDER_REPEAT_BITS) != 0
                                         : result->halted_chunk % SEGMENT_NUMBERS == WITNESS_SEGMENT;
    if (!has_values) {
        texts_add(&words, "--seed=%" PRIu64, finding && !by_expectations ? finding->seed : run->seed);
    }
    if (has_values) {
        g_autofree char *input = finding_input_text(finding);
        texts_add(&words, "--at=%s", input);
    } else if (by_expectations) {
        texts_extend(&words, run->plan_options);
        FOR_EACH_TEXT (path, run->expectations) {
            texts_add(&words, "--expect=%s", path);
        }
    } else {
        texts_extend(&words, run->plan_options);
        texts_add(&words, "--chunk=%" PRIu64, finding ? finding->chunk : result->halted_chunk);
    }
    if (result->halt == HALT_TIMEOUT && run->timeout > 0) {
        texts_add(&words, "--timeout=%g", run->timeout);
    }
    texts_add(&words, "%s", result->id);
    return words;
}

Texts *smallest_replay_words(const RunRecord *run, const Explanation *explanation) {
    return explanation && has_witness(&explanation->smallest)
               ? replay_words(run, &(CaseResult){explanation->case_id}, &explanation->smallest)
               : NULL;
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
        witness->lane_count == 2 &&
        memcmp(witness->lanes, (Arguments[]){finding_arguments(finding)}, sizeof(Arguments)) == 0;
    g_string_append(text, is_pair ? "beside    " : "all lanes ");
    for (uint32_t i = is_pair * finding->arity; i < witness->lane_count * finding->arity; i++) {
        const uint32_t k = i % finding->arity;
        g_string_append_printf(
            text, "%s%s", k ? "," : " ",
            value_exact_text((Value){finding->arguments[k].type, witness->lanes[i / finding->arity].bits[k]})
                .text);
    }
    g_string_append(text, is_pair ? " in the other lanes\n" : "\n");
}

bool is_poison(const Finding *finding, uint32_t output) {
    const Format format = type_format(finding->got[output].type);
    const uint64_t bits = finding->got[output].bits, poison = poison_of(format, FIRST_POISON);
    // A vector's truth is negated for the judge, and back.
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

char *failure_command(const RunRecord *run, const CaseResult *result, const Fault *fault,
                      const char *program) {
    if (!fault && !is_drivers_halt(result->halt)) {
        return NULL;
    }
    g_autoptr(GPtrArray) smallest = smallest_replay_words(run, fault_explanation(fault));
    g_autoptr(GPtrArray) own = replay_words(run, result, fault ? fault->example : NULL);
    return command_text(program, smallest ? smallest : own, 0);
}

static char *account_of(const RunRecord *run, const CaseResult *result, const Fault *fault,
                        bool shows_smallest, const char *program) {
    const Explanation *explanation = fault_explanation(fault);
    g_autofree char *told =
        fault ? finding_text(result, shows_smallest ? &explanation->smallest : fault->example) : NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    if (explanation && *explanation->sentence) {
        g_string_append_printf(text, "fault      %s\n", explanation->sentence);
    }
    if (explanation && shows_smallest && explanation->case_id != result->id) {
        g_string_append_printf(text, "shrunk to  %s\n", explanation->case_id);
    }
    g_string_append(text, told ? told : "");
    if (fault && fault->example->intermittent) {
        g_string_append(text, "           intermittent: a second run gave another result\n");
    }
    if (fault && fault->count > 1 && fault->region.arity) {
        g_autofree char *region = fault_region_text(fault);
        g_string_append_printf(text, "seen       %s", region);
        const double error = fault_error(result, fault);
        g_string_append_printf(text, isfinite(error) && error > 0 ? ", up to %.4g ulp\n" : "\n", error);
    }
    const char *reason = fault && fault->surprise ? fault->surprise : result->reason;
    g_string_append_printf(text, *reason ? "reason     %s\n" : "%s", reason);
    g_auto(GStrv) log = g_strsplit(fault ? "" : result->build_log, "\n", SHOWN_LOG_LINES + 1);
    for (size_t line = 0; line < SHOWN_LOG_LINES && log[line]; line++) {
        g_string_append_printf(text, *log[line] ? "%-10s %s\n" : "%.0s%.0s", line ? "" : "build log",
                               log[line]);
    }
    g_autofree char *command = failure_command(run, result, fault, program);
    if (command) {
        g_string_append_printf(text, "replay     %s\n", command);
    }
    return printable_text(text->str, true);
}

char *failure_text(const RunRecord *run, const CaseResult *result, const Fault *fault, const char *program) {
    const Explanation *explanation = fault_explanation(fault);
    return account_of(run, result, fault, explanation && has_witness(&explanation->smallest), program);
}

char *reproduced_text(const RunRecord *run, const CaseResult *result, const Fault *fault,
                      const char *program) {
    const Explanation *explanation = fault_explanation(fault);
    return account_of(run, result, fault, explanation && explanation->smallest.present, program);
}
