// A known fault covers itself and no other: what turns a gate red, and what an update makes of the file.
#include "tests/support/gate.h"

#define SIN "sin.float.strict.buffer.v4"
#define ROTATE "rotate.uint.strict.buffer.v1"
#define OFF(ulps) "r = as_float(as_int(r) + " #ulps ")"
#define LARGE "if (x >= 1 && x < 1000) " OFF(20) ";"
#define SMALL "if (x >= 1e5f && x < 1.1e5f) " OFF(20) ";"

static void plant_sin(const char *statements) {
    g_autofree char *source =
        g_strdup_printf("float impl_sin_float(float x) { float r = sin(x); %s; return r; }", statements);
    write_scratch_file("sin.cl", source);
}

static void record_sin(const char *statements) {
    plant_sin(statements);
    check_says(1, "1 failed", "ulpgate --impl=sin.cl --inputs=2^17 " SIN " --write-expect=known.txt");
}

static void gate_sin(const char *statements, int exit_code, const char *part, const char *words) {
    plant_sin(statements);
    check_says(exit_code, part, "ulpgate --impl=sin.cl --inputs=2^17 " SIN " --expect=known.txt %s", words);
}

static void plant_rotate(const char *expression) {
    g_autofree char *source = g_strdup_printf(
        "uint impl_rotate_uint(uint v, uint n) { uint r = rotate(v, n); return %s; }", expression);
    write_scratch_file("rotate.cl", source);
}

TEST(pocls_lane_fault_is_described_by_its_neighbours_and_covers_no_other) {
    check_says(0, "and a lane has |x| >= 0x1p+23,",
               "ulpgate " SIN " --write-expect=known.txt >/dev/null; cat known.txt");
    check_says(0, "1 xfail", "ulpgate " SIN " --expect=known.txt --seed=2");
    gate_sin("r = isnormal(x) ? cos(x) : r", 1, "outside every known fault", "");
    write_scratch_file(
        "lanes.cl", "float4 impl_sin_float4(float4 x) { return x > 0.5f && x < 0.51f ? cos(x) : sin(x); }");
    check_says(1, "outside every known fault", "ulpgate --impl=lanes.cl " SIN " --expect=known.txt --seed=2");
}

TEST(a_fault_of_one_input_covers_no_other) {
    plant_rotate("v == 1 && n == 5 ? 0 : r");
    check_says(1, "", "ulpgate --impl=rotate.cl " ROTATE " --write-expect=known.txt");
    check_says(0, "1 xfail", "ulpgate --impl=rotate.cl " ROTATE " --expect=known.txt --seed=9");
    static const char *const others[] = {"v == 1 && n == 5 ? r : 7", "v == 1 && (n == 5 || n == 6) ? 0 : r"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        plant_rotate(others[i]);
        check_says(1, "FAIL " ROTATE, "ulpgate --impl=rotate.cl " ROTATE " --expect=known.txt --seed=9");
    }
}

TEST(a_small_fault_beside_or_inside_a_large_one_is_red_under_any_seed) {
    record_sin(LARGE);
    gate_sin(LARGE, 0, "1 xfail", "--seed=2 --inputs=2^22");
    gate_sin(LARGE SMALL, 1, "outside every known fault", "--seed=2");
    gate_sin(LARGE SMALL, 1, "outside every known fault", "--at=1.05e5");
    gate_sin(LARGE "if (x >= 1000 && x < 1010) " OFF(20), 1, "but on the same inputs there are", "--seed=2");
    record_sin("if (x != 0.75f && isnormal(x)) r = -r");
    gate_sin("if (isnormal(x)) r = -r", 1, "but on the same inputs there are", "--seed=3 --inputs=99");
}

TEST(a_larger_share_or_error_is_red_and_an_update_tightens_both) {
    record_sin("if (x > 1 && x < 9 && as_uint(x) % 8 == 1) " OFF(40));
    gate_sin("if (x > 1 && x < 9 && as_uint(x) % 8 == 1) " OFF(45), 1, "on the same inputs they reach", "");
    gate_sin("if (x > 1 && x < 9 && as_uint(x) % 16 == 1) " OFF(20), 0, "1 xfail",
             "--write-expect=known.txt");
    gate_sin("if (x > 1 && x < 9 && as_uint(x) % 16 == 1) " OFF(40), 1, "on the same inputs they reach", "");
    gate_sin("if (x > 1 && x < 9 && as_uint(x) % 8 == 1) " OFF(20), 1, "on the same inputs there are", "");
}

TEST(a_fault_that_is_gone_is_an_xpass_though_another_remains) {
    record_sin(LARGE SMALL);
    check_says(0, "",
               "sed -i -e '1i # Ours.' -e '/^sin/s/$/ # bug 7/' -e '$a sin.*.v8,Flake # theirs' known.txt");
    gate_sin(LARGE, 1, "lists a fault that is gone", "--seed=4 --write-expect=known.txt");
    check_says(
        0, "# bug 7\n# bug 7\nsin.*.v8,Flake # theirs\n",
        "grep -c ^sin.float known.txt | grep -x 1 && head -n 1 known.txt | grep Ours && cat known.txt");
    gate_sin(LARGE, 0, "1 xfail", "");
    gate_sin(LARGE SMALL, 1, "outside every known fault", "");
}

