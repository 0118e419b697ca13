// Hung launches are found long before the default timeout of 300 s, in every engine.
#include "tests/support/icd.h"

#define EXPRESSIONS "expression.uint.strict.buffer.v1"
#define THREE_EXPRESSIONS "--hard-cases=hard.txt --chunk=98 --verbose " EXPRESSIONS

static void check_found_early(const char *reason) {
    assert_contains(reason, "hung in a launch");
    assert_null(strstr(reason, "300 s"));
}

static void check_only_hung(const Ran *ran, const char *hung, const char *sound) {
    check_exit(ran, 1);
    check_status(ran, hung, "timeout");
    check_found_early(text_of(case_of(ran, hung), "reason"));
    check_status(ran, sound, "pass");
}

// Only width 4 has the loop, and its one input is 5.
static void check_endless_loop(const char *loop) {
    use_real_driver();
    g_autofree char *source = g_strdup_printf("uint impl_clz_uint(uint x) { return clz(x); }\n"
                                              "uint4 impl_clz_uint4(uint4 x) {\n"
                                              "    %s\n"
                                              "    return clz(x);\n"
                                              "}\n",
                                              loop);
    write_scratch_file("spin.cl", source);
    g_auto(Ran) ran = run_ulpgate("--jobs=1 --impl=spin.cl --at=5 'clz.strict.buffer.v[14]'");
    check_only_hung(&ran, "clz.uint.strict.buffer.v4", "clz.uint.strict.buffer.v1");
}

// A loop that one input never leaves, as in PoCL's fmod of double8.
TEST(a_hang_that_ordinary_inputs_do_not_show) {
    check_endless_loop("for (volatile uint left = x.s0; left == 5;) {}");
}

TEST(a_kernel_that_keeps_the_processor_busy_on_every_input) {
    check_endless_loop("for (volatile uint left = 1; left;) {}");
}

// Each fault strikes twice: the worker compiles, and then any process that probes it.
TEST(a_driver_that_compiles_for_long_after_the_build_passes) {
    static const char *const faults[] = {"FAULTS=spin=9 at=create kernel=run_v4 times=2",
                                         "FAULTS=spin=9 at=launch kernel=run_v4 times=2"};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        USE_TEST_ICD(faults[i]);
        g_auto(Ran) ran = run_ulpgate("--jobs=1 --at=5 clz.uint.strict.buffer.v4");
        check_exit(&ran, 0);
    }
}

TEST(a_hang_in_an_engine_that_has_no_ordinary_inputs) {
    static const char *const groups[] = {"xoshiro256p.ulong.strict.buffer", "shuffle.int.strict.buffer",
                                         "moments.uchar.strict.buffer"};
    USE_TEST_ICD("FAULTS=hang at=launch kernel=run_v4");
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++) {
        g_autofree char *hung = g_strconcat(groups[i], ".v4", NULL);
        g_autofree char *sound = g_strconcat(groups[i], ".v2", NULL);
        g_auto(Ran) ran = run_ulpgate("--jobs=1 --inputs=1 %s %s", hung, sound);
        check_only_hung(&ran, hung, sound);
    }
}

static int write_expressions(void **state) {
    (void)state;
    write_scratch_file("hard.txt",
                       "expression uint x: clz(x)\nexpression uint x: ctz(x)\nexpression uint x: ~x\n");
    return 0;
}

// The first fault of the run, which must have so many.
static const json_t *first_example(const Ran *ran, size_t count) {
    const json_t *faults = json_object_get(case_of(ran, EXPRESSIONS), "faults");
    assert_int_equal(json_array_size(faults), count);
    return json_object_get(json_array_get(faults, 0), "example");
}

TEST(an_expression_that_hangs_is_named_and_the_others_are_judged) {
    USE_TEST_ICD("FAULTS=hang at=launch source=clz(", "REPLACE=ctz(", "WITH=1 + ctz(");
    g_auto(Ran) ran = run_ulpgate(THREE_EXPRESSIONS);
    const json_t *example = first_example(&ran, 2);
    assert_string_equal(text_of(example, "expression"), "uint x: clz(x)");
    check_found_early(text_of(example, "note"));
    assert_contains(ran.out, "'uint x: ctz(x)' is wrong");
}

// Only a kernel of several expressions has the word "variables".
TEST(a_kernel_of_expressions_that_is_only_slow_passes) {
    USE_TEST_ICD("FAULTS=sleep=6500 at=launch source=variables times=3");
    g_auto(Ran) ran = run_ulpgate(THREE_EXPRESSIONS);
    check_exit(&ran, 0);
}

TEST(a_hang_of_a_whole_kernel_that_does_not_recur_is_kept) {
    USE_TEST_ICD("FAULTS=hang at=launch source=variables times=2");
    g_auto(Ran) ran = run_ulpgate(THREE_EXPRESSIONS);
    check_exit(&ran, 1);
    check_found_early(text_of(first_example(&ran, 1), "note"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hang_that_ordinary_inputs_do_not_show),
        cmocka_unit_test(a_kernel_that_keeps_the_processor_busy_on_every_input),
        cmocka_unit_test(a_driver_that_compiles_for_long_after_the_build_passes),
        cmocka_unit_test(a_hang_in_an_engine_that_has_no_ordinary_inputs),
        cmocka_unit_test(an_expression_that_hangs_is_named_and_the_others_are_judged),
        cmocka_unit_test(a_kernel_of_expressions_that_is_only_slow_passes),
        cmocka_unit_test(a_hang_of_a_whole_kernel_that_does_not_recur_is_kept)};
    return cmocka_run_group_tests(tests, write_expressions, NULL);
}
