// Where the spec gives latitude, how far it goes: relaxed formulas, flushing, build options and --max-ulp.
#include "common/engines/elementwise/notes.h"
#include "common/engines/elementwise/variant.h"
#include "reference/interval.h"
#include "tests/support/judging.h"
#include "tests/support/planning.h"
#include "tests/support/testing.h"

// The call is "ARGUMENTS = RESULTS", and the verdict is as verdict_name gives it.
typedef struct {
    const char *group, *call, *verdict;
} Row;

static Subject subject_named(const char *name, const Settings *settings) {
    return variant_of(group_named(name), PROGRAM_PLAIN, settings).subject;
}

static void check_rows(const char *options, double max_ulp, const Row *rows) {
    Settings *settings = made_up_settings();
    g_strlcpy(settings->build_options, options, sizeof settings->build_options);
    settings->max_ulp = max_ulp;
    for (; rows->group; rows++) {
        const Subject subject = subject_named(rows->group, settings);
        Arguments in = {{0}};
        uint64_t got[MAX_OUTPUTS] = {0};
        read_call(&subject, rows->call, &in, got);
        const Truths exact = subject_truths(&subject, BY_REFERENCE, in);
        const char *verdict = verdict_name(judge_every_way(&subject, in, &exact, got));
        if (!g_str_equal(verdict, rows->verdict)) {
            fail_msg("%s %s: %s, not %s", rows->group, rows->call, verdict, rows->verdict);
        }
    }
}

#define CHECK_UNDER(options, max_ulp, ...) check_rows(options, max_ulp, (const Row[]){__VA_ARGS__, {0}})
#define CHECK(...) CHECK_UNDER("", DOUBLE_INFINITY, __VA_ARGS__)

// The comments give the ends of each interval, worked out by hand from the table.
TEST(a_relaxed_result_is_within_8192_ulp_or_the_formulas_interval) {
    CHECK({"pow.float.relaxed", "3 2 = 0x1.204p3", "pass"},
          {"pow.float.relaxed", "3 2 = 0x1.204002p3", "ulp-budget"},
          {"pow.float.relaxed", "3 2 = 42", "ulp-budget"}, {"powr.float.relaxed", "3 2 = 42", "ulp-budget"},
          {"pow.float.relaxed", "0 2 = 42", "ulp-budget"}, {"pow.float.relaxed", "-2 3 = 8", "sign"},
          {"pow.float.relaxed", "-2 3 = 0", "ulp-budget"}, {"pow.float.relaxed", "2 3 = nan", "nan"},
          {"cosh.float.relaxed", "1 = 1", "ulp-budget"}, {"tan.float.relaxed", "1 = 42", "ulp-budget"},
          // 2^(+-2^20 * 2^-21)
          {"pow.float.relaxed", "1 0x1p20 = 1.4142", "pass"},
          {"pow.float.relaxed", "1 0x1p20 = 1.4143", "ulp-budget"},
          {"powr.float.relaxed", "1 0x1p20 = 0.70711", "pass"},
          {"powr.float.relaxed", "1 0x1p20 = 0.7071", "ulp-budget"},
          {"pown.float.relaxed", "-1 1048577 = -1.4142", "pass"},
          {"pown.float.relaxed", "-1 1048577 = -1.4143", "ulp-budget"},
          // +-2^-11 / (1 - 2^-11)
          {"tan.float.relaxed", "0 = 0.0004885", "pass"},
          {"tan.float.relaxed", "0 = 0.0004886", "ulp-budget"},
          {"tanpi.float.relaxed", "0 = -0.0004885", "pass"},
          {"tanpi.float.relaxed", "0 = -0.0004886", "ulp-budget"},
          // 2^-21 from log, and 3 ulp of 1 + 2^-30 from exp.
          {"log1p.float.relaxed", "0 = -0x1p-21", "pass"},
          {"log1p.float.relaxed", "0 = -0x1.001p-21", "ulp-budget"},
          {"expm1.float.relaxed", "0x1p-30 = 0x3p-23", "pass"},
          {"expm1.float.relaxed", "0x1p-30 = 0x4p-23", "ulp-budget"},
          // Near 0 these may only return x.
          {"sinh.float.relaxed", "0x1p-30 = 0", "ulp-budget"},
          {"tanh.float.relaxed", "0x1p-30 = 0", "ulp-budget"},
          {"atanh.float.relaxed", "0x1p-30 = 0", "ulp-budget"},
          // The sum cancels to 0.005 +- 3 * 2^-17, less the rounding of x * x + 1.
          {"asinh.float.relaxed", "-100 = -5.302", "pass"},
          {"asinh.float.relaxed", "-100 = -5.31", "ulp-budget"},
          {"asinh.float.relaxed", "100 = 5.303", "ulp-budget"});
}

