// --dry-run counts what a run then does, and changes no file.
#include "tests/support/gate.h"

#define SOME "--inputs=2^20 --hard-cases=none clz.int.buffer.v1"

// The number on the line that starts with this word.
static uint64_t number_after(const Ran *ran, const char *word) {
    check_exit(ran, 0);
    const char *line = strstr(ran->out, word);
    assert_non_null(line);
    return g_ascii_strtoull(line + strlen(word), NULL, 10);
}

TEST(it_counts_what_a_run_does_and_then_finds_nothing_left) {
    USE_TEST_ICD("TRACE=trace");
    g_auto(Ran) dry = run_shell("ulpgate --dry-run --resume=progress " SOME " && test ! -e progress");
    g_auto(Ran) real = run_shell("rm trace; ulpgate --jobs=1 --json=report.json --resume=progress " SOME
                                 " && echo Built $(grep -c ^build trace)");
    assert_int_equal(number_after(&dry, "\nBuilds"), number_after(&real, "\nBuilt"));
    assert_int_equal(number_after(&dry, "\nCases"), json_array_size(json_object_get(real.report, "cases")));
    assert_non_null(strstr(dry.out, "with a cold kernel cache"));
    g_auto(Ran) left = run_shell("cp -r progress before && ulpgate --dry-run --resume=progress " SOME
                                 " && diff -r before progress");
    assert_int_equal(number_after(&left, "\nCases"), 0);
    assert_int_equal(number_after(&left, "\nBuilds"), 0);
    check_says(2, "progress from another", "ulpgate --dry-run --resume=progress --seed=2 " SOME);
}

TEST(it_judges_nothing_and_writes_no_report) {
    use_real_driver();
    plant_pow("wrong.cl", "r = 0");
    check_says(
        0, "nothing was judged",
        "echo kept > old.json && CL_CONFORMANCE_RESULTS_FILENAME=cts ulpgate --dry-run --impl=wrong.cl "
        "--at=2,3 --json=old.json --html=new.html --repro=repro " POW_V1
        " && grep -qx kept old.json && test ! -e new.html -a ! -e repro -a ! -e cts");
    check_says(2, "no use with --hunt", "ulpgate --dry-run --hunt=1 pow");
}

TEST(a_driver_that_always_crashes_gives_no_estimate) {
    USE_TEST_ICD("FAULTS=segv at=build");
    check_says(3, "no estimate", "ulpgate --dry-run " SOME);
}

TEST(nor_does_one_that_hangs_and_it_needs_no_full_timeout) {
    USE_TEST_ICD("FAULTS=hang at=launch after=1");
    check_says(3, "no estimate", "timeout 100 ulpgate --dry-run --jobs=1 --at=5 clz.int.strict.buffer.v1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_counts_what_a_run_does_and_then_finds_nothing_left),
        cmocka_unit_test(it_judges_nothing_and_writes_no_report),
        cmocka_unit_test(a_driver_that_always_crashes_gives_no_estimate),
        cmocka_unit_test(nor_does_one_that_hangs_and_it_needs_no_full_timeout),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
