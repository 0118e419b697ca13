#include "tests/support/judging.h"

#include <glib.h>
#include <inttypes.h>

#include "common/text/value_text.h"
#include "tests/support/testing.h"

#define ROUNDING_ROOM (1 + 0x1p-30)

static bool screen_agrees(Verdict screened, Verdict exact) {
    return screened.outcome == JUDGED_UNSURE ||
           (screened.outcome == exact.outcome && screened.rule == exact.rule &&
            screened.observation == exact.observation &&
            screened.least_error <= exact.least_error * ROUNDING_ROOM + 0x1p-40 &&
            screened.most_error * ROUNDING_ROOM + 0x1p-40 >= exact.most_error);
}

Verdict judge_every_way(const Subject *subject, Arguments in, const Truths *exact, const uint64_t *got) {
    const Verdict verdict = judge(subject, in, exact, got);
    assert_true(verdict.outcome != JUDGED_UNSURE);
    if (!subject->outputs[0]->screen->one) {
        return verdict;
    }
    const Truths screened = subject_truths(subject, BY_SCREEN, in);
    const Verdict quick = judge(subject, in, &screened, got);
    if (!screen_agrees(quick, verdict)) {
        fail_msg("the screen differs in %s at %#" PRIx64 ", %#" PRIx64 ", %#" PRIx64 " giving %#" PRIx64
                 ": outcome %d for %d, observation %d for %d, error %a to %a for %a",
                 type_name(subject->type), in.bits[0], in.bits[1], in.bits[2], got[0], quick.outcome,
                 verdict.outcome, quick.observation, verdict.observation, quick.least_error, quick.most_error,
                 verdict.most_error);
    }
    return verdict;
}

const char *verdict_name(Verdict verdict) {
    return verdict.outcome == JUDGED_UNDEFINED       ? "undefined"
           : verdict.outcome == JUDGED_FAIL          ? rule_terms[verdict.rule].name
           : verdict.observation == OBSERVED_NOTHING ? "pass"
                                                     : observation_terms[verdict.observation].name;
}

void read_call(const Subject *subject, const char *text, Arguments *in, uint64_t got[MAX_OUTPUTS]) {
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    assert_int_equal(g_strv_length(words), 1 + subject->arity + subject->output_count);
    for (size_t k = 0; k < subject->arity && k < MAX_ARGUMENTS; k++) {
        assert_null(value_parse(words[k], subject->argument_types[k], &in->bits[k]));
    }
    for (size_t k = 0; k < subject->output_count && k < MAX_OUTPUTS; k++) {
        assert_null(value_parse(words[1 + subject->arity + k], subject->output_types[k], &got[k]));
    }
}
