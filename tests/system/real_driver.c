// PoCL as it is: its known faults are found and replay, and what is right in it passes.
#include "tests/support/icd.h"

TEST(vector_ldexp_fails_and_each_failure_replays) {
    g_auto(Ran) ran = run_ulpgate("'ldexp.float|double.strict.buffer.v4'");
    check_exit(&ran, 1);
    assert_contains(ran.out, "The driver failed.\nFAIL ldexp.");
    assert_true(g_str_has_suffix(ran.out, "\n0 passed, 2 failed, 0 skipped\n"));
    size_t i = 0;
    const json_t *item = NULL;
    json_array_foreach (json_object_get(ran.report, "cases"), i, item) {
        assert_string_equal(text_of(json_array_get(json_object_get(item, "findings"), 0), "rule"),
                            "correct-rounding");
        g_auto(Ran) replayed = run_replay(json_object_get(item, "replay"));
        check_status(&replayed, text_of(item, "id"), "fail");
    }
}

TEST(most_inputs_have_a_result_other_than_0_1_inf_and_nan) {
    g_auto(Ran) ran = run_ulpgate("'pow|pown|powr|half_powr|ldexp.float|double.strict.buffer.v1'");
    size_t i = 0;
    const json_t *item = NULL;
    json_array_foreach (json_object_get(ran.report, "cases"), i, item) {
        assert_true(number_of(item, "nontrivial_share") >= 0.75);
        assert_true(count_of(item, "inputs") >= 1 << 20);
    }
    assert_int_equal(i, 9);
}

TEST(rotate_passes_and_is_exhaustive_in_8_bits) {
    g_auto(Ran) ran = run_ulpgate("'rotate.uchar|long.strict.buffer.v3'");
    check_exit(&ran, 0);
    assert_string_equal(text_of(case_of(&ran, "rotate.uchar.strict.buffer.v3"), "coverage"), "exhaustive");
    assert_string_equal(text_of(case_of(&ran, "rotate.long.strict.buffer.v3"), "coverage"), "sampled");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(vector_ldexp_fails_and_each_failure_replays),
                                       cmocka_unit_test(most_inputs_have_a_result_other_than_0_1_inf_and_nan),
                                       cmocka_unit_test(rotate_passes_and_is_exhaustive_in_8_bits)};
    return cmocka_run_group_tests(tests, compile_as_for_users, NULL);
}
