// Operators, selection and contraction on the real driver, and faults in the code round their calls.
#include "tests/support/icd.h"

TEST(scalars_and_vectors_pass_in_one_run_though_their_rules_differ) {
    use_real_driver();
    g_auto(Ran) ran =
        run_ulpgate("--inputs=20000 'shift_left|shift_right|multiply|divide|select.ushort.v1|v3'");
    check_exit(&ran, 0);
    check_status(&ran, "select.ushort.strict.buffer.v1", "pass");
    check_status(&ran, "shift_left.ushort.strict.buffer.v3", "pass");
    check_status(&ran, "divide.ushort.strict.narrow.v1", "pass");
}

TEST(a_scalar_function_does_not_stand_for_vectors_whose_rule_differs) {
    write_scratch_file("shifts.cl", "uchar impl_shift_left_uchar(uchar a, uchar b) { return a << b; }\n"
                                    "uint impl_shift_left_uint(uint a, uint b) { return a << b; }\n");
    g_auto(Ran) ran = run_shell("ulpgate --impl=shifts.cl --list '*.strict.buffer.v1|v2'");
    assert_string_equal(ran.out, "shift_left.uchar.strict.buffer.v1\nshift_left.uint.strict.buffer.v1\n"
                                 "shift_left.uint.strict.buffer.v2\n");
}

// A signed overflow is undefined, so it may spoil the other lanes.
TEST(no_overflow_runs_beside_a_judged_lane) {
    write_scratch_file("strict.cl", "int4 impl_add_int4(int4 a, int4 b) {\n"
                                    "    const int4 wrapped = as_int4(as_uint4(a) + as_uint4(b));\n"
                                    "    return any(add_sat(a, b) != wrapped) ? 77 : wrapped;\n}\n");
    g_auto(Ran) ran = run_ulpgate("--inputs=1000 --impl=strict.cl add.int.strict.buffer.v4");
    check_exit(&ran, 0);
}

TEST(a_lost_pragma_is_seen) {
    USE_TEST_ICD("REPLACE=FP_CONTRACT OFF", "WITH=FP_CONTRACT ON\n#undef F\n#define F fma");
    g_auto(Ran) ran = run_ulpgate("--inputs=20000 'contract_off_add|contract_on_add.float.strict.buffer.v1'");
    check_status(&ran, "contract_off_add.float.strict.buffer.v1", "fail");
    check_status(&ran, "contract_on_add.float.strict.buffer.v1", "pass");
}

// A shift right that loses its sign, only in extending 24 bits.
TEST(a_fault_of_one_narrowing_is_named_recorded_and_replayed) {
    USE_TEST_ICD("REPLACE=<< 8)) >> 8)", "WITH=<< 8)) >> 8 & 0xffffff)");
    g_auto(Ran) ran = run_ulpgate("--write-expect=narrow.txt bit_not.int.narrow.v1");
    check_exit(&ran, 1);
    assert_contains(ran.out, "the arguments are sign-extended from 24 bits");
    g_auto(Ran) gate = run_shell(
        "grep -c ' narrow s24' narrow.txt && ulpgate --expect=narrow.txt --seed=2 bit_not.int.narrow.v1");
    check_exit(&gate, 0);
    g_auto(Ran) fitting = run_ulpgate("--at=-8000000 bit_not.int.narrow.v1");
    check_exit(&fitting, 1);
    g_auto(Ran) wider = run_ulpgate("--at=-800000000 bit_not.int.narrow.v1");
    check_exit(&wider, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scalars_and_vectors_pass_in_one_run_though_their_rules_differ),
        cmocka_unit_test(a_scalar_function_does_not_stand_for_vectors_whose_rule_differs),
        cmocka_unit_test(no_overflow_runs_beside_a_judged_lane), cmocka_unit_test(a_lost_pragma_is_seen),
        cmocka_unit_test(a_fault_of_one_narrowing_is_named_recorded_and_replayed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