TEST(only_a_formula_without_a_bound_leaves_a_result_unjudged) {
    CHECK(
        {"tan.float.relaxed", "4 = 42", "unbounded-formula"}, {"tan.float.relaxed", "4 = 1.1578213", "pass"},
        {"tan.float.relaxed", "1.5707 = -42", "unbounded-formula"},
        {"tan.float.relaxed", "1.57 = -42", "sign"}, {"tanh.float.relaxed", "44 = nan", "unbounded-formula"},
        {"tanh.float.relaxed", "42 = 0.99", "ulp-budget"},
        {"acosh.float.relaxed", "0x1p64 = inf", "unbounded-formula"},
        {"acosh.float.relaxed", "0x1p63 = inf", "ulp-budget"},
        {"atan2.float.relaxed", "1 0x1p63 = 1", "unbounded-formula"},
        {"atan2.float.relaxed", "1 0x1p62 = 1", "ulp-budget"},
        {"pow.float.relaxed", "1 0x1p30 = 42", "unbounded-formula"},
        {"pow.float.relaxed", "1 0x1p27 = -42", "sign"}, {"pow.float.relaxed", "0 0 = 5", "undefined"},
        {"pow.float.relaxed", "-2 0.5 = 5", "undefined"}, {"pow.float.relaxed", "-1 0x1p25 = 5", "undefined"},
        {"pow.float.relaxed", "2 200 = 5", "undefined"});
}

// Returns how many of the inputs were tried with a wrong result.
static size_t check_formula(const Subject *subject, const ArgumentBlock *block) {
    size_t tried = 0;
    for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
        const Arguments in = {{block->bits[0][lane] & UINT32_MAX, block->bits[1][lane] & UINT32_MAX}};
        const Truths truths = subject_truths(subject, BY_SCREEN, in);
        const Bound bound = judge_bound(subject, in);
        if (judge_input(subject, bound, &truths) != JUDGED_PASS) {
            continue;
        }
        const Interval near = widened(point(truths.outputs[0].high), bound);
        const Interval formula = subject->rules.formula(in, subject->rules.embedded);
        assert_false(formula.most < near.least || formula.least > near.most);
        const Interval permitted = rounded_outward(hull(near, formula));
        const double past[] = {permitted.least - 0x1p-20 * fabs(permitted.least) - 0x1p-120,
                               permitted.most + 0x1p-20 * fabs(permitted.most) + 0x1p-120};
        const bool flushes =
            is_subnormal_bits(FLOAT_FORMAT, in.bits[0]) || is_subnormal_bits(FLOAT_FORMAT, in.bits[1]);
        for (size_t side = 0; side < 2 && !flushes && isfinite(past[1] - past[0]); side++, tried++) {
            const uint64_t got[MAX_OUTPUTS] = {encode_real(FLOAT_FORMAT, past[side])};
            assert_int_not_equal(judge(subject, in, &truths, got).outcome, JUDGED_PASS);
        }
    }
    return tried;
}

TEST(every_formula_is_near_its_function_and_bounds_many_of_its_inputs) {
    static Stream stream;
    static ArgumentBlock block;
    Settings *settings = made_up_settings();
    size_t count = 0;
    for (Group group = BEFORE_FIRST_GROUP; group_next(&group);) {
        const RelaxedBudget *relaxed = &catalog_function(group.function)->relaxed;
        if (group.mode == MODE_RELAXED && group.form == FORM_BUFFER && relaxed->text &&
            strstr(relaxed->text, " or ")) {
            settings->device.capabilities.embedded = count++ % 2;
            const Variant variant = variant_of(group, PROGRAM_PLAIN, settings);
            job_stream(&(Job){group, {.kind = INPUTS_AIMED, .seed = 1}, .settings = settings}, &variant,
                       &stream);
            stream_fill(&stream, 0, &block);
            if (check_formula(&variant.subject, &block) < BLOCK_LANES / 8) {
                fail_msg("%s has few bounded inputs", case_name(group, V1).text);
            }
        }
    }
    assert_int_equal(count, 21 + 9); // The table's, and the half_ functions.
}

