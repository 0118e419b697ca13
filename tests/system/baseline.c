// --baseline.
#include "tests/support/gate.h"

#define CASES "--inputs=30000 " POW_V1

static int make_baselines(void **state) {
    plant_usual_faults(state);
    check_says(0, "", "for f in off-20 off-5 right; do ulpgate " CASES " --impl=$f.cl --json=$f.json; done");
    return 0;
}

static const json_t *changes_of(const Ran *ran) {
    return json_object_get(json_object_get(ran->report, "baseline"), "changes");
}

TEST(each_kind_of_change_is_told_and_none_moves_the_exit_code) {
    static const struct {
        const char *before, *after, *kind, *heading;
        int exit_code;
    } pairs[] = {{"right", "off-20.cl", "new_failure", "New failures: 1", 1},
                 {"off-20", "off-20-nan.cl", "new_failure", "New failures: 1", 1},
                 {"off-20", "off-50.cl", "failure_grew", "Failures that grew: 1", 1},
                 {"off-20", "right.cl", "fixed", "Fixed: 1", 0},
                 {"right", "off-5.cl", "error_grew", "grew inside the budget: 1", 0},
                 {"off-20", "right.cl --at=2,3", "lost_coverage", "another list of inputs", 0},
                 {"off-20", "off-20.cl", "", "No change since off-20.json", 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_auto(Ran) ran = run_ulpgate(CASES " --baseline=%s.json --impl=%s", pairs[i].before, pairs[i].after);
        check_exit(&ran, pairs[i].exit_code);
        assert_int_equal(json_array_size(changes_of(&ran)), *pairs[i].kind != '\0');
        assert_string_equal(text_of(json_array_get(changes_of(&ran), 0), "kind"), pairs[i].kind);
        assert_contains(ran.out, pairs[i].heading);
    }
}

TEST(improvements_are_listed_apart) {
    static const char *const pairs[][4] = {
        {"off-20", "off-5.cl --budget=2", "failure_shrank", "Failures that shrank: 1"},
        {"off-5", "right.cl", "error_shrank", "errors that shrank: 1"}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_auto(Ran) ran = run_ulpgate(CASES " --baseline=%s.json --impl=%s", pairs[i][0], pairs[i][1]);
        const json_t *better = json_object_get(json_object_get(ran.report, "baseline"), "improvements");
        assert_int_equal(json_array_size(changes_of(&ran)), 0);
        assert_string_equal(text_of(json_array_get(better, 0), "kind"), pairs[i][2]);
        assert_contains(ran.out, pairs[i][3]);
    }
}

TEST(an_expected_failure_is_still_a_change) {
    check_says(0, "New failures: 1",
               "echo pow,Fail >known.txt; ulpgate " CASES
               " --impl=off-20.cl --expect=known.txt --baseline=right.json");
}

TEST(a_lost_type_is_lost_coverage) {
    const char *cases = "--inputs=99 'pow.float|double.strict.buffer.v1'";
    check_says(0, "2 passed", "ulpgate %s --json=both.json", cases);
    USE_TEST_ICD("WITHOUT=cl_khr_fp64");
    g_auto(Ran) ran = run_ulpgate("%s --baseline=both.json", cases);
    use_real_driver();
    assert_string_equal(text_of(json_array_get(changes_of(&ran), 0), "id"), "pow.double.strict.buffer.v1");
    assert_contains(ran.out, "Lost coverage: 1");
    assert_contains(ran.out, "the device has lost double");
}

TEST(two_reports_compare_without_a_driver) {
    check_says(0, "Fixed: 1",
               "OCL_ICD_VENDORS=/nonexistent ulpgate --merge right.json --baseline=off-20.json");
    check_says(0, "-> absent",
               "ulpgate --merge right.json --baseline=\"$SOURCE_DIR/tests/fixtures/v1/part-1.json\"");
}

TEST(a_bad_baseline_is_refused_before_the_run) {
    check_says(2, "not a whole JSON report",
               "head -c 900 right.json >cut.json; ulpgate " CASES " --baseline=cut.json");
    check_says(2, "cannot read absent.json", "ulpgate " CASES " --baseline=absent.json");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_change_is_told_and_none_moves_the_exit_code),
        cmocka_unit_test(improvements_are_listed_apart),
        cmocka_unit_test(an_expected_failure_is_still_a_change),
        cmocka_unit_test(a_lost_type_is_lost_coverage),
        cmocka_unit_test(two_reports_compare_without_a_driver),
        cmocka_unit_test(a_bad_baseline_is_refused_before_the_run)};
    return cmocka_run_group_tests(tests, make_baselines, NULL);
}
