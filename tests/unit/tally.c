// Merging in any order and any grouping gives one tally.
#include "common/model/tally.h"

#include <glib.h>

#include "tests/support/testing.h"

enum { PARTS = 6, TRIALS = 300 };

static uint64_t draw(uint64_t limit) {
    static uint64_t counter;
    return random_word(1, counter++) % limit;
}

// Parts hold different inputs. Errors come from a short list, so that ties are common.
static void make_finding(Finding *finding, size_t part) {
    static const double errors[] = {0, 0x1p-9, 0.5, 0.5 + 0x1p-30, 16, 16 + 0x1p-20, 1e30};
    if (draw(3)) {
        finding->present = true;
        finding->failed = draw(2);
        finding->order = draw(100) * PARTS + part;
        finding->error = errors[draw(G_N_ELEMENTS(errors))];
    }
}

static void make_part(Tally *tally, size_t part) {
    tally->chunks = draw(5);
    tally->inputs = draw(UINT64_C(1) << 40);
    tally->nontrivial = draw(1000);
    tally->observed[draw(OBSERVATION_COUNT)] = draw(9);
    tally->histogram[draw(HISTOGRAM_BUCKETS)] = draw(9);
    tally->plane[draw(2)][PLANE_SIDE - 1 - draw(2)] = (uint8_t)draw(17);
    make_finding(&tally->worst, part);
    make_finding(&tally->only, part);
    for (size_t rule = 0; rule < RULE_COUNT; rule++) {
        tally->broken[rule] = draw(4);
        tally->most_error[rule] = draw(8) ? (double)draw(100) : DOUBLE_INFINITY;
    }
}

TEST(merging_is_associative_and_commutative) {
    for (size_t trial = 0; trial < TRIALS; trial++) {
        g_autofree Tally *parts = g_new0(Tally, PARTS);
        g_autofree Tally *in_order = g_new0(Tally, 1);
        uint64_t inputs = 0;
        for (size_t i = 0; i < PARTS; i++) {
            make_part(&parts[i], i);
            tally_merge(in_order, &parts[i]);
            inputs += parts[i].inputs;
        }
        for (size_t left = PARTS; left > 1; left--) {
            const size_t from = draw(left);
            tally_merge(&parts[(from + 1 + draw(left - 1)) % left], &parts[from]);
            memmove(&parts[from], &parts[left - 1], sizeof *parts);
        }
        assert_memory_equal(&parts[0], in_order, sizeof *in_order);
        assert_int_equal(in_order->inputs, inputs);
    }
}

static uint64_t winner(Finding a, Finding b) {
    static Tally tallies[2];
    a.present = b.present = true;
    tallies[0].worst = a;
    tallies[1].worst = b;
    tally_merge(&tallies[0], &tallies[1]);
    return tallies[0].worst.order;
}

TEST(the_worst_is_the_larger_error_then_a_failure_then_the_earlier) {
    assert_int_equal(winner((Finding){.order = 1, .error = 3}, (Finding){.order = 2, .error = 3.001}), 2);
    assert_int_equal(winner((Finding){.order = 1, .error = 3}, (Finding){.order = 2, .error = 3.000001}), 1);
    assert_int_equal(winner((Finding){.order = 2, .error = 0.007}, (Finding){.order = 1, .error = 0}), 1);
    assert_int_equal(
        winner((Finding){.order = 1, .error = 16}, (Finding){.failed = true, .order = 2, .error = 16.000001}),
        2);
}

TEST(the_plainest_failure_of_each_rule_is_kept) {
    g_autofree Tally *tally = g_new0(Tally, 1);
    const Finding findings[] = {{true, .rule = RULE_NAN, .order = 9},
                                {true, .rule = RULE_NAN, .order = 4},
                                {true, .rule = RULE_EXACT, .order = 7},
                                {true, .beside_undefined = true, .rule = RULE_NAN, .order = 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(findings); i++) {
        tally_add_failures(tally, &findings[i], 2, i);
    }
    assert_int_equal(tally_failures(tally), 8);
    assert_int_equal(cells_first_of(tally->cells, RULE_NAN, 0)->example->order, 4);
    assert_int_equal(cells_first_of(tally->cells, RULE_NAN, 0)->count, 6);
    assert_int_equal(cells_first_of(tally->cells, RULE_EXACT, 0)->example->order, 7);
    assert_null(cells_first_of(tally->cells, RULE_SIGN, 0));
    tally_clear(tally);
}

// The scan dismisses what is under this limit, so the worst input would otherwise depend on the schedule.
TEST(no_error_under_the_limit_outranks_the_worst_so_far) {
    for (size_t trial = 0; trial < 100 * TRIALS; trial++) {
        const double held = ldexp(1 + ldexp((double)draw(1 << 19), -19), (int)draw(24) - 10);
        const WorstSoFar so_far = {error_rank(held, draw(2)), 5};
        const uint64_t order = draw(2) ? 4 : 6;
        const double limit = error_to_outrank(&so_far, order);
        assert_true(limit == 0 || !outranks(error_rank(nextafter(limit, 0), false), order, &so_far));
        assert_true(held < 0x1p-7 || fabs(limit / held - 1) < 0x1p-15);
    }
    assert_true(error_to_outrank(&(WorstSoFar){.rank = -1}, 0) == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(merging_is_associative_and_commutative),
        cmocka_unit_test(the_worst_is_the_larger_error_then_a_failure_then_the_earlier),
        cmocka_unit_test(the_plainest_failure_of_each_rule_is_kept),
        cmocka_unit_test(no_error_under_the_limit_outranks_the_worst_so_far),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