TEST(a_relaxed_half_function_may_do_as_its_namesake) {
    CHECK({"half_sin.float.relaxed", "0 = 0x1p-11", "borrowed-formula"},
          {"half_sin.float.relaxed", "0 = 0x1p-10", "ulp-budget"},
          {"half_sin.float.strict", "0x1p-20 = 0x1p-11", "ulp-budget"},
          {"half_cos.float.relaxed", "4 = 0", "unbounded-formula"},
          {"half_log2.float.relaxed", "1 = 0x1p-21", "borrowed-formula"},
          {"half_log2.float.relaxed", "8 = 3.01", "ulp-budget"},
          {"half_powr.float.relaxed", "0x1.fffffep-1 0x1.fffffep+22 = 0x1.ddf6acp-1", "borrowed-formula"},
          {"half_divide.float.relaxed", "0x1p127 0x1p127 = 0", "unbounded-formula"},
          {"half_divide.float.relaxed", "1 1 = 0", "ulp-budget"});
}

TEST(the_users_budget_loosens_nothing_and_leaves_absolute_bounds_alone) {
    CHECK_UNDER("", 1e9, {"pow.float.relaxed", "3 2 = 10", "ulp-budget"},
                {"pow.float.relaxed", "1 0x1p20 = 1.4", "pass"},
                {"tan.float.relaxed", "4 = 1e30", "ulp-budget"},
                {"sin.float.relaxed", "1 = 0.84", "absolute-budget"},
                {"mix.float.strict", "0 1e30 0.5 = 5.000001e29", "pass"});
    CHECK_UNDER("", 1e5, {"pow.float.relaxed", "1 0x1p20 = 1.001", "pass"},
                {"pow.float.relaxed", "1 0x1p20 = 1.4", "ulp-budget"});
    CHECK_UNDER("", 2, {"sin.float.relaxed", "0 = 0x1p-11", "pass"},
                {"sin.float.relaxed", "0 = 0x1p-10", "absolute-budget"},
                {"log.float.relaxed", "1 = 0x1p-21", "pass"},
                {"log2.float.relaxed", "8 = 0x1.800006p1", "ulp-budget"},
                {"pow.float.relaxed", "3 2 = 0x1.200006p3", "ulp-budget"});
}

TEST(a_tolerance_reads_the_result) {
    CHECK({"smoothstep.float.ftz", "0x1p-115 0x1p-114 0x1.8p-115 = 1e30", "absolute-budget"},
          {"smoothstep.float.ftz", "0x1p-115 0x1p-114 0x1.8p-115 = 0", "absolute-budget"},
          {"smoothstep.float.ftz", "0x1p-125 0x1p-124 0x1.4p-125 = 0", "pass"},
          {"smoothstep.float.ftz", "0x1p-125 0x1p-124 0x1.4p-125 = 1", "absolute-budget"},
          {"smoothstep.float.strict", "0x1p-125 0x1p-124 0x1.4p-125 = 0", "absolute-budget"},
          {"smoothstep.float.relaxed", "0 0x1p100 1 = 1", "pass"},
          {"smoothstep.float.relaxed", "0 0x1p100 1 = 2", "absolute-budget"},
          {"lgamma_r.float.strict", "nan = nan -1", "pass"},
          {"lgamma_r.float.strict", "nan = nan 42", "exact"},
          {"lgamma_r.float.relaxed", "-0.5 = 1.2655121 1", "exact"});
}

TEST(flushing_excuses_only_what_it_explains) {
    CHECK({"clamp.float.ftz", "5 0x1p-140 0x1p-130 = 42", "correct-rounding"},
          {"log.float.relaxed", "0x1p-140 = 42", "undefined-flushed"},
          {"log.float.ftz", "0x1p-140 = 42", "ulp-budget"},
          {"pow.float.relaxed", "0x1p-140 0.5 = 42", "ulp-budget"},
          {"ceil.float.ftz", "-0x1p-140 = -0", "pass"}, {"ceil.float.ftz", "-0x1p-140 = 0", "prescribed"},
          {"ceil.float.ftz", "0x1p-140 = -0", "pass"},
          {"ldexp.float.ftz", "0x1p-140 0 = 0", "prescribed-flushed"},
          {"sqrt.float.ftz", "-0x1p-140 = -0", "prescribed-flushed"},
          {"minmag.float.relaxed", "-0x1p-149 0 = -0x1p-149", "partly-flushed"},
          {"minmag.float.ftz", "-0x1p-149 0 = -0x1p-149", "correct-rounding"},
          {"minmag.float.relaxed", "-0x1p-149 0 = 1", "correct-rounding"},
          {"remquo.float.relaxed", "0x1.fffffcp-127 0x1p-126 = 0x1.fffffcp-127 0", "partly-flushed"},
          {"remquo.float.relaxed", "0x1.fffffcp-127 0x1p-126 = 0x1.fffffcp-127 1", "partly-flushed"},
          {"remquo.float.relaxed", "0x1.fffffcp-127 0x1p-126 = 0x1.fffffcp-127 5", "correct-rounding"});
}

