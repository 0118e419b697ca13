// Every rule of the judge, on calls whose right verdicts follow from the spec's text.
#include "reference/math/power.h"

#include <glib.h>

#include "tests/support/judging.h"
#include "tests/support/testing.h"

#define INF DOUBLE_INFINITY
#define QNAN DOUBLE_NAN
#define SIGNALING __builtin_nans("")
#define FLOAT_MAX 0x1.fffffep127
#define TINY 0x1p-149

// The verdict is "pass", "undefined", or the name of the rule broken or the observation made.
typedef struct {
    double x, y, got;
    const char *verdict;
} Row;

static Subject under(const Definition *definition, Type type, double ulps) {
    Subject subject = subject_of(definition, NULL, type);
    subject.rules.bound = (Bound){ulps, 0, BINDING};
    return subject;
}

static uint64_t bits_for(Format format, double value) {
    const bool signaling = isnan(value) && bits_of(magnitude(value)) < quiet_nan_bits(DOUBLE_FORMAT);
    return !is_real(format) ? (uint64_t)(int64_t)value & all_bits(format)
           : signaling      ? infinity_bits(format) + 1
                            : encode_real(format, value);
}

static Verdict check_both(const Subject *subject, Row row, double stored) {
    const Arguments in = {{bits_for(subject->format, row.x), bits_for(subject->argument_formats[1], row.y)}};
    const uint64_t got[] = {bits_for(subject->format, row.got), bits_for(subject->format, stored)};
    const Truths exact = subject_truths(subject, BY_REFERENCE, in);
    const Verdict verdict = judge_every_way(subject, in, &exact, got);
    if (!g_str_equal(verdict_name(verdict), row.verdict)) {
        fail_msg("%s (%a, %a) = %a: %s, not %s", type_name(subject->type), row.x, row.y, row.got,
                 verdict_name(verdict), row.verdict);
    }
    return verdict;
}

static Verdict check(const Subject *subject, Row row) {
    return check_both(subject, row, 0);
}

static void check_rows(const Subject *subject, const Row *rows) {
    for (; rows->verdict; rows++) {
        check(subject, *rows);
    }
}

#define CHECK(subject, ...) check_rows(&(subject), (const Row[]){__VA_ARGS__, {0}})

// In every type, `got` passes and nothing near it does. The row's verdict is that on a zero of the other
// sign.
static void check_table(const Definition *definition, double ulps, const Row *rows) {
    for (; rows->verdict; rows++) {
        for (Type type = TYPE_HALF; type <= TYPE_DOUBLE; type++) {
            const Subject subject = under(definition, type, ulps);
            const double want = rows->got;
            const uint64_t bits = encode_real(subject.format, want);
            const char *miss = isnan(want) ? "nan" : "prescribed";
            check(&subject, (Row){rows->x, rows->y, want, "pass"});
            check(&subject, (Row){rows->x, rows->y, isnan(want) ? 1 : QNAN, "nan"});
            check(&subject,
                  (Row){rows->x, rows->y, isnan(want) ? 0 : -want, want == 0 ? rows->verdict : miss});
            const double beside =
                isnan(want) ? INF : decode_real(subject.format, isinf(want) ? bits - 1 : bits + 1);
            check(&subject, (Row){rows->x, rows->y, beside, miss});
        }
    }
}

#define TABLE(definition, ulps, ...) check_table(&(definition), ulps, (const Row[]){__VA_ARGS__, {0}})
#define LISTED(x, y, result) \
    { x, y, result, "prescribed" }
#define LIMIT(x, y, result) \
    { x, y, result, "zero-sign" }