TEST(a_fix_takes_the_lines_of_its_kin_with_it) {
    const char *run = "ulpgate --impl=rare.cl 'pow.float.strict.buffer|nested.v1'";
    plant_pow("rare.cl",
              "if (x > 2.1f && x < 2.4f && as_uint(y) % 1024 == 77 && r > 1.1f && r < 1e30f) r = 0");
    check_says(0, "nested.v1,MayFail,", "%s --write-expect=known.txt >/dev/null; cat known.txt", run);
    plant_pow("rare.cl", "");
    check_says(1, "XPASS", "%s --expect=known.txt --write-expect=known.txt", run);
    check_says(1, "", "grep ^pow known.txt");
}

TEST(other_input_families_leave_a_file_green_and_a_fix_still_shows) {
    const char *fault = "if (x >= 1 && x < 10) " OFF(20) ";"; // On under a quarter of the sample.
    record_sin(fault);
    check_says(0, "",
               "sed -i 's/ id [0-9a-f]*/ id 0/; s/wrong \\([0-9]*\\)[0-9] of/wrong \\1 of/' known.txt");
    gate_sin(fault, 0, "only a large growth would show", "");
    gate_sin("", 1, "lists a fault that is gone", "");
}

TEST(a_fault_of_one_mode_is_expected_at_the_widths_that_quick_leaves_out) {
    check_says(1, "with -cl-denorms-are-zero", "ulpgate --inputs=2^12 logb.float --write-expect=logb.txt");
    check_says(0, "1 xfail", "ulpgate --inputs=2^12 logb.float.ftz.buffer.v8 --expect=logb.txt");
}

TEST(a_line_written_by_hand_means_what_it_says) {
    write_scratch_file("known.txt", "sin,Fail,ulp-budget,where 1 <= x <= 1000\n");
    gate_sin("if (x >= 1 && x <= 1000) r = 7", 0, "1 xfail", "");
    gate_sin("if (x >= 1 && x <= 1010) r = 7", 1, "outside every known fault", "");
    write_scratch_file("known.txt", "sin,Fail\n");
    gate_sin("r = 7", 0, "1 xfail", "--write-expect=known.txt");
    check_says(0, "", "test \"$(grep ^sin known.txt)\" = sin,Fail");
    gate_sin("", 1, "XPASS", "--write-expect=known.txt");
    check_says(0, "\nsin,Fail\n" SIN ",Pass\n", "cat known.txt");
}

// The witness alone shows that these are still there, since the sample is struck out and one input is run.
TEST(a_witness_keeps_its_neighbours_literals_and_launch_shape) {
    write_scratch_file(
        "needs.cl", "static inline __attribute__((always_inline)) uint impl_rotate_uint(uint v, uint n) {\n"
                    "    const bool wrong = __builtin_constant_p(n) ? n == 7 : get_local_size(0) == 7;\n"
                    "    return rotate(v, n) ^ (wrong && v % 1024 == 77);\n}\n"
                    "uint4 impl_rotate_uint4(uint4 v, uint4 n) { return rotate(v, n) ^ (uint4)(0, 0, v.w % "
                    "1024 == 77, 0); }\n");
    const char *run =
        "ulpgate --impl=needs.cl 'rotate.uint.strict.buffer.v1|v4' rotate.uint.strict.literal.v1";
    check_says(1, "3 failed", "%s --write-expect=known.txt", run);
    check_says(0, "",
               "grep -q ' literal y$' known.txt && grep -q ' launch 7 group 7$' known.txt && grep -q ' / "
               ".* / ' known.txt");
    check_says(0, "3 xfail",
               "sed -i 's/,wrong [^,]*,sample [^,]*//' known.txt; %s --expect=known.txt --inputs=1 --seed=5",
               run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pocls_lane_fault_is_described_by_its_neighbours_and_covers_no_other),
        cmocka_unit_test(a_fault_of_one_input_covers_no_other),
        cmocka_unit_test(a_small_fault_beside_or_inside_a_large_one_is_red_under_any_seed),
        cmocka_unit_test(a_larger_share_or_error_is_red_and_an_update_tightens_both),
        cmocka_unit_test(a_fault_that_is_gone_is_an_xpass_though_another_remains),
        cmocka_unit_test(a_fix_takes_the_lines_of_its_kin_with_it),
        cmocka_unit_test(other_input_families_leave_a_file_green_and_a_fix_still_shows),
        cmocka_unit_test(a_fault_of_one_mode_is_expected_at_the_widths_that_quick_leaves_out),
        cmocka_unit_test(a_line_written_by_hand_means_what_it_says),
        cmocka_unit_test(a_witness_keeps_its_neighbours_literals_and_launch_shape)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