TEST(a_nan_has_a_sign_where_the_function_sets_it) {
    CHECK({"copysign.float.strict", "nan -1 = -nan", "pass"},
          {"copysign.float.strict", "nan -1 = nan", "prescribed"},
          {"copysign.double.strict", "-nan 1 = -nan", "prescribed"},
          {"copysign.half.strict", "-nan 1 = nan", "pass"},
          {"copysign.float.strict", "snan -1 = nan", "pass"}, {"fabs.float.strict", "-nan = nan", "pass"},
          {"fabs.double.strict", "-nan = -nan", "nan-sign"}, {"sqrt.float.strict", "nan = -nan", "pass"});
}

TEST(finite_math_waives_accuracy_but_not_relations) {
    CHECK_UNDER(
        "-cl-finite-math-only", DOUBLE_INFINITY, {"pow.float.strict", "3 2 = 10", "pass"},
        {"pow.half.strict", "3 2 = 10", "ulp-budget"}, {"ilogb.double.strict", "8 = 2", "waived-integer"},
        {"isless.double.strict", "1 2 = 0", "exact"}, {"pow.float.relaxed", "3 2 = 10", "ulp-budget"});
}

TEST(signed_overflow_must_wrap_only_where_the_cts_runs_it) {
    CHECK({"mad24.int.strict.buffer", "3 -65535 -2147483648 = -196605", "exact"},
          {"mad24.int.strict.literal", "3 -65535 -2147483648 = -196605", "undefined"},
          {"mad24.int.noopt.buffer", "3 -65535 -2147483648 = -196605", "undefined"},
          {"mad24.int.strict.literal", "3 65535 -2147483648 = 0", "exact"},
          {"mad24.uint.strict.literal", "3 65535 0xffffffff = 0", "exact"},
          {"mul24.int.strict.literal", "65536 32768 = 0", "undefined"},
          {"mul24.int.strict.literal", "65536 -32768 = 0", "exact"},
          {"mad_hi.long.strict.nested", "-1 1 -9223372036854775808 = 0", "undefined"},
          {"mad_hi.char.strict.literal", "64 4 127 = 0", "undefined"},
          {"mad_hi.char.strict.literal", "64 4 126 = 0", "exact"});
}

static void check_note(const char *group, const char *call, const char *expected) {
    const Subject subject = subject_named(group, made_up_settings());
    Arguments in = {{0}};
    read_call(&subject, call, &in, (uint64_t[MAX_OUTPUTS]){0});
    g_autoptr(GString) note = g_string_new(NULL);
    explain_failure(&subject, in, note);
    assert_string_equal(note->str, expected);
}

TEST(a_failure_says_who_demands_what) {
    check_note("mad24.int.strict.buffer", "1 1 2147483647 = 0",
               "only the Khronos CTS demands that this signed overflow wraps");
    check_note("mad24.int.strict.buffer", "1 1 1 = 0", "");
    check_note("sinh.float.relaxed", "0x1p-10 = 0",
               "the permitted formula gives 0.0009765625 to 0.0009765625");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_relaxed_result_is_within_8192_ulp_or_the_formulas_interval),
        cmocka_unit_test(only_a_formula_without_a_bound_leaves_a_result_unjudged),
        cmocka_unit_test(every_formula_is_near_its_function_and_bounds_many_of_its_inputs),
        cmocka_unit_test(a_relaxed_half_function_may_do_as_its_namesake),
        cmocka_unit_test(the_users_budget_loosens_nothing_and_leaves_absolute_bounds_alone),
        cmocka_unit_test(a_tolerance_reads_the_result),
        cmocka_unit_test(flushing_excuses_only_what_it_explains),
        cmocka_unit_test(a_nan_has_a_sign_where_the_function_sets_it),
        cmocka_unit_test(finite_math_waives_accuracy_but_not_relations),
        cmocka_unit_test(signed_overflow_must_wrap_only_where_the_cts_runs_it),
        cmocka_unit_test(a_failure_says_who_demands_what),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