// clang-format off
TEST(the_edge_cases_of_pow) {
    TABLE(pow_definition, 16,
          LISTED(QNAN, 0, 1), LISTED(-3, -0.0, 1), LISTED(INF, 0, 1), LISTED(0, 0, 1),
          LISTED(1, QNAN, 1), LISTED(1, 2.5, 1), LISTED(1, -INF, 1),
          LISTED(QNAN, 2, QNAN), LISTED(2, QNAN, QNAN), LISTED(-1, QNAN, QNAN), LISTED(0, QNAN, QNAN),
          LISTED(0, -3, INF), LISTED(-0.0, -3, -INF),
          LISTED(-0.0, -2, INF), LISTED(-0.0, -0.5, INF), LISTED(0, -INF, INF), LISTED(-0.0, -INF, INF),
          LISTED(0, 3, 0), LISTED(-0.0, 3, -0.0), LISTED(-0.0, 2047, -0.0),
          LISTED(-0.0, 2, 0), LISTED(-0.0, 0.5, 0), LISTED(-0.0, INF, 0), LISTED(-0.0, 4096, 0),
          LISTED(-1, INF, 1), LISTED(-1, -INF, 1),
          LISTED(0.5, -INF, INF), LISTED(-0.5, -INF, INF), LISTED(0.5, INF, 0), LISTED(-0.5, INF, 0),
          LISTED(2, -INF, 0), LISTED(-2, -INF, 0), LISTED(2, INF, INF), LISTED(-2, INF, INF),
          LISTED(-INF, -3, -0.0), LISTED(-INF, -2, 0), LISTED(-INF, -0.5, 0), LISTED(-INF, -INF, 0),
          LISTED(-INF, 3, -INF), LISTED(-INF, 2, INF), LISTED(-INF, 0.5, INF), LISTED(-INF, INF, INF),
          LISTED(INF, -0.5, 0), LISTED(INF, 0.5, INF),
          LISTED(-4, 0.5, QNAN), LISTED(-1, -1.5, QNAN));
}

TEST(the_edge_cases_of_powr) {
    TABLE(powr_definition, 16,
          LISTED(-2, 2, QNAN), LISTED(-INF, 1, QNAN), LISTED(-1, 0, QNAN), LISTED(-0.5, INF, QNAN),
          LISTED(QNAN, 0, QNAN), LISTED(QNAN, 2, QNAN), LISTED(1, QNAN, QNAN), LISTED(0, QNAN, QNAN),
          LISTED(0, 0, QNAN), LISTED(-0.0, -0.0, QNAN), LISTED(INF, 0, QNAN), LISTED(INF, -0.0, QNAN),
          LISTED(3, 0, 1), LISTED(0.5, -0.0, 1),
          LISTED(0, -3, INF), LISTED(-0.0, -3, INF), LISTED(-0.0, -INF, INF),
          LISTED(0, 3, 0), LISTED(-0.0, 3, 0), LISTED(-0.0, INF, 0),
          LISTED(1, -2.5, 1), LISTED(1, INF, QNAN), LISTED(1, -INF, QNAN),
          LIMIT(INF, -2, 0), LIMIT(INF, 2, INF),
          LIMIT(0.5, -INF, INF), LIMIT(0.5, INF, 0), LIMIT(2, -INF, 0), LIMIT(2, INF, INF));
}

TEST(the_edge_cases_of_pown) {
    TABLE(pown_definition, 16,
          LISTED(0, 0, 1), LISTED(-INF, 0, 1), LISTED(QNAN, 0, 1), LISTED(-7, 0, 1),
          LISTED(0, -3, INF), LISTED(-0.0, -3, -INF), LISTED(-0.0, -2, INF), LISTED(-0.0, INT32_MIN, INF),
          LISTED(0, 3, 0), LISTED(-0.0, 3, -0.0), LISTED(-0.0, INT32_MAX, -0.0), LISTED(-0.0, 2, 0),
          LIMIT(-INF, 2, INF), LIMIT(-INF, -2, 0), LIMIT(-INF, 16777217, -INF), LIMIT(-INF, -3, -0.0),
          LIMIT(INF, 3, INF), LIMIT(INF, -3, 0), LIMIT(INF, 2, INF), LIMIT(INF, -2, 0), LIMIT(QNAN, 1, QNAN));
}

TEST(the_edge_cases_of_ldexp) {
    TABLE(ldexp_definition, 0,
          LISTED(0, INT32_MAX, 0), LISTED(-0.0, 5, -0.0), LISTED(INF, INT32_MIN, INF), LISTED(-INF, -5, -INF),
          LISTED(-1.5, 0, -1.5), LISTED(QNAN, -1, QNAN), LISTED(QNAN, 0, QNAN));
}
// clang-format on

