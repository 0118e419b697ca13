// Reproducers are compiled and run: 1 with the fault, and 0 once it is mended.
#include "tests/support/icd.h"

static void write_reproducers(const char *words) {
    g_auto(Ran) ran = run_shell("rm -rf faults; ulpgate --repro=faults --inputs=1000 %s", words);
    check_exit(&ran, 1);
}

// The reproducer that the glob names, after an edit by sed, must exit so and print this.
static void check_reproducer(const char *glob, const char *edit, int exit_code, const char *printed) {
    g_auto(Ran) ran =
        run_shell("cd faults && test $(cat %s | wc -c) -lt 16000 && sed '%s' %s > ../edited.c && "
                  "cc -std=c99 -Wall -Wextra -Werror ../edited.c -o ../repro -lOpenCL || exit 9; "
                  "../repro",
                  glob, edit, glob);
    check_exit(&ran, exit_code);
    assert_contains(ran.out, printed);
}

TEST(the_drivers_vector_ldexp_fails_without_ulpgate) {
    write_reproducers("--at=-0x1.857a02p-7,-129 ldexp.float.strict.buffer.v4 ldexp.float.strict.buffer.v8");
    g_auto(Ran) listed = run_shell("ls faults");
    assert_string_equal(listed.out, "ldexp.float.strict.buffer.v4.correct-rounding.c\n"
                                    "ldexp.float.strict.buffer.v4.correct-rounding.cl\n"
                                    "ldexp.float.strict.buffer.v4.correct-rounding.md\n");
    // The driver's scalar ldexp is right.
    g_auto(Ran) with_file =
        run_shell("cc faults/*.c -o repro -lOpenCL && sed 's/ldexp.*;/(float3)(ldexp(x->x, y->x));/' "
                  "faults/*.cl > scalar.cl && ./repro 0:0 scalar.cl");
    check_exit(&with_file, 0);
    check_reproducer("*.c", "", 1, "got  bits 0x800030b0 = -0x1.858p-136");
    g_auto(Ran) no_device = run_shell("./repro 9:9");
    check_exit(&no_device, 2);
}

TEST(any_result_within_the_budget_counts_as_mended) {
    write_scratch_file("off.cl",
                       "float impl_pow_float(float x, float y) { return as_float(0x41100000 + 17); }");
    write_reproducers("--impl=off.cl --at=3,2 pow.float.strict.buffer.v1");
    check_reproducer("*.c", "", 1, "want bits 0x41100000");
    check_reproducer("*.c", "s/ + 17/ + 16/", 0, "got  bits 0x41100010");
    check_reproducer("*.c", "s/ + 17/ + 16/; s/-cl-std=CL3.0/-cl-std=CL9.9/", 0, "Built with -cl-std=CL3.0");
    check_reproducer("*.c", "s/ + 17/ + undeclared/", 2, "clBuildProgram returned -11");
}

TEST(a_lane_fault_keeps_its_neighbours) {
    write_scratch_file("lanes.cl",
                       "uint impl_rotate_uint(uint v, uint n) { return rotate(v, n); }\n"
                       "uint4 impl_rotate_uint4(uint4 v, uint4 n) { return rotate(v, n.s0113); }\n");
    write_reproducers("--impl=lanes.cl rotate.uint.strict.buffer.v4 --chunk=1");
    check_reproducer("*.c", "", 1, "The fault is there");
    check_reproducer("*.c", "s/n.s0113/n/", 0, "The fault is not there");
}

TEST(a_literal_fault_keeps_its_literal_and_the_build_options) {
    write_scratch_file("literal.cl",
                       "static inline __attribute__((always_inline))\n"
                       "float impl_pow_float(float x, float y) { // \"?\?/ */ \xff\n"
                       "    return __builtin_constant_p(y) && y == HALF ? sqrt(x) : pow(x, y);\n}\n");
    write_reproducers(
        "--impl=literal.cl --build-options=-DHALF=0.5f --at=-inf,0.5 pow.float.strict.literal.v1");
    check_reproducer("*.c", "", 1, "want bits 0x7f800000");
    check_reproducer("*.c", "s/-DHALF=0.5f/-DHALF=7.5f/", 0, "The fault is not there");
}

TEST(a_launch_fault_keeps_its_shape) {
    write_scratch_file(
        "shape.cl",
        "uint impl_rotate_uint(uint v, uint n) { return rotate(v, n) ^ (get_local_size(0) == 7); }");
    write_reproducers("--impl=shape.cl rotate.uint.strict.buffer.v1 --chunk=8");
    check_reproducer("*.c", "", 1, "The fault is there");
}

