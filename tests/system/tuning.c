// What an author of functions uses: --budget, --failures and the plots.
#include <math.h>

#include "tests/support/gate.h"

#define CASES "--inputs=200000 " POW_V1
#define FAILING "--inputs=200000 'sqrt|ldexp.float.strict.buffer.v1|v4' --impl=wrong.cl"

// The square root is 8 steps low from 2 to a million, and ldexp is wrong at one input.
static int plant(void **state) {
    write_scratch_file("wrong.cl",
                       "float impl_sqrt_float(float x) {\n"
                       "    return as_float(as_int(sqrt(x)) - (x >= 2 && x <= 1e6f ? 8 : 0));\n"
                       "}\n"
                       "float impl_ldexp_float(float x, int n) {\n"
                       "    return x == 1 && n == 1 ? 3 : ldexp((double)x, clamp(n, -400, 400));\n"
                       "}\n");
    return plant_usual_faults(state);
}

TEST(an_own_budget_may_be_looser_or_tighter_and_is_a_deviation) {
    // 20 steps across a power of two are up to 40 ulp.
    g_auto(Ran) ran = run_ulpgate(CASES " --impl=off-20.cl --budget=42");
    check_exit(&ran, 0);
    assert_true(number_of(case_of(&ran, POW_V1), "budget_ulp") == 42);
    assert_true(has_text(json_object_get(json_object_get(ran.report, "run"), "deviations"),
                         "--budget 42 replaces the specification's budgets"));
    check_says(1, "--budget=4 ", "ulpgate " CASES " --impl=off-5.cl --budget=4");
    check_says(1, "nan", "ulpgate " CASES " --impl=off-20-nan.cl --budget=42");
    check_says(2, "--budget needs --impl", "ulpgate " CASES " --budget=22");
    check_says(2, "give one", "ulpgate " CASES " --impl=right.cl --budget=22 --max-ulp=2");
}

TEST(a_max_ulp_above_the_budget_says_that_it_has_no_effect) {
    check_says(1, "--max-ulp=22 has no effect on 1 case", "ulpgate " CASES " --impl=off-20.cl --max-ulp=22");
    g_auto(Ran) tighter = run_ulpgate(CASES " --impl=right.cl --max-ulp=2");
    assert_null(strstr(tighter.out, "no effect"));
}

TEST(the_failing_inputs_are_the_same_however_they_were_run_and_fail_again) {
    check_says(
        0, "1000 1 x,y,case,rule,got,want,error,replay",
        "ulpgate " FAILING " --jobs=1 --failures=one.csv; ulpgate " FAILING " --jobs=2 --failures=two.csv; "
        "for i in 1 2; do ulpgate " FAILING " --shard=$i/2 --failures=part.csv --resume=parts; done; "
        "ulpgate --merge parts --failures=merged.csv; cmp one.csv two.csv && cmp one.csv merged.csv && "
        "echo $(grep -c ,sqrt one.csv) $(grep -c ^0x1p+0,1,ldexp.*,0x1.8p+1,0x1p+1, one.csv) $(head -1 "
        "one.csv)");
    g_auto(Ran) ran = run_ulpgate("--impl=wrong.cl --inputs-from=one.csv '*.v1'");
    const json_t *roots = case_of(&ran, "sqrt.float.strict.buffer.v1");
    assert_int_equal(count_of(roots, "inputs"), 1000);
    assert_int_equal(count_of(roots, "failures"), 1000);
    assert_int_equal(count_of(case_of(&ran, "ldexp.float.strict.buffer.v1"), "failures"), 1);
    check_says(2, "holds no inputs of this function", "ulpgate --inputs-from=one.csv cos.float");
    check_says(
        1, "1 of 1 results",
        "tr , '\\t' < one.csv > tabs.csv; ulpgate --impl=wrong.cl --inputs-from=tabs.csv ldexp.float.v1");
    check_says(1, " of 1000 results",
               "sed 's/[^,]*/\"&\"/g; s/,/;/g' one.csv > quoted.csv; "
               "ulpgate --impl=wrong.cl --inputs-from=quoted.csv sqrt.float.v1");
    check_says(2, "spoilt.csv:3: 'a'",
               "(head -2 one.csv; echo a b,2,ldexp.float.strict.buffer.v1) > spoilt.csv; "
               "ulpgate --inputs-from=spoilt.csv ldexp.float.v1");
    check_says(2, "--failures would write over one.csv",
               "ulpgate --inputs-from=one.csv --failures=./one.csv sqrt.float");
    check_says(2, "give --failures to their runs",
               "ulpgate --merge \"$SOURCE_DIR\"/tests/fixtures/v1/part-?.json --failures=old.csv");
    check_says(0, "# The run is unfinished", "ulpgate --device=9:9 --failures=one.csv sqrt; cat one.csv");
}

