// A reproducer's spans must hold what the judge accepts, and nothing else.
#include "common/engines/elementwise/permitted.h"
#include "common/catalog/group_rules.h"
#include "common/engines/elementwise/elementwise.h"
#include "reference/judge.h"
#include "test_math/suite.h"
#include "tests/support/testing.h"

static bool is_listed(const Check *check, uint64_t bits) {
    bool listed = check->ignored_bits && ((bits ^ check->want.bits) & ~check->ignored_bits) == 0;
    for (uint32_t i = 0; i < check->permitted->len; i++) {
        const Span span = g_array_index(check->permitted, Span, i);
        listed = listed || (span.least <= bits && bits <= span.most);
    }
    return listed;
}

// Returns how many results it compared.
static size_t compare_with_judge(Group group, const Subject *subject, Arguments in, size_t output,
                                 GRand *random) {
    const Truths truths = subject_truths(subject, BY_REFERENCE, in);
    const uint64_t want[MAX_OUTPUTS] = {judge_wanted(subject, &truths, 0),
                                        subject->output_count > 1 ? judge_wanted(subject, &truths, 1) : 0};
    const uint64_t mask = all_bits(subject->output_formats[output]);
    uint64_t results[MAX_OUTPUTS] = {want[0], want[1]};
    results[output] = (want[output] + (uint64_t)g_rand_int_range(random, 1, 40)) & mask;
    if (judge(subject, in, &truths, results).outcome != JUDGED_FAIL) {
        return 0;
    }
    static Settings settings;
    g_autoptr(Reproducer) reproducer = reproducer_new(NULL, "", (Group){0}, &settings);
    Check *check =
        reproducer_add_check(reproducer, 0, 0, (Value){subject->output_types[output], want[output]});
    find_permitted(subject, in, want, output, results[output], check);
    assert_false(is_listed(check, results[output]));
    // Round the wanted result and each edge of the format, with either sign.
    const uint64_t centres[] = {want[output], 0, 0x400, 0x3c00, 0x7c00, 0x7e00};
    size_t compared = 0;
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(centres); i++) {
        for (uint64_t step = 0; step < 40; step++, compared++) {
            results[output] = ((centres[i / 2] ^ (i % 2) << 15) + step - 20) & mask;
            if (is_listed(check, results[output]) !=
                (judge(subject, in, &truths, results).outcome != JUDGED_FAIL)) {
                fail_msg("%s at %#lx, %#lx, %#lx differs on %#lx", case_name(group, V1).text, in.bits[0],
                         in.bits[1], in.bits[2], results[output]);
            }
        }
    }
    return compared;
}

TEST(spans_agree_with_the_judge_for_every_half_function) {
    static const uint16_t edges[] = {0, 0x8000, 1, 0x83ff, 0x400, 0x3c00, 0xbc00, 0x7bff, 0x7c00, 0x7e00};
    catalog_load((const Function *const *const[]){math_suite, NULL}, &elementwise_engine);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    static Settings storage;
    Settings *settings = &storage;
    settings->max_ulp = DOUBLE_INFINITY;
    size_t compared = 0;
    for (Group group = BEFORE_FIRST_GROUP; group_next(&group);) {
        const Function *function = catalog_function(group.function);
        const bool tried = group.type == TYPE_HALF && group.mode == MODE_STRICT && group.form == 0;
        for (int turn = 0; tried && function->result && turn < 16; turn++) {
            settings->device.capabilities.reals[TYPE_HALF] = (RealSupport){true, turn % 2, true, true};
            Subject subject = subject_of(function->result, function->stored, TYPE_HALF);
            subject.rules = group_rules(group, settings);
            Arguments in = {0};
            for (size_t k = 0; k < subject.arity; k++) {
                in.bits[k] = !is_real(subject.argument_formats[k]) ? g_rand_int(random) % 9
                             : g_rand_boolean(random) ? edges[g_rand_int(random) % G_N_ELEMENTS(edges)]
                                                      : g_rand_int(random) & 0xffff;
            }
            for (size_t output = 0; output < MIN(subject.output_count, MAX_OUTPUTS); output++) {
                compared += compare_with_judge(group, &subject, in, output, random);
            }
        }
    }
    assert_true(compared > 10000);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(spans_agree_with_the_judge_for_every_half_function)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
