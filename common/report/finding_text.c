#include "common/report/finding_text.h"

#include <inttypes.h>

#include "common/catalog/engine.h"
#include "common/model/value_text.h"
#include "common/run/region_text.h"
#include "common/support/text.h"

enum { SHOWN_LOG_LINES = 12 };

char *finding_input_text(const Finding *finding) {
    GString *text = g_string_new(NULL);
    for (uint32_t k = 0; k < finding->arity; k++) {
        g_string_append_printf(text, "%s%s", k ? "," : "", value_exact_text(finding->arguments[k]).text);
    }
    return g_string_free(text, FALSE);
}

char *fault_region_text(const Fault *fault) {
    const Region reach = fault_reach(fault);
    Region seen = fault->region;
    seen.largest_lane = reach.largest_lane;
    if (reach.extents[RESULT_AXIS].least == 0 && reach.extents[RESULT_AXIS].most == UINT64_MAX) {
        seen.extents[RESULT_AXIS] = ANY_SIZE;
    }
    return region_text(&seen);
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
    // Only the expectations ask for a witness, or for the sample of another run.
    const bool by_expectations = finding ? !finding->fails_alone && order_is_of_addition(finding->order)
                                         : result->halted_chunk % SEGMENT_NUMBERS == WITNESS_SEGMENT;
    texts_add(&words, "--seed=%" PRIu64, finding && !by_expectations ? finding->seed : run->seed);
    if (finding && finding->fails_alone) {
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

char *command_text(const char *program, const Texts *words, uint32_t first) {
    GString *text = g_string_new(NULL);
    for (uint32_t i = first; i <= MAX(texts_count(words), first); i++) {
        const char *word = i == first ? program : texts_at(words, i - 1);
        const bool plain = *word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_=+.,:/@%")];
        g_autofree char *quoted = plain ? g_strdup(word) : g_shell_quote(word);
        g_string_append_printf(text, "%s%s", i > first ? " " : "", quoted);
    }
    return g_string_free(text, FALSE);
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
    if (finding->note[0]) {
        g_string_append_printf(text, "where      %s\n", finding->note);
    }
    append_values(text, "got", finding->got, finding->output_count);
    append_values(text, "want", finding->want, finding->output_count);
    if (finding->exact[0]) {
        g_string_append_printf(text, "exact      %s\nerror      %.6g ulp\n", finding->exact, finding->error);
    }
    g_string_append_printf(text, "budget     %s\n", finding->budget[0] ? finding->budget : result->budget);
    append_rule(text, finding);
    return g_string_free(text, FALSE);
}

char *failure_text(const RunRecord *run, const CaseResult *result, const Fault *fault, const char *program) {
    g_autofree char *told = fault ? finding_text(result, fault->example) : NULL;
    g_autoptr(GString) text = g_string_new(told);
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
    if (fault || is_drivers_halt(result->halt)) {
        g_autoptr(GPtrArray) words = replay_words(run, result, fault ? fault->example : NULL);
        g_autofree char *command = command_text(program, words, 0);
        g_string_append_printf(text, "replay     %s\n", command);
    }
    return printable_text(text->str, true);
}