TEST(exact_powers_get_the_budget) {
    const Subject pow = under(&pow_definition, TYPE_FLOAT, 16);
    CHECK(pow, {3, 2, 0x1.20002p3, "pass"}, {3, 2, 0x1.200022p3, "ulp-budget"}, {3, 1, 0x1.7fffep1, "pass"},
          {2, 3, 0x1.00001p3, "pass"}, {2, 3, 0x1.000012p3, "ulp-budget"}, {2, 3, 0x1.ffffep2, "pass"},
          {2, 3, 0x1.ffffdep2, "ulp-budget"}, {-1, 3, -0x1.000002p0, "pass"}, {-1, 3, 1, "ulp-budget"},
          {-1, 0x1p24, 1, "pass"}, {2, 3, QNAN, "nan"});
    const Subject pown = under(&pown_definition, TYPE_FLOAT, 16);
    CHECK(pown, {1, 5, 0x1.000002p0, "pass"}, {-1, 16777217, -1, "pass"}, {-1, 16777217, 1, "ulp-budget"},
          {-1, INT32_MIN, 1, "pass"});
    // The square root of 2 is 0x1.6a09e667f3bcc908b2fb1366ea957d3ep0.
    assert_true(fabs(check(&pow, (Row){2, 0.5, 0x1.6a09e6p0, "pass"}).most_error - 0x0.33f9de648459p0) <
                1e-12);
    const Subject wide = under(&pow_definition, TYPE_DOUBLE, 16);
    assert_true(fabs(check(&wide, (Row){2, 0.5, 0x1.6a09e667f3bdcp0, "pass"}).most_error -
                     (16 - 0x0.908b2fb1366eap0)) < 1e-12);
    check(&wide, (Row){2, 0.5, 0x1.6a09e667f3bddp0, "ulp-budget"});
}

TEST(overflow_may_come_early_within_the_budget) {
    const Subject single = under(&pow_definition, TYPE_FLOAT, 16);
    CHECK(single, {0x1.ffffep127, 1, INF, "pass"}, {0x1.ffffdep127, 1, INF, "ulp-budget"},
          {FLOAT_MAX, 1, -INF, "ulp-budget"}, {2, 128, FLOAT_MAX, "pass"},
          {2, 128.5, FLOAT_MAX, "ulp-budget"}, {2, 1e30, INF, "pass"}, {2, 1e30, FLOAT_MAX, "ulp-budget"},
          {-2, 129, INF, "ulp-budget"});
    const Subject wide = under(&pow_definition, TYPE_DOUBLE, 16);
    CHECK(wide, {-0x1.ffffffffffffp1023, 1, -INF, "pass"}, {0x1.fffffffffffefp1023, 1, INF, "ulp-budget"});
    const Subject half = under(&pow_definition, TYPE_HALF, 4);
    CHECK(half, {65408, 1, INF, "pass"}, {65376, 1, INF, "ulp-budget"});
    const Subject ldexp = under(&ldexp_definition, TYPE_FLOAT, 0);
    CHECK(ldexp, {0x1.fffffep0, 127, INF, "correct-rounding"}, {1, 128, FLOAT_MAX, "correct-rounding"},
          {-TINY, INT32_MAX, -INF, "pass"});
}

TEST(correct_rounding_is_one_value) {
    Subject ldexp = under(&ldexp_definition, TYPE_FLOAT, 0);
    CHECK(ldexp, {3, -150, 2 * TINY, "pass"}, {3, -150, TINY, "correct-rounding"},
          {5, -150, 2 * TINY, "pass"}, {5, -150, 3 * TINY, "correct-rounding"}, {1, -150, 0, "pass"},
          {1, -150, TINY, "correct-rounding"}, {0x1.000002p0, -150, TINY, "pass"},
          {-1, INT32_MIN, -0.0, "pass"}, {-1, -150, 0, "correct-rounding"}, {TINY, 276, 0x1p127, "pass"});
    ldexp.rules.rounding = TOWARD_ZERO;
    CHECK(ldexp, {-3, -150, -TINY, "pass"}, {3, -150, 2 * TINY, "correct-rounding"},
          {1, 128, FLOAT_MAX, "pass"}, {1, INT32_MAX, FLOAT_MAX, "pass"}, {1, 128, INF, "correct-rounding"},
          {INF, 1, INF, "pass"});
    Subject pow = under(&pow_definition, TYPE_HALF, 1);
    pow.rules.rounding = TOWARD_ZERO;
    CHECK(pow, {2, 1000, 65504, "pass"}, {2, 1000, INF, "pass"}, {2, 1000, -65504, "ulp-budget"},
          {2, 15, 65504, "ulp-budget"}, {2, INF, 65504, "prescribed"});
}

