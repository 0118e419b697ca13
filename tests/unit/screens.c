// Holds the judge on a screen's values to the judge on MPFR's, and each screen to its written bound, on a few
// blocks. scripts/check-screens tries the bounds on many.
#include "reference/judge.h"
#include "test_integer/suite.h"
#include "test_math/suite.h"
#include "tests/support/testing.h"
#include "tests/support/trials.h"

#include <inttypes.h>

enum { AIMED_BLOCKS = 4, MOST_SPECIAL_BLOCKS = 20 };

static void complain(const ScreenedFunction *trial, Arguments in, const char *problem) {
    fail_msg("%s.%s at bits %" PRIx64 ", %" PRIx64 ", %" PRIx64 ": %s", trial->expression,
             type_name(trial->subject.type), in.bits[0], in.bits[1], in.bits[2], problem);
}

// Tries results at and around the right one.
static void compare_verdicts(const ScreenedFunction *trial, Arguments in, const Truths *screened,
                             const Truths *exact, uint64_t chance) {
    Subject varied = trial->subject, *subject = &varied;
    const Format format = subject->output_formats[0];
    const uint64_t right[MAX_OUTPUTS] = {judge_wanted(subject, exact, 0),
                                         subject->output_count > 1 ? judge_wanted(subject, exact, 1) : 0};
    subject->rules.may_flush = chance & 1;
    subject->rules.bound.ulps = (double)(chance >> 1 & 3);
    if (judge(subject, in, exact, right).outcome != JUDGED_PASS) {
        complain(trial, in, "the correctly rounded result does not pass");
    }
    const uint64_t tried[] = {right[0], right[0] + (uint64_t)between(chance >> 8, -4, 4),
                              right[0] ^ sign_bit(format), 0};
    for (size_t i = 0; i < sizeof tried / sizeof *tried; i++) {
        const uint64_t got[MAX_OUTPUTS] = {tried[i] & all_bits(format), right[1]};
        const Verdict quick = judge(subject, in, screened, got);
        const Verdict sure = judge(subject, in, exact, got);
        if (sure.outcome == JUDGED_UNSURE ||
            (quick.outcome != JUDGED_UNSURE && (quick.outcome != sure.outcome || quick.rule != sure.rule ||
                                                quick.observation != sure.observation))) {
            complain(trial, in, "the screen and the reference lead to different verdicts");
        }
        if (sure.most_error > 0x1p-7 && (sure.most_error > quick.most_error * (1 + 0x1p-48) ||
                                         sure.most_error < quick.least_error * (1 - 0x1p-48))) {
            complain(trial, in, "the true error is outside the screen's interval");
        }
        const double ulps = subject->rules.bound.ulps;
        // The checker takes these past the scan.
        const bool signed_nan =
            subject->outputs[0]->nan_sign != NAN_SIGN_FREE && isnan(screened->outputs[0].high);
        if (is_real(format) && !signed_nan && ulps > 0 && sure.outcome != JUDGED_PASS &&
            plain_error(format,
                        expected_of(format, screened->outputs[0], subject->slack[0],
                                    free_bits_of(subject->outputs[0], format)),
                        got[0]) < ulps - subject->slack[0]) {
            complain(trial, in, "the scan clears a wrong result");
        }
    }
}

static void check_block(const ScreenedFunction *trial, const Stream *stream, uint64_t block) {
    static ScreenedBlock made;
    const Subject *subject = &trial->subject;
    screen_block(subject, stream, block, &made);
    for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
        const Arguments in = arguments_at(&made.in, lane);
        if (judge_bound(subject, in).force == UNDEFINED) {
            continue;
        }
        const Truths screened = screened_truths(subject, &made, lane);
        const Truths exact = subject_truths(subject, BY_REFERENCE, in);
        const Truths single = subject_truths(subject, BY_SCREEN, in);
        if (!screen_encloses(subject, &screened, &exact) || !screen_encloses(subject, &single, &exact)) {
            complain(trial, in, "the screen misses its bound");
        }
        compare_verdicts(trial, in, &screened, &exact, random_word(block, lane));
    }
}

static void check_trial(const ScreenedFunction *trial) {
    const uint64_t blocks = blocks_of_grid(&trial->special);
    for (uint64_t block = 0; block < blocks; block += 1 + blocks / MOST_SPECIAL_BLOCKS) {
        check_block(trial, &trial->special, block);
    }
    for (uint64_t block = 0; block < AIMED_BLOCKS; block++) {
        check_block(trial, &trial->aimed, block);
    }
}

TEST(math_screens_agree_with_mpfr) {
    for_each_trial(math_suite, check_trial);
}

TEST(integer_screens_agree_with_gmp) {
    for_each_trial(integer_suite, check_trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(math_screens_agree_with_mpfr),
                                       cmocka_unit_test(integer_screens_agree_with_gmp)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
