// Conversions on the real driver, and faults in programs that several of them share.
#include "tests/support/icd.h"

#define THREE "--jobs=1 --inputs=1000 'convert_int_sat|convert_uint_sat|convert_long_sat.double.v2'"
#define GUILTY "convert_uint_sat.double.strict.buffer.v2"
#define CALL "(convert_uint2_sat(a))"

static size_t incidents(const Ran *ran) {
    return json_array_size(json_object_get(json_object_get(ran->report, "run"), "incidents"));
}

static void check_guilty(const char *status) {
    g_auto(Ran) ran = run_ulpgate(THREE " --repro=%s", status);
    check_exit(&ran, 1);
    check_status(&ran, GUILTY, status);
    check_status(&ran, "convert_int_sat.double.strict.buffer.v2", "pass");
    check_status(&ran, "convert_long_sat.double.strict.buffer.v2", "pass");
    assert_int_equal(incidents(&ran), 0);
    assert_null(strstr(ran.out, "shared with"));
    g_auto(Ran) calls =
        run_shell("grep -h '^    \"' %s/*.c | grep -o 'convert_[a-z0-9_]*' | sort -u", status);
    assert_string_equal(calls.out, "convert_uint2_sat\n");
}

TEST(three_functions_need_one_build) {
    USE_TEST_ICD("TRACE=trace");
    g_auto(Ran) ran = run_shell("ulpgate " THREE " >/dev/null && grep -c '^build' trace");
    assert_string_equal(ran.out, "1\n");
}

TEST(a_fault_in_a_shared_program_comes_down_to_one_case) {
    USE_TEST_ICD("REPLACE=" CALL, "WITH=(convert_uint2_sat(a) | 1)");
    check_guilty("fail");
    USE_TEST_ICD("REPLACE=" CALL, "WITH=(convert_uint2_sat(a, a))");
    check_guilty("build_error");
    USE_TEST_ICD("FAULTS=segv at=build source=" CALL);
    check_guilty("crash");
}

TEST(a_fault_of_the_shared_program_alone_is_not_lost) {
    USE_TEST_ICD("FAULTS=segv at=build source=switch");
    g_auto(Ran) crashed = run_ulpgate(THREE);
    check_exit(&crashed, 1);
    check_status(&crashed, GUILTY, "pass");
    assert_int_equal(incidents(&crashed), 1);
    assert_contains(crashed.out, "not traced to one case");
    USE_TEST_ICD("REPLACE=switch (at.s7)", "WITH=switch (0)");
    g_auto(Ran) wrong = run_ulpgate(THREE);
    check_exit(&wrong, 1);
    check_status(&wrong, GUILTY, "pass");
    assert_contains(wrong.out, GUILTY ": a program shared with other calls gave wrong results");
}

// At standard the call has its own program, and only there is it wrong.
TEST(a_witness_is_tried_in_the_cases_own_program_too) {
    USE_TEST_ICD(("REPLACE=" CALL), "WITH=(convert_uint2_sat(a) | !SHARED)", "REPLACE_2=#define HEAD KERNEL",
                 "WITH_2=#define HEAD KERNEL\n#define SHARED 0", "REPLACE_3=switch (at.s7) {",
                 "WITH_3=switch (at.s7) {\n#define SHARED 1");
    g_auto(Ran) recorded = run_ulpgate(THREE " --level=standard --write-expect=alone.txt");
    check_status(&recorded, GUILTY, "fail");
    g_auto(Ran) gated = run_ulpgate(THREE " --expect=alone.txt");
    check_exit(&gated, 0);
    check_status(&gated, GUILTY, "flake"); // The recording saw it pass in the programs of quick.
}

TEST(loads_stores_and_casts_pass_in_each_form) {
    use_real_driver();
    g_auto(Ran) ran = run_ulpgate(
        "--inputs=20000 'vload_half|vloada_half|vstore_half_rtp|vstorea_half_rtp|vload|vstore.float.v3' "
        "cast_uchar.double.v1 cast_uchar.double.v3 as_float.int.strict.nested.v3");
    check_exit(&ran, 0);
    check_status(&ran, "vloada_half.float.strict.constant.v3", "pass");
    check_status(&ran, "vstore_half_rtp.float.strict.local.v3", "pass");
    check_status(&ran, "cast_uchar.double.strict.implicit.v1", "pass");
}

// _BitInt stands in for half, as a type that no ushort may alias. The volatile hides which element it is.
TEST(a_store_of_half_passes_under_strict_aliasing) {
    use_real_driver();
    write_scratch_file("typed.cl", "inline __attribute__((always_inline))\n"
                                   "void impl_vstore_half_float(float x, size_t offset, half *p) {\n"
                                   "    volatile size_t place = offset;\n"
                                   "    uchar2 bytes;\n"
                                   "    vstore_half(x, 0, (half *)&bytes);\n"
                                   "    ((unsigned _BitInt(16) *)p)[place] = as_ushort(bytes);\n}\n");
    g_auto(Ran) ran = run_ulpgate("--inputs=1000 --impl=typed.cl vstore_half.float.strict.buffer.v1");
    check_exit(&ran, 0);
}

TEST(a_store_that_spoils_a_neighbour_fails_in_each_space_and_without_ulpgate) {
    USE_TEST_ICD("REPLACE=(vstore3(a, offset, p))", "WITH=vstore4((uchar4)(a, 1), 0, p + 3 * offset)");
    g_auto(Ran) ran = run_ulpgate("--inputs=20000 --repro=stores vstore.uchar.v3");
    check_status(&ran, "vstore.uchar.strict.buffer.v3", "fail");
    check_status(&ran, "vstore.uchar.strict.global.v3", "fail");
    check_status(&ran, "vstore.uchar.strict.local.v3", "fail");
    // The reproducer's kernel has its macros expanded, so the fault is planted anew.
    use_real_driver();
    g_auto(Ran) alone = run_shell("set -- stores/*.overrun.c; cc $1 -o repro -lOpenCL && ./repro && "
                                  "sed 's/vstore3(.*offset, .*p)/&, p[3 * offset + 3] = 1/' $1 | "
                                  "cc -xc - -o repro -lOpenCL && ./repro");
    check_exit(&alone, 1);
    assert_contains(alone.out, "The fault is not there");
    assert_contains(alone.out, "The fault is there");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(three_functions_need_one_build),
        cmocka_unit_test(a_fault_in_a_shared_program_comes_down_to_one_case),
        cmocka_unit_test(a_fault_of_the_shared_program_alone_is_not_lost),
        cmocka_unit_test(a_witness_is_tried_in_the_cases_own_program_too),
        cmocka_unit_test(loads_stores_and_casts_pass_in_each_form),
        cmocka_unit_test(a_store_of_half_passes_under_strict_aliasing),
        cmocka_unit_test(a_store_that_spoils_a_neighbour_fails_in_each_space_and_without_ulpgate)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
