// A known fault covers itself and no other, on a real driver.
#include "common/support/texts.h"
#include "tests/support/gate.h"

#define SIN "sin.float.strict.buffer.v4"
#define ULPGATE "ulpgate --explain-time=0 "

TEST(pocls_lane_fault_is_described_by_its_neighbours_and_covers_no_other) {
    check_says(0, "and a lane has |x| >= 0x1p+23\n",
               ULPGATE SIN " --write-expect=known.txt >/dev/null; cat known.txt");
    check_says(0, "1 xfail", ULPGATE SIN " --expect=known.txt --jobs=1");
    check_says(0, "1 xfail", ULPGATE "--inputs=2^14 sin.float.noopt.buffer.v8 --expect=known.txt");
    write_scratch_file(
        "scalar.cl",
        "float impl_sin_float(float x) { return fabs(x) > 0x1p24f && fabs(x) < 0x1p30f ? 42 : sin(x); }");
    check_says(1, "1 failed",
               ULPGATE "--inputs=2^14 --impl=scalar.cl sin.float.noopt.buffer.v1 --expect=known.txt");
}

TEST(a_small_second_fault_or_a_hard_case_is_red_beside_a_large_one) {
    write_scratch_file("exp2.cl", "float impl_exp2_float(float x) {\n"
                                  "    if (x > 100 && x < 100.05f) return -1;\n"
                                  "    return SECOND ? 12345 : exp2(x);\n}\n");
    write_scratch_file("hard.txt", "exp2.float 3.3333\nexp2.float 100.03333\n");
    const char *run = ULPGATE "--impl=exp2.cl --hard-cases=hard.txt exp2.float.strict.buffer.v1";
    check_says(0, "1 xfail",
               "%s --build-options=-DSECOND=0 --write-expect=exp2.txt; %s --build-options=-DSECOND=0 "
               "--expect=exp2.txt",
               run, run);
    static const char *const seconds[] = {"(x>1.23471f&&x<1.23478f)", "(x==3.3333f)"};
    for (size_t i = 0; i < G_N_ELEMENTS(seconds); i++) {
        check_says(1, "1 failed", "%s '--build-options=-DSECOND=%s' --expect=exp2.txt", run, seconds[i]);
    }
}

// Generators and shuffles count their failures apart from the element-wise checker.
TEST(other_wrong_values_are_red_in_an_engine_that_has_no_regions) {
    const char *run = ULPGATE "--inputs=2^12 shuffle.int.strict.buffer.v4";
    USE_TEST_ICD("REPLACE=shuffle(", "WITH=1 + shuffle(");
    check_says(0, "1 xfail", "%s --write-expect=shuffle.txt; %s --expect=shuffle.txt", run, run);
    USE_TEST_ICD("REPLACE=shuffle(", "WITH=2 + shuffle(");
    check_says(1, "changed:", "%s --expect=shuffle.txt", run);
    use_real_driver();
}

// PoCL's vector ldexp rounds subnormal results twice, on any CPU.
TEST(pocls_own_faults_are_green_in_any_selection_and_at_standard) {
    check_says(1, "2 failed", ULPGATE "'ldexp.float.strict.buffer|scalar.v4' --write-expect=pocl.txt");
    check_says(0, "1 xfail", ULPGATE "ldexp.float.strict.scalar.v4 --expect=pocl.txt");
    check_says(0, "1 xfail",
               ULPGATE "ldexp.float.strict.buffer.v4 --expect=pocl.txt --level=standard --inputs=2^21");
}

// With no record, only the entries' own calls show that these are still there.
TEST(an_entrys_call_keeps_its_neighbours_literals_and_launch_shape) {
    write_scratch_file(
        "needs.cl", "static inline __attribute__((always_inline)) uint impl_rotate_uint(uint v, uint n) {\n"
                    "    const bool wrong = __builtin_constant_p(n) ? n == 7 : get_local_size(0) == 7;\n"
                    "    return rotate(v, n) ^ (wrong && v % 1024 == 77);\n}\n"
                    "uint4 impl_rotate_uint4(uint4 v, uint4 n) { return rotate(v, n) ^ (uint4)(0, 0, v.w % "
                    "1024 == 77, 0); }\n");
    static const char *const needs[][2] = {
        {"literal.v1", " literal y\n"}, {"buffer.v1", " launch 7 group 7\n"}, {"buffer.v4", " beside "}};
    for (size_t i = 0; i < G_N_ELEMENTS(needs); i++) {
        check_says(0, needs[i][1],
                   "rm -f needs.txt; ulpgate --impl=needs.cl rotate.uint.strict.%s --write-expect=needs.txt "
                   ">/dev/null; grep ^at= needs.txt",
                   needs[i][0]);
        check_says(0, "", "sed -i '/^.record/,$d' needs.txt");
        const char *id = kept_format("rotate.uint.strict.%s", needs[i][0]);
        g_auto(Ran) ran = run_ulpgate("--impl=needs.cl %s --expect=needs.txt --inputs=1", id);
        assert_int_not_equal(json_array_size(json_object_get(case_of(&ran, id), "witnesses")), 0);
        check_status(&ran, id, "xfail");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pocls_lane_fault_is_described_by_its_neighbours_and_covers_no_other),
        cmocka_unit_test(a_small_second_fault_or_a_hard_case_is_red_beside_a_large_one),
        cmocka_unit_test(other_wrong_values_are_red_in_an_engine_that_has_no_regions),
        cmocka_unit_test(pocls_own_faults_are_green_in_any_selection_and_at_standard),
        cmocka_unit_test(an_entrys_call_keeps_its_neighbours_literals_and_launch_shape)};
    return cmocka_run_group_tests(tests, compile_as_for_users, NULL);
}