TEST(faults_of_real_drivers) {
    const Subject single = under(&ldexp_definition, TYPE_FLOAT, 0);
    CHECK(single, {-0x1.857a02p-7, -129, -0x1.8578p-136, "pass"},
          {-0x1.857a02p-7, -129, -0x1.858p-136, "correct-rounding"},
          {0x1.e97fep+115, -257, 0x1.eap-142, "pass"},
          {0x1.e97fep+115, -257, 0x1.e8p-142, "correct-rounding"});
    const Subject wide = under(&ldexp_definition, TYPE_DOUBLE, 0);
    CHECK(wide, {-0x1.fa0051f301a02p-8, -1025, -0x0.003f400a3e603p-1022, "pass"},
          {-0x1.fa0051f301a02p-8, -1025, -0x0.003f400a3e604p-1022, "correct-rounding"});
    const Subject pow = under(&pow_definition, TYPE_DOUBLE, 16);
    CHECK(pow, {0x1.68e0437f3a54ap-721, 0x1.ec89f62d4f006p+173, 0, "pass"},
          {0x1.68e0437f3a54ap-721, 0x1.ec89f62d4f006p+173, INF, "ulp-budget"});
    const Subject pown = under(&pown_definition, TYPE_DOUBLE, 16);
    CHECK(pown, {-2, -1075, 0, "zero-sign"}, {-2, -1075, -0.0, "pass"});
    const Subject narrow = under(&pown_definition, TYPE_FLOAT, 16);
    CHECK(narrow, {-0x1.c5f534p-8, 21, 0, "zero-sign"}, {-2, -145, 0, "zero-sign"},
          {-2, -144, 0, "ulp-budget"});
}

// Each row's verdict holds where flushing is not permitted. Where it is, the verdict is `flushed`.
static void check_flushing(Subject subject, const char *flushed, const Row *rows) {
    check_rows(&subject, rows);
    subject.rules.may_flush = true;
    for (; rows->verdict; rows++) {
        check(&subject, (Row){rows->x, rows->y, rows->got, flushed ? flushed : rows->verdict});
    }
}

#define FLUSHING(subject, flushed, ...) check_flushing(subject, flushed, (const Row[]){__VA_ARGS__, {0}})

