// --at, --inputs-from, --range, and the errors of --impl.
#include "tests/support/gate.h"

static const char *argument_bits(const Ran *ran, size_t position) {
    const json_t *call = json_object_get(case_of(ran, POW_V1), "call");
    return text_of(json_array_get(json_object_get(call, "arguments"), position), "bits");
}

TEST(at_shows_the_call_as_rounded) {
    g_auto(Ran) ran = run_ulpgate("--at=0.1,0x40000000 pow.float.v1");
    check_exit(&ran, 0);
    assert_string_equal(argument_bits(&ran, 0), "0x3dcccccd");
    assert_string_equal(argument_bits(&ran, 1), "0x40000000");
    assert_contains(ran.out, "exact      0.01000000029802322609");
    assert_contains(ran.out, "budget     16 ulp");
    check_says(0, "exact      2.25",
               "ulpgate --at='ERROR: pow: 17.0 ulp error at {0x1.8p+0 (0x3fc00000), 0x1p+1 (0x40000000)}: "
               "*0x1.2p+1 vs. 0x1p+1' " POW_V1);
    check_says(1, "correct-rounding", "ulpgate --at=-0x1.857a02p-7,-129 ldexp.float.v4");
}

TEST(a_file_reads_alike_however_it_was_saved) {
    static const char *const files[] = {
        "0x1.8p3,2\n-1.5,3\ninf,0\n0.001,-2\n",
        "\xef\xbb\xbf# hard cases\r\n\r\n0X1.8P3 2 # first\r\n-1.5\t3\r\n+INF , 0\r\n1E-3,-2",
        "Hard cases\nx\ty\n12\t2\n-1,5\t3\n1.#INF\t0\n0,001\t-2\tERANGE\n",
        "\"12\";\"2\";;\r;;;\r\"-1.5\";\"3.0\";;\rInfinity;0;;\r1e-3f;-2;;\r"};
    g_autoptr(json_t) first = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        write_scratch_file("in.wc", files[i]);
        g_auto(Ran) ran = run_ulpgate("--inputs-from=in.wc pow.float.v1");
        check_exit(&ran, 0);
        assert_int_equal(count_of(case_of(&ran, POW_V1), "inputs"), 4);
        first = first ? first : json_incref((json_t *)case_of(&ran, POW_V1));
        assert_true(json_equal(first, case_of(&ran, POW_V1)));
    }
}

TEST(the_last_of_many_lines_is_judged) {
    g_auto(Ran) ran =
        run_shell("{ yes 3,4 | head -n 199999; echo 2.25,3; } | "
                  "ulpgate --inputs-from=/dev/stdin --impl=off-20.cl pow.v1 --json=report.json");
    assert_int_equal(count_of(case_of(&ran, POW_V1), "inputs"), 200000);
    assert_int_equal(count_of(case_of(&ran, POW_V1), "failures"), 1);
    g_auto(Ran) replayed = run_replay(json_object_get(case_of(&ran, POW_V1), "replay"));
    check_exit(&replayed, 1);
}

TEST(a_bad_line_is_named) {
    static const char *const lines[][2] = {{"x,n", "'x' is not a number"},
                                           {"1,2,3", "3 values where the function takes 2"},
                                           {"1,500;2", "'1,500' is ambiguous"},
                                           {"1,,2", "a value is missing"},
                                           {"0x123,2", "'0x123' is ambiguous"},
                                           {"1,2.5", "'2.5' is not an integer (argument 2 is int)"},
                                           {"1,4294967296", "'4294967296' is out of the type's range"}};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autofree char *message = g_strconcat("in.wc:3: ", lines[i][1], NULL);
        check_says(2, message, "printf '1,2\\n\\n%s\\n' >in.wc; ulpgate pown.float --inputs-from=in.wc",
                   lines[i][0]);
    }
    static const char *const files[][2] = {{"echo '# none' >in.wc", "in.wc holds no inputs"},
                                           {"seq -s '' 9999 >in.wc", "is too long"},
                                           {"echo 1,2 | iconv -t UTF-16 >in.wc", "save it as UTF-8"},
                                           {"truncate -s 9G in.wc", "larger than the limit of 256 MiB"},
                                           {"rm in.wc; mkdir in.wc", "cannot read in.wc: Is a directory"}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        check_says(2, files[i][1], "%s; ulpgate pown.float --inputs-from=in.wc", files[i][0]);
    }
    check_says(2, "--at: 1 value where the function takes 2", "ulpgate pow --at=1");
    check_says(3, "nothing was tested for 'pown.float.v1'", "ulpgate pow.float.v1 pown.float.v1 --at=2,0.5");
}