// With the test ICD's fault, and then on the real driver.
static void check_drivers_fault(const char *setting, const char *words, const char *glob,
                                const char *printed) {
    USE_TEST_ICD(setting, "BUILD_LOG=it broke \\\nhere", "NAME=*/ \"\\\n#error \xff ?\?/");
    write_reproducers(words);
    check_reproducer(glob, "", 1, printed);
    use_real_driver();
    check_reproducer(glob, "", 0, "The fault is not there");
}

#define ONE_CASE "rotate.uint.strict.buffer.v1 --chunk=1"

TEST(a_kernel_that_writes_nothing) {
    check_drivers_fault("FAULTS=nothing at=launch", ONE_CASE, "*.unwritten.c", "got  bits 0xa5a5a5a5");
}

TEST(a_wrong_sum_of_moments) {
    check_drivers_fault("FAULTS=flip at=read", "moments.uchar.strict.buffer.v4", "*.exact.c",
                        "The fault is there");
}

TEST(a_write_past_the_end) {
    USE_TEST_ICD("REPLACE=RUN_LOADED(item);", "WITH=RUN_LOADED(item); out[at.s5 - 1] = 0;");
    write_reproducers(ONE_CASE);
    use_real_driver();
    check_reproducer("*.overrun.c", "s/const size_t item/out[at.s5 - 1] = 0; &/", 1, "got  bits 0x00");
    check_reproducer("*.overrun.c", "", 0, "The fault is not there");
}

TEST(a_build_error) {
    check_drivers_fault("FAULTS=error=-11 at=build kernel=run_v1", ONE_CASE, "*.build_error.c",
                        "returned -11");
}

TEST(a_crash_in_the_compiler) {
    check_drivers_fault("FAULTS=segv at=build kernel=run_v1", ONE_CASE, "*.crash.c", "crashed: Segmentation");
}

TEST(a_kernel_that_fails_without_failing_the_read) {
    check_drivers_fault("FAULTS=fail at=launch", ONE_CASE, "*.crash.c", "clWaitForEvents");
}

TEST(a_hang_in_a_launch) {
    USE_TEST_ICD("FAULTS=hang at=launch");
    write_reproducers("--timeout=2 " ONE_CASE);
    check_reproducer("*.timeout.c", "", 1, "hung for 2 s");
    use_real_driver();
    check_reproducer("*.timeout.c", "s/SECONDS = 2/SECONDS = 300/", 0, "The fault is not there");
}

TEST(a_crash_on_one_input_keeps_the_whole_chunk) {
    write_scratch_file("trap.cl", "uint impl_rotate_uint(uint v, uint n) {\n"
                                  "    if (v == 0x80000000 && n == 31) *(volatile global uint *)16 = 0;\n"
                                  "    return rotate(v, n);\n}\n");
    write_reproducers("--impl=trap.cl rotate.uint.strict.buffer.v1 --chunk=0");
    check_reproducer("*.crash.c", "", 1, "The driver crashed");
    g_auto(Ran) without_inputs = run_shell("./repro");
    check_exit(&without_inputs, 2);
}

TEST(a_folder_that_cannot_be_made_is_refused_before_the_run) {
    g_auto(Ran) ran = run_shell("touch file && ulpgate --repro=file/faults " ONE_CASE);
    check_exit(&ran, 2);
    assert_contains(ran.err, "cannot make the folder 'file/faults'");
    assert_string_equal(ran.out, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_drivers_vector_ldexp_fails_without_ulpgate),
        cmocka_unit_test(any_result_within_the_budget_counts_as_mended),
        cmocka_unit_test(a_lane_fault_keeps_its_neighbours),
        cmocka_unit_test(a_literal_fault_keeps_its_literal_and_the_build_options),
        cmocka_unit_test(a_launch_fault_keeps_its_shape),
        cmocka_unit_test(a_kernel_that_writes_nothing),
        cmocka_unit_test(a_wrong_sum_of_moments),
        cmocka_unit_test(a_write_past_the_end),
        cmocka_unit_test(a_build_error),
        cmocka_unit_test(a_crash_in_the_compiler),
        cmocka_unit_test(a_kernel_that_fails_without_failing_the_read),
        cmocka_unit_test(a_hang_in_a_launch),
        cmocka_unit_test(a_crash_on_one_input_keeps_the_whole_chunk),
        cmocka_unit_test(a_folder_that_cannot_be_made_is_refused_before_the_run)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