TEST(the_four_results_that_flushing_permits) {
    const Subject pow = under(&pow_definition, TYPE_FLOAT, 16);
    const Subject ldexp = under(&ldexp_definition, TYPE_FLOAT, 0);
    FLUSHING(pow, "pass", {2, -130, 0x1p-130, "pass"}, {0x1p-130, 0.5, 0x1p-65, "pass"});
    // Item 2: a conforming result is subnormal before rounding.
    FLUSHING(pow, "pass", {2, -130, 0, "ulp-budget"}, {2, -130, -0.0, "ulp-budget"},
             {0x1.00001ep-126, 1, 0, "ulp-budget"});
    FLUSHING(ldexp, "pass", {0x1.fffffep0, -127, 0, "correct-rounding"}, {-1, -200, 0, "correct-rounding"});
    // Item 3: any subnormal arguments are zeros of either sign.
    FLUSHING(pow, "pass", {0x1p-127, -1, INF, "ulp-budget"}, {0x1p-127, -1, -INF, "ulp-budget"});
    FLUSHING(pow, "prescribed-flushed", {-2, TINY, 1, "nan"}, {-TINY, TINY, 0, "nan"},
             {-TINY, TINY, 1, "nan"}, {-TINY, 0.5, 0, "nan"});
    FLUSHING(ldexp, "pass", {TINY, 200, 0, "correct-rounding"}, {TINY, 200, -0.0, "correct-rounding"});
    FLUSHING(pow, "prescribed-flushed", {0, TINY, 1, "prescribed"});
    FLUSHING(ldexp, "prescribed-flushed", {TINY, 0, -0.0, "prescribed"});
    // And nothing else.
    FLUSHING(pow, NULL, {0x1.00002p-126, 1, 0, "ulp-budget"}, {2, -130, 0x1p-126, "ulp-budget"},
             {0x1p-126, -1, INF, "ulp-budget"}, {0x1p-127, -2, -INF, "ulp-budget"},
             {-0.0, 3, 0, "prescribed"}, {TINY, 0.5, -0.0, "ulp-budget"}, {TINY, 0.5, QNAN, "nan"});
    FLUSHING(ldexp, NULL, {1, -126, 0, "correct-rounding"}, {0x1p-126, 0, 0, "prescribed"},
             {3, -150, TINY, "correct-rounding"});
}

TEST(what_flushing_explains_is_no_error) {
    Subject pow = under(&pow_definition, TYPE_FLOAT, 16);
    // 2^128 (1 - 2^-21 + ...), and 4.5 times the smallest subnormal.
    const Row rows[] = {{0x1.000008p-128, -1, INF, "pass"}, {0x1.8p-74, 2, 0, "pass"}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        pow.rules.may_flush = false;
        assert_true(check(&pow, rows[i]).most_error > 4);
        pow.rules.may_flush = true;
        assert_true(check(&pow, rows[i]).most_error == 0);
    }
}

BINARY_REFERENCE(sum_reference, mpfr_add)
static const Screen no_screen;
static const Definition sum = {
    ROLE_SAME, {ROLE_SAME, ROLE_SAME}, .real = sum_reference, .screen = &no_screen};

static int fused_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    MPFR_DECL_INIT(scale, 2);
    mpfr_set_ui_2exp(scale, 1, 100, MPFR_RNDN);
    return mpfr_fmma(result, in->x, scale, in->y, in->y, rounding);
}

TEST(a_result_of_flushed_arguments_may_be_flushed) {
    // x * 2^100 + y * y is normal. With x flushed it is 2^-140, and item 4 alone makes that zero.
    const Definition fused = {
        ROLE_SAME, {ROLE_SAME, ROLE_SAME}, .real = fused_reference, .screen = &no_screen};
    FLUSHING(under(&fused, TYPE_FLOAT, 0), "pass", {TINY, 0x1p-70, 0x1p-140, "correct-rounding"},
             {TINY, 0x1p-70, -0.0, "correct-rounding"});
    FLUSHING(under(&fused, TYPE_FLOAT, 0), NULL, {TINY, 0x1p-60, 0, "correct-rounding"});
}

TEST(a_signaling_nan_may_act_as_either_kind) {
    const Subject pow = under(&pow_definition, TYPE_FLOAT, 16);
    CHECK(pow, {SIGNALING, 0, 1, "pass"}, {SIGNALING, 0, QNAN, "pass"}, {1, SIGNALING, QNAN, "pass"},
          {SIGNALING, 0, 2, "prescribed"}, {SIGNALING, 2, 1, "nan"}, {QNAN, 0, QNAN, "nan"},
          {-1, 0.5, SIGNALING, "pass"});
    Definition quiet = sum;
    quiet.nan_must_be_quiet = true;
    const Subject strict = under(&quiet, TYPE_FLOAT, 0);
    CHECK(strict, {QNAN, 1, QNAN, "pass"}, {QNAN, 1, SIGNALING, "nan"});
}

