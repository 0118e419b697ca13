// Holds every screen in the catalog to its written bound, and the judge on a screen's values to the judge on
// MPFR's. It needs no library but those, so that it can be cross-built. Arguments: [FUNCTION [BLOCKS]].
#include "common/inputs/stream.h"
#include "reference/judge.h"
#include "test_integer/suite.h"
#include "test_math/suite.h"
#include "tests/support/testing.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *only_function;
static uint64_t aimed_blocks = 4;
enum { MOST_SPECIAL_BLOCKS = 20 };

typedef struct {
    const char *name;
    Subject subject;
    ArgumentBlock in;
    TruthBlock truths[MAX_OUTPUTS];
    Stream stream;
} Trial;

static void complain(const Trial *trial, Arguments in, const char *problem) {
    fail_msg("%s.%s at bits %" PRIx64 ", %" PRIx64 ", %" PRIx64 ": %s", trial->name,
             type_name(trial->subject.type), in.bits[0], in.bits[1], in.bits[2], problem);
}

// Tries results at and around the right one.
static void compare_verdicts(Trial *trial, Arguments in, const Truths *screened, const Truths *exact,
                             uint64_t chance) {
    Subject *subject = &trial->subject;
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
                        aim_of(format, screened->outputs[0], subject->slack[0],
                               free_bits_of(subject->outputs[0], format)),
                        got[0]) < ulps - subject->slack[0]) {
            complain(trial, in, "the scan clears a wrong result");
        }
    }
}

static void check_block(Trial *trial, uint64_t block) {
    const Subject *subject = &trial->subject;
    stream_fill(&trial->stream, block, &trial->in);
    for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
            trial->in.bits[k][lane] &= k < subject->arity ? all_bits(subject->argument_formats[k]) : 0;
        }
    }
    for (size_t k = 0; k < subject->output_count; k++) {
        subject->outputs[k]->screen->block(subject, &trial->in, &trial->truths[k]);
    }
    for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
        const Arguments in = arguments_at(&trial->in, lane);
        if (judge_bound(subject, in).force == UNDEFINED) {
            continue;
        }
        Truths screened = {.source = BY_SCREEN};
        for (size_t k = 0; k < subject->output_count; k++) {
            screened.outputs[k] = is_real(subject->output_formats[k])
                                      ? real_truth_at(subject->format, &trial->truths[k], lane)
                                      : integer_truth(trial->truths[k].integer[lane]);
        }
        const Truths exact = subject_truths(subject, BY_REFERENCE, in);
        const Truths single = subject_truths(subject, BY_SCREEN, in);
        if (!screen_encloses(subject, &screened, &exact) || !screen_encloses(subject, &single, &exact)) {
            complain(trial, in, "the screen misses its bound");
        }
        compare_verdicts(trial, in, &screened, &exact, random_word(block, lane));
    }
}

static void check_definition(const char *name, Subject subject, const Share *inputs,
                             uint32_t count_positions) {
    static Trial trial;
    trial = (Trial){name, subject, .stream = {STREAM_GRID, subject.arity, subject.format}};
    for (size_t k = 0; k < subject.arity; k++) {
        trial.stream.lists[k] = special_values(&subject, k, count_positions & ONLY(k));
    }
    const uint64_t blocks = (stream_grid_size(&trial.stream) + BLOCK_LANES - 1) / BLOCK_LANES;
    for (uint64_t block = 0; block < blocks; block += only_function ? 1 : 1 + blocks / MOST_SPECIAL_BLOCKS) {
        check_block(&trial, block);
    }
    trial.stream.kind = STREAM_AIMED;
    trial.stream.key = stream_key(1, name, subject.type, "buffer", 1);
    stream_deal_slots(trial.stream.slots, MIX_SLOTS, inputs);
    for (uint64_t block = 0; block < aimed_blocks; block++) {
        check_block(&trial, block);
    }
}

static void check_suite(const Function *const *tables) {
    for (; *tables; tables++) {
        for (const Function *row = *tables; row->name; row++) {
            for (Type type = TYPE_HALF; type < TYPE_COUNT; type++) {
                if (!row->result || !(row->types & ONLY(type)) ||
                    (only_function && strcmp(only_function, row->name) != 0)) {
                    continue;
                }
                check_definition(row->name, subject_of(row->result, row->stored, type), row->inputs,
                                 row->count_positions);
                for (const Composition *nested = row->compositions; nested && nested->expression; nested++) {
                    check_definition(nested->expression, subject_of(nested->definition, NULL, type),
                                     nested->inputs, nested->count_positions);
                }
            }
        }
    }
}

TEST(math_screens_agree_with_mpfr) {
    check_suite(math_suite);
}

TEST(integer_screens_agree_with_gmp) {
    check_suite(integer_suite);
}

int main(int argc, char **argv) {
    only_function = argc > 1 ? argv[1] : NULL;
    aimed_blocks = argc > 2 ? strtoull(argv[2], NULL, 10) : aimed_blocks;
    const struct CMUnitTest tests[] = {cmocka_unit_test(math_screens_agree_with_mpfr),
                                       cmocka_unit_test(integer_screens_agree_with_gmp)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
