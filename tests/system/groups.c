// The work-group and sub-group functions on real drivers.
#include "tests/support/gate.h"
#include "tests/support/icd.h"

TEST(a_device_without_them_skips_them_and_says_why) {
    USE_TEST_ICD("VERSION=OpenCL 1.2", "OPENCL_C_VERSION=OpenCL C 1.2", "EXTENSIONS=cl_khr_fp64");
    g_auto(Ran) ran = run_ulpgate("work_group_any sub_group_any");
    check_exit(&ran, 3);
    assert_contains(text_of(case_of(&ran, "work_group_any.int.strict.buffer.v1"), "reason"), "OpenCL C 2.0");
    assert_contains(text_of(case_of(&ran, "sub_group_any.int.strict.buffer.v1"), "reason"), "no sub-groups");
}

TEST(functions_that_share_a_program_pass) {
    use_group_driver();
    g_auto(Ran) ran = run_ulpgate("'work_group_*|sub_group_scan_*|sub_group_shuffle*.float.strict.buffer'");
    check_exit(&ran, 0);
    check_status(&ran, "work_group_broadcast.float.strict.buffer.v1", "pass");
    check_status(&ran, "sub_group_scan_exclusive_add.float.strict.buffer.v1", "pass");
    check_status(&ran, "sub_group_shuffle_xor.float.strict.buffer.v1", "pass");
}

// The reproducer shows the fault, and no longer once the source is mended.
TEST(a_fault_shows_its_call_and_has_a_reproducer) {
    use_group_driver();
    write_scratch_file("groups.cl", "float impl_sub_group_reduce_add_float(float x) {\n"
                                    "    return sub_group_reduce_add(x) * 1.25f;\n}\n");
    g_auto(Ran) ran = run_ulpgate("--impl=groups.cl --inputs=20000 --repro=groups '*.strict.buffer'");
    check_exit(&ran, 1);
    assert_contains(ran.out, "of a group of");
    g_auto(Ran) alone =
        run_shell("f=$(echo groups/*budget.c); cc $f -o repro -lOpenCL && ./repro; echo -n $? >&2; "
                  "sed 's/1.25f/1.0f/' $f | cc -xc - -o repro -lOpenCL && ./repro; echo -n $? >&2");
    assert_string_equal(alone.err, "10");
}

// The function is right only in a work-group of one.
TEST(a_small_limit_leaves_work_groups_of_a_size_that_sub_groups_do_not_divide) {
    USE_TEST_ICD("MAX_WORK_GROUP_SIZE=32");
    write_scratch_file("alone.cl", "uint impl_work_group_reduce_add_uint(uint x) { return x; }\n");
    check_says(1, "of a group of 26", "ulpgate --impl=alone.cl --chunk=0 '*.strict.buffer'");
}

// A work-group of one needs no built-in. The third chunk is of that size.
TEST(only_a_wrong_result_that_does_not_recur_is_intermittent) {
    const char *const command =
        "ulpgate --impl=one.cl --level=standard --inputs=800 --chunk=2 '*.strict.buffer'";
    write_scratch_file("one.cl", "uint impl_work_group_reduce_add_uint(uint x) { return x; }\n");
    USE_TEST_ICD("FAULTS=flip at=read times=1");
    check_says(1, "intermittent", "%s", command);
    USE_TEST_ICD("FAULTS=nothing at=launch times=1");
    check_says(1, "intermittent", "%s", command);
    USE_TEST_ICD("FAULTS=flip at=read");
    g_auto(Ran) steady = run_shell("%s", command);
    check_exit(&steady, 1);
    assert_null(strstr(steady.out, "intermittent"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_device_without_them_skips_them_and_says_why),
        cmocka_unit_test(functions_that_share_a_program_pass),
        cmocka_unit_test(a_small_limit_leaves_work_groups_of_a_size_that_sub_groups_do_not_divide),
        cmocka_unit_test(only_a_wrong_result_that_does_not_recur_is_intermittent),
        cmocka_unit_test(a_fault_shows_its_call_and_has_a_reproducer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