TEST(options_and_devices_that_loosen_the_rules) {
    Subject pow = under(&pow_definition, TYPE_FLOAT, 16);
    pow.rules.zeros_unsigned = true;
    CHECK(pow, {-0.0, 3, 0, "pass"}, {-2, -201, 0, "pass"}, {-0.0, -3, INF, "pass"},
          {0, -2, -INF, "prescribed"}, {-0.0, 3, TINY, "prescribed"}, {-2, 3, 8, "ulp-budget"});
    Subject add = under(&sum, TYPE_FLOAT, 0);
    add.rules.may_give_plus_zero = add.rules.finite_only = true;
    CHECK(add, {-0.0, -0.0, 0, "pass"}, {0, 0, -0.0, "correct-rounding"}, {INF, 1, 0, "undefined"},
          {1, QNAN, 0, "undefined"}, {FLOAT_MAX, 0x1p103, 0, "undefined"},
          {FLOAT_MAX, 0x1p102, INF, "correct-rounding"});
}

TEST(an_unbounded_result_is_only_measured) {
    Subject powr = under(&powr_definition, TYPE_FLOAT, 8192);
    powr.rules.bound.force = UNBOUNDED;
    CHECK(powr, {3, 2, -5, "pass"}, {3, 0, 0x1.000002p0, "prescribed"}, {-3, 2, 9, "nan"});
    powr.rules.edge_cases_bind = false;
    CHECK(powr, {3, 0, 2, "pass"}, {-3, 2, 9, "no-finite-error"}, {3, 2, QNAN, "no-finite-error"});
    assert_true(check(&powr, (Row){3, 2, 10, "pass"}).most_error == 0x1p20);
}

TEST(the_users_budget_only_tightens) {
    Subject pow = under(&pow_definition, TYPE_FLOAT, 16);
    pow.rules.ceiling = 100;
    CHECK(pow, {3, 2, 0x1.200022p3, "ulp-budget"});
    pow.rules.ceiling = 1;
    CHECK(pow, {3, 2, 0x1.200002p3, "pass"}, {3, 2, 0x1.200004p3, "ulp-budget"},
          {3, 0, 0x1.fffffep-1, "prescribed"});
    pow.rules.bound = (Bound){0, 0x1p-11, BINDING};
    CHECK(pow, {3, 2, 9 + 0x1p-11, "pass"}, {3, 2, 9 + 0x1.008p-11, "absolute-budget"});
}

TEST(two_outputs_are_judged_on_the_same_arguments) {
    Subject both = subject_of(&sum, &pow_definition, TYPE_FLOAT);
    both.rules.may_flush = true;
    check_both(&both, (Row){0x1p-127, -1, -1, "pass"}, INF);
    check_both(&both, (Row){0x1p-127, 0x1p-126, 0x1.8p-126, "pass"}, 1);
    check_both(&both, (Row){0x1p-127, 0x1p-126, 0x1p-126, "pass"}, 0);
    check_both(&both, (Row){0x1p-127, 0x1p-126, 0x1.8p-126, "correct-rounding"}, 0);
    // That the first has no bound does not excuse the second's edge case.
    both.rules.bound = (Bound){8192, 0, UNBOUNDED};
    check_both(&both, (Row){3, 0, 100, "pass"}, 1);
    check_both(&both, (Row){3, 0, 100, "prescribed"}, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_edge_cases_of_pow),
        cmocka_unit_test(the_edge_cases_of_powr),
        cmocka_unit_test(the_edge_cases_of_pown),
        cmocka_unit_test(the_edge_cases_of_ldexp),
        cmocka_unit_test(exact_powers_get_the_budget),
        cmocka_unit_test(overflow_may_come_early_within_the_budget),
        cmocka_unit_test(correct_rounding_is_one_value),
        cmocka_unit_test(faults_of_real_drivers),
        cmocka_unit_test(the_four_results_that_flushing_permits),
        cmocka_unit_test(what_flushing_explains_is_no_error),
        cmocka_unit_test(a_result_of_flushed_arguments_may_be_flushed),
        cmocka_unit_test(a_signaling_nan_may_act_as_either_kind),
        cmocka_unit_test(options_and_devices_that_loosen_the_rules),
        cmocka_unit_test(an_unbounded_result_is_only_measured),
        cmocka_unit_test(the_users_budget_only_tightens),
        cmocka_unit_test(two_outputs_are_judged_on_the_same_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