TEST(a_range_holds_every_input) {
    plant_pow("outside.cl", "if (!(x >= 1 && x <= 2 && y <= -3)) r = NAN");
    const char *run = "ulpgate --impl=outside.cl --inputs=50000 " POW_V1;
    check_says(0, "1 passed", "%s --range=x=1:2 --range=y=:-3", run);
    check_says(1, "1 failed", "%s --range=x=1:2.5 --range=y=:-3", run);
    static const char *const ranges[][2] = {
        {"x=2:1", "the interval is empty"},     {"x=nan:1", "the interval is empty"},
        {"z=1:2", "has no argument 3"},         {"w=1:2", "write it as x=LEAST:MOST"},
        {"x=1..2", "write it as x=LEAST:MOST"}, {"y=1:two", "'two' is not a number"}};
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++) {
        check_says(2, ranges[i][1], "ulpgate " POW_V1 " --range=%s", ranges[i][0]);
    }
}

TEST(a_bad_impl_file_is_bad_usage_with_its_own_line) {
    static const char *const files[][2] = {
        {"// impl_pow_float(\n", "bad.cl defines no function"},
        {"\r\n\r\nfloat impl_pw_float(float x, float y) { return x; }", "bad.cl:3: impl_pw_float is not"},
        {"\nfloat impl_pow_float(float x, float y) {\n    return z;\n}\n", "bad.cl:3:"},
        {"\nfloat impl_pown_float(float x, float n) { return x; }", "signature is not the built-in's"}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        write_scratch_file("bad.cl", files[i][0]);
        check_says(2, files[i][1], "ulpgate --impl=bad.cl");
    }
    check_says(2, "cannot read absent.cl", "ulpgate --impl=absent.cl");
    check_says(2, "defines no function", "yes '/* ' | head -c 1000000 >bad.cl; ulpgate --list --impl=bad.cl");
    check_says(2, "larger than the limit of 1 MiB", "yes | head -c 2000000 >bad.cl; ulpgate --impl=bad.cl");
    check_says(2, "--build-options is refused", "ulpgate " POW_V1 " --build-options=-cl-no-such-thing");
    check_says(3, "nothing was tested for 'ldexp'", "ulpgate --impl=right.cl ldexp");
}

TEST(compiler_warnings_are_silent_unless_they_are_errors) {
    write_scratch_file("warns.cl", "float impl_pow_float(float x, float y) { x == y; return pow(x, y); }");
    g_auto(Ran) ran = run_shell("POCL_KERNEL_CACHE=0 ulpgate --impl=warns.cl --at=2,3 " POW_V1);
    check_exit(&ran, 0);
    assert_null(strstr(ran.err, "warning"));
    check_says(2, "warns.cl:1:", "ulpgate --impl=warns.cl --build-options=-Werror --at=2,3 " POW_V1);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(at_shows_the_call_as_rounded),
                                       cmocka_unit_test(a_file_reads_alike_however_it_was_saved),
                                       cmocka_unit_test(the_last_of_many_lines_is_judged),
                                       cmocka_unit_test(a_bad_line_is_named),
                                       cmocka_unit_test(a_range_holds_every_input),
                                       cmocka_unit_test(a_bad_impl_file_is_bad_usage_with_its_own_line),
                                       cmocka_unit_test(compiler_warnings_are_silent_unless_they_are_errors)};
    return cmocka_run_group_tests(tests, plant_usual_faults, NULL);
}
