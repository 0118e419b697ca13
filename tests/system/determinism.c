// Neither the screen nor the number of threads changes a verdict, a count or a worst input.
#include "tests/support/gate.h"

// Leaves out the figures that are only as exact as the screen's values.
static json_t *exact_part(const Ran *ran) {
    json_t *cases = json_object_get(ran->report, "cases");
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach (cases, i, item) {
        drop_samples(item);
        size_t k = 0;
        json_t *finding = NULL;
        json_array_foreach (json_object_get(item, "findings"), k, finding) {
            json_object_del(finding, "largest_error");
        }
        json_array_foreach (json_object_get(item, "faults"), k, finding) {
            json_object_del(finding, "error");
            json_object_del(finding, "sample_error");
        }
    }
    assert_true(i > 0);
    return cases;
}

static void check_same_results(const char *words, int exit_code) {
    g_auto(Ran) first = run_ulpgate("--screen=off --jobs=2 %s", words);
    check_exit(&first, exit_code);
    for (int jobs = 1; jobs <= 2; jobs++) {
        g_auto(Ran) other = run_ulpgate("--jobs=%d %s", jobs, words);
        check_exit(&other, exit_code);
        g_autofree char *want = json_dumps(exact_part(&first), JSON_COMPACT);
        g_autofree char *got = json_dumps(exact_part(&other), JSON_COMPACT);
        assert_string_equal(got, want);
    }
}

// Vector ldexp fails on PoCL whatever the processor, and scalar ldexp passes.
TEST(for_a_correctly_rounded_function_that_fails) {
    check_same_results("--inputs=20000 'ldexp.float.strict.scalar.v4' ldexp.float.ftz.buffer.v1", 1);
}

TEST(for_largest_errors_with_flushing_and_under_relaxed_math) {
    check_same_results("--inputs=20000 pown.float.ftz.buffer.v1 native_powr.float.ftz.buffer.v1 "
                       "powr.float.relaxed.buffer.v1",
                       0);
}

// So tight a budget puts many results on each side of it.
TEST(for_errors_near_the_budget_in_double) {
    check_same_results("--inputs=20000 --max-ulp=0.4 pow.double.ftz.buffer.v1", 1);
}

TEST(for_a_driver_that_is_wrong_nearly_everywhere) {
    USE_TEST_ICD("REPLACE=(pown(a, b))", "WITH=(b % 5 ? pown(a, b) * 1.00001f : NAN)");
    check_same_results("--inputs=20000 pown.float.noopt.buffer.v1", 1);
    USE_TEST_ICD("REPLACE=(sqrt(a))", "WITH=sqrt(fabs(a))");
    check_same_results("--inputs=20000 --range=x=:1 sqrt.float.ftz.buffer.v1 nan.float.strict.buffer.v1", 1);
}

// Two steps over 1 are within exp's 3 ulp of a value over 1, and not of one under it.
TEST(for_results_that_the_fast_pass_clears) {
    USE_TEST_ICD("REPLACE=(exp(a))", "WITH=(a != 0 && fabs(a) < 0x1p-50f ? 1 + 0x1p-22f : exp(a))");
    check_same_results("--inputs=20000 exp.float.strict.buffer.v1", 1);
    check_same_results("--inputs=20000 mad.float.ftz.buffer.v1 negation.float.strict.buffer.v1", 0);
}

// The sign is prescribed at -inf, and only observed where the result underflows.
TEST(for_zeros_of_the_wrong_sign_nearly_everywhere) {
    USE_TEST_ICD("REPLACE=(exp(a))", "WITH=(a < -104 ? -0.0f : exp(a))");
    check_same_results("--inputs=20000 exp.float.strict.buffer.v1", 1);
    USE_TEST_ICD("REPLACE=(tanpi(a))", "WITH=(fabs(a) >= 0x1p24f ? 0 : tanpi(a))");
    check_same_results("--inputs=20000 tanpi.float.strict.buffer.v1", 1);
}

TEST(for_a_second_output_that_is_wrong_nearly_everywhere) {
    USE_TEST_ICD("REPLACE=(lgamma_r(a, p))",
                 "WITH=(lgamma_r(a, p), *(p) = 0, lgamma(a) * (a < 9 ? 1.000001f : 2))");
    check_same_results("--inputs=5000 lgamma_r.float.strict.buffer.v1", 1);
}

TEST(a_gpus_copies_give_the_results_that_a_cpu_gives_in_place) {
    const char *words = "--inputs=90000 ldexp.float.strict.buffer.v4 xoshiro256p.strict.buffer.v1";
    USE_TEST_ICD("TYPE=2");
    g_auto(Ran) in_place = run_ulpgate("%s", words);
    USE_TEST_ICD("TYPE=4");
    g_auto(Ran) copied = run_ulpgate("%s", words);
    check_same_cases(&in_place, &copied);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(for_a_correctly_rounded_function_that_fails),
        cmocka_unit_test(for_largest_errors_with_flushing_and_under_relaxed_math),
        cmocka_unit_test(for_errors_near_the_budget_in_double),
        cmocka_unit_test(for_a_driver_that_is_wrong_nearly_everywhere),
        cmocka_unit_test(for_results_that_the_fast_pass_clears),
        cmocka_unit_test(for_zeros_of_the_wrong_sign_nearly_everywhere),
        cmocka_unit_test(for_a_second_output_that_is_wrong_nearly_everywhere),
        cmocka_unit_test(a_gpus_copies_give_the_results_that_a_cpu_gives_in_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