// Each fault shows only with what its line must keep: a mode, a literal, a neighbour or a chunk.
TEST(a_list_of_failures_fails_again_while_any_fault_is_there) {
    static const char *const faults[][2] = {
        {"noopt.buffer.v1",
         "uint impl_rotate_uint(uint v, uint n) {\n#ifdef __OPTIMIZE__\n    return rotate(v, n);\n#endif\n"
         "    return rotate(v, n) + (IS_WRONG && v % 64 == 9);\n}"},
        {"strict.literal.v1",
         "static inline __attribute__((always_inline)) uint impl_rotate_uint(uint v, uint n) {\n"
         "    return rotate(v, n) + (IS_WRONG && __builtin_constant_p(n) && n == 7 && v % 64 == 9);\n}"},
        {"strict.buffer.v4",
         "uint4 impl_rotate_uint4(uint4 v, uint4 n) {\n"
         "    return rotate(v, n) + (uint4)(IS_WRONG && v.x % 64 == 9 && v.w % 64 == 33, 0, 0, 0);\n}"}};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        write_scratch_file("needs.cl", faults[i][1]);
        const char *run = "ulpgate --explain-time=0 --impl=needs.cl --build-options=-DIS_WRONG";
        check_says(1, "1 failed", "%s=1 --inputs=2^16 rotate.uint.%s --failures=needs.csv", run,
                   faults[i][0]);
        const char *width = strrchr(faults[i][0], '.');
        check_says(1, "1 failed", "%s=1 --inputs-from=needs.csv rotate.uint%s", run, width);
        check_says(0, "0 failed", "%s=0 --inputs-from=needs.csv rotate.uint%s", run, width);
    }
    USE_TEST_ICD("REPLACE=shuffle(", "WITH=1 + shuffle(");
    check_says(1, "1 failed", "ulpgate --inputs=99 shuffle.int.strict.buffer.v4 --failures=chunks.csv");
    check_says(1, "1 failed", "ulpgate --inputs-from=chunks.csv shuffle.int.v4");
    use_real_driver();
}

TEST(a_plot_follows_the_range_and_has_the_sign_the_failures_and_the_baseline) {
    g_auto(Ran) ran = run_shell("ulpgate --inputs=50000 --impl=wrong.cl sqrt.float.strict.buffer.v1 "
                                "--range=x=2:3 --json=old.json; cp old.json report.json");
    const json_t *root = case_of(&ran, "sqrt.float.strict.buffer.v1");
    assert_true(fabs(number_of(root, "mean_ulp") + 8) < 0.1 && fabs(number_of(root, "rms_ulp") - 8) < 0.1);
    check_says(
        0, "1 1 1 1 1 0",
        "ulpgate --inputs=50000 --impl=wrong.cl sqrt.float.strict.buffer.v1 "
        "--range=x=1:4 --baseline=old.json --html=page.html; "
        "echo $(for p in \"path[@class='failing']\" \"path[@class='earlier']\" \"path[@class='budget']\" "
        "\"circle[@class='worst']\" \"text[.='2.5']\" \"text[.='10'][not(@class)]\"; "
        "do xmllint --xpath \"count(//svg[@class='plot']/$p)\" page.html; echo; done)");
}

TEST(a_report_from_before_plots_is_a_baseline) {
    check_says(0, "The baseline has no plot",
               "ulpgate --inputs=1000 ldexp.float.strict.buffer.v4 --html=page.html "
               "--baseline=\"$SOURCE_DIR/tests/fixtures/v1/part-1.json\"; cat page.html");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_own_budget_may_be_looser_or_tighter_and_is_a_deviation),
        cmocka_unit_test(a_max_ulp_above_the_budget_says_that_it_has_no_effect),
        cmocka_unit_test(the_failing_inputs_are_the_same_however_they_were_run_and_fail_again),
        cmocka_unit_test(a_list_of_failures_fails_again_while_any_fault_is_there),
        cmocka_unit_test(a_plot_follows_the_range_and_has_the_sign_the_failures_and_the_baseline),
        cmocka_unit_test(a_report_from_before_plots_is_a_baseline)};
    return cmocka_run_group_tests(tests, plant, NULL);
}
