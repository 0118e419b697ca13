// Faults are shrunk and explained: the sentence, the smallest call and its replay, and the summary.
#include "tests/support/gate.h"

#define ONE_FAULT "--inputs=2^15 --explain-time=300 --repro=faults"

// A range with a prescribed result in it has a small fault of that rule too.
static const json_t *commonest_fault(const Ran *ran, const char *id) {
    size_t i = 0;
    const json_t *fault = NULL, *commonest = NULL;
    json_array_foreach (json_object_get(case_of(ran, id), "faults"), i, fault) {
        commonest = count_of(fault, "count") > count_of(commonest, "count") ? fault : commonest;
    }
    return commonest;
}

// The fault must have this sentence, and its smallest call must be this one and must replay.
static void check_explained(const char *source, const char *id, const char *sentence, const char *input) {
    if (source) {
        write_scratch_file("planted.cl", source);
    }
    g_auto(Ran) ran = run_ulpgate(ONE_FAULT " %s %s", source ? "--impl=planted.cl" : "", id);
    check_exit(&ran, 1);
    const json_t *fault = commonest_fault(&ran, id), *smallest = json_object_get(fault, "smallest");
    assert_string_equal(text_of(fault, "explanation"), sentence);
    assert_string_equal(text_of(smallest, "input"), input);
    g_auto(Ran) again = run_replay(json_object_get(smallest, "replay"));
    check_status(&again, text_of(smallest, "case"), "fail");
}

TEST(the_drivers_lane_fault_in_sin) {
    check_explained(
        NULL, "sin.float.strict.buffer.v4",
        "wrong only at widths 2 and up, when another lane holds |x| >= 2^23, for 0 < |x| < 0.0078125",
        "0x1p-8 beside 0x1p+23");
    check_says(
        0,
        "kernel void test(global const float2 *x, global float2 *out) {\n    size_t i = get_global_id(0);\n"
        "    out[i] = sin(x[i]);\n}\n",
        "cat faults/sin*.cl");
}

TEST(the_drivers_literal_nan) {
    check_explained(NULL, "exp.float.strict.literal.v1", "unwritten only with a literal NaN",
                    "nan literal x");
    check_says(0, "    out[i] = exp(NAN);\n", "cat faults/exp*.cl");
    check_says(0, "got        nothing  (bits 0xa5a5a5a5 are the poison", "cat faults/exp*.md");
}

TEST(each_argument_gets_its_range) {
    check_explained(
        "uint impl_rotate_uint(uint v, uint n) { return rotate(v, n) ^ (v >= 1000 && n > 31 && n < 50); }",
        "rotate.uint.strict.buffer.v8", "wrong for x >= 1000 and 32 <= y <= 49", "1024,32");
}

TEST(only_what_the_fault_needs_is_named) {
    check_explained(
        "float impl_fabs_float(float x) {\n#ifdef __FAST_RELAXED_MATH__\nif (x == 2) return 3;\n#endif\n"
        "return fabs(x); }",
        "fabs.float.relaxed.buffer.v4", "wrong only with -cl-fast-relaxed-math, for x = 2", "0x1p+1");
    check_explained("float impl_fabs_float(float x) { return x == 2 ? 3 : fabs(x); }",
                    "fabs.float.relaxed.literal.v4", "wrong for x = 2", "0x1p+1");
    check_explained("uint impl_popcount_uint(uint v) { return popcount(v) + (get_local_size(0) >= 8); }",
                    "popcount.uint.strict.buffer.v1",
                    "wrong only in a work-group such as one of 8, for every value tried",
                    "0 launch 8 group 8");
}

// At this level, the wider cases have none of the literals that show the fault.
TEST(a_width_that_the_run_did_not_fail_at_is_tried_before_it_is_called_right) {
    g_auto(Ran) ran =
        run_ulpgate("--explain-time=300 abs_diff.int.strict.literal.v4 abs_diff.int.strict.literal.v8");
    check_status(&ran, "abs_diff.int.strict.literal.v8", "pass");
    assert_contains(ran.out, "wrong only with a literal -2^31 for y, for x >= 1\n");
    check_says(1, "1 failed",
               "ulpgate --explain-time=0 '--at=1,-2147483648 literal y' abs_diff.int.strict.literal.v8");
}

TEST(only_is_said_of_the_whole_range_or_not_at_all) {
    check_explained("float impl_fabs_float(float x) {\n#ifdef __FAST_RELAXED_MATH__\n"
                    "if (x >= 2 && x < 2.5) return 9;\n#endif\nreturn x > 2.4f && x < 2.5 ? 9 : fabs(x); }",
                    "fabs.float.relaxed.buffer.v1", "wrong with -cl-fast-relaxed-math, for 2 <= x < 2.5",
                    "0x1p+1");
}

#define TWO_FAULTS \
    "float impl_fabs_float(float x) { return x > 2 && x < 3 ? 0 : x > 1000 && x < 2000 ? x + 1 : fabs(x); }"

// Runs the command on the summary's "To accept" line.
static void accept_as_printed(const Ran *ran) {
    const char *command = strstr(strstr(ran->out, "\nTo accept"), ": ") + strlen(": ");
    check_says(1, "", "%.*s", (int)strcspn(command, "\n"), command);
}

TEST(two_faults_of_one_function_are_told_apart_with_the_worse_first) {
    write_scratch_file("two.cl", TWO_FAULTS);
    g_auto(Ran) ran = run_shell(
        "ulpgate --inputs=2^15 --impl=two.cl --repro=two --junit=junit.xml fabs.buffer.strict | tail -n 6");
    assert_true(g_regex_match_simple("^FAIL fabs.float: .*: wrong for 2 < x < 3\n +Replay: ulpgate .*\n"
                                     "FAIL fabs.float: .*: wrong for 1000 < x < 2000\n +Replay: ulpgate .*\n"
                                     "To accept .* --write-expect=known-faults.txt\n0 passed, 6 failed",
                                     ran.out, 0, 0));
    check_says(0, "6\n", "ls two | wc -l");
    check_says(0, "wrong for 1000 &lt; x &lt; 2000", "cat junit.xml");
    accept_as_printed(&ran);
    check_says(0, "0x1p+10", "cat known-faults.txt");
    check_says(0, "6 passed",
               "ulpgate --inputs=2^15 --impl=two.cl --expect=known-faults.txt fabs.buffer.strict");
}

TEST(the_command_that_accepts_works_after_a_part_of_a_run_and_overwrites_nothing) {
    static const char *const options[] = {"--fail-fast", "--shard 1/1 --at=2.5"};
    write_scratch_file("two.cl", TWO_FAULTS);
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        write_scratch_file("known-faults.txt", "mine");
        g_auto(Ran) ran = run_ulpgate("--inputs=2^15 --impl=two.cl %s fabs.buffer.strict", options[i]);
        accept_as_printed(&ran);
        check_says(0, "mine", "cat known-faults.txt");
        check_says(0, "6 passed",
                   "ulpgate --inputs=2^15 --impl=two.cl --expect=known-faults-2.txt "
                   "fabs.buffer.strict && rm known-faults*");
    }
}

// The driver's own sin, with this done to each lane of its result r. The file has a form for vectors too, so
// that the driver's fault across lanes stays.
static void plant_in_sin(const char *change) {
    g_autoptr(GString) source = g_string_new(NULL);
    static const char *const types[] = {"float", "float4"};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        g_string_append_printf(source, "%s impl_sin_%s(%s x) { %s r = sin(x); return %s; }\n", types[i],
                               types[i], types[i], types[i], change);
    }
    write_scratch_file("sin.cl", source->str);
}

#define SIN_V4 "sin.float.strict.buffer.v4"
#define SIN_GATE \
    "ulpgate --inputs=2^16 --impl=sin.cl --expect=sin.txt --junit=sin.xml --html=sin.html " SIN_V4
#define SIN_LINK "https://bugs.example/103"

// The rest of the line after the first of these words. Free it.
static char *line_after(const char *text, const char *words) {
    assert_contains(text, words);
    const char *start = strstr(text, words) + strlen(words);
    return g_strndup(start, strcspn(start, "\n"));
}

static void check_only_the_new_is_told(const char *change, const char *told) {
    plant_in_sin(change);
    g_auto(Ran) ran = run_shell(SIN_GATE);
    check_exit(&ran, 1);
    const char *list = strstr(ran.out, "failed.\n");
    assert_non_null(list);
    g_autofree char *first = line_after(list, "\n");
    assert_contains(first, told);
    assert_contains(list, SIN_LINK);
    assert_null(strstr(ran.out, "0.0078125"));
    assert_null(strstr(ran.out, "e+43"));
    check_says(0, "2\n", "grep -l " SIN_LINK " sin.xml sin.html | wc -l");
    g_autofree char *replay = line_after(list, "Replay: ");
    check_says(1, "1 failed", "%s --explain-time=0", replay);
    plant_in_sin("r");
    check_says(0, "1 passed", "%s", replay);
}

TEST(a_red_run_speaks_only_of_what_is_new) {
    plant_in_sin("r");
    check_says(0, "",
               "ulpgate --inputs=2^16 --impl=sin.cl --explain-time=0 --write-expect=sin.txt " SIN_V4 ";"
               "sed -i 's|^link=.*|link=" SIN_LINK "|' sin.txt");
    check_says(0, "Known: [", SIN_GATE);
    check_only_the_new_is_told("x > 0.5f && x < 0.5001f ? 2 * r : r", "wrong for 0.5 < x < 0.5001");
    // The known fault gives other values.
    check_only_the_new_is_told("fabs(x) < 0x1p-9f && fabs(r) > 2 * fabs(x) ? r * 0.99f : r", "v4: changed: ");
}

TEST(a_fault_that_is_gone_at_one_width_is_not_called_gone) {
    g_autoptr(GString) source =
        g_string_new("float impl_fabs_float(float x) { return x > 2 && x < 3 ? 0 : fabs(x); }\n");
    write_scratch_file("both.cl", source->str);
    write_scratch_file("one.cl",
                       g_string_append(source, "float2 impl_fabs_float2(float2 x) { return fabs(x); }")->str);
    write_scratch_file("none.cl", "float impl_fabs_float(float x) { return fabs(x); }");
    const char *run = "ulpgate --inputs=2^12 --explain-time=0 'fabs.float.strict.buffer.v1|v2'";
    check_says(1, "", "%s --impl=both.cl --write-expect=fabs.txt", run);
    g_auto(Ran) ran = run_shell("%s --impl=one.cl --expect=fabs.txt", run);
    assert_contains(
        ran.out, "XPASS fabs.float.strict.buffer.v2: better: not seen here any more, but still in 1 other");
    assert_null(strstr(ran.out, "gone"));
    check_says(1, "v1 and 1 more case: gone", "%s --impl=none.cl --expect=fabs.txt", run);
}

TEST(a_fault_over_a_known_ceiling_is_told_apart_from_it) {
    write_scratch_file("over.txt",
                       "[ulpgate]\nformat=3\n[old]\ncases=fabs.float\nrule=correct-rounding up to 100\n"
                       "where=2 <= x <= 4\n");
    write_scratch_file("over.cl",
                       "float impl_fabs_float(float x) {\n"
                       "return x > 3 && x < 3.5f ? 9 : x > 2 && x < 4 ? x + 0x1p-20f : fabs(x); }");
    g_auto(Ran) ran =
        run_shell("ulpgate --inputs=2^15 --impl=over.cl --expect=over.txt fabs.strict.buffer.v1");
    assert_contains(ran.out, "ulp: wrong for 3 < x < 3.5; the nearest entry is [old]\n");
    assert_contains(strstr(ran.out, "Replay: "), " --expect=over.txt fabs.");
}

TEST(an_error_over_an_entrys_limit_is_reported_and_cannot_be_accepted) {
    write_scratch_file("limit.txt",
                       "[ulpgate]\nformat=3\n[exact]\nlink=javascript:f()\ncases=log\nmax-ulp=0.1\n");
    g_auto(Ran) ran = run_shell("ulpgate --inputs=1000 --expect=limit.txt --junit=limit.xml "
                                "--html=limit.html log.float.strict.buffer.v1");
    check_exit(&ran, 1);
    assert_contains(ran.out, "holds it to 0.1 ulp");
    assert_null(strstr(ran.out, "To accept"));
    check_says(0, "message=\"[exact] ", "cat limit.xml");
    check_says(0, "] javascript:f()", "! grep 'href=\"java' limit.html && cat limit.html");
}

TEST(a_merge_keeps_the_explanations) {
    write_scratch_file("two.cl", TWO_FAULTS);
    check_says(1, "wrong for 2 < x < 3",
               "ulpgate --inputs=2^15 --impl=two.cl --json=part.json fabs.buffer.strict >/dev/null; ulpgate "
               "--merge part.json");
}

TEST(a_generators_fault_comes_down_to_its_first_wrong_output) {
    write_scratch_file("mix.cl",
                       "ulong impl_splitmix64_ulong(ulong s[1]) { ulong z = s[0] += 0x9e3779b97f4a7c15UL;\n"
                       "z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9UL; z = (z ^ z >> 27) * 0x94d049bb133111ebUL; "
                       "return z ^ z >> 32; }");
    g_auto(Ran) ran = run_ulpgate(ONE_FAULT " --impl=mix.cl splitmix64.strict.buffer.v1");
    assert_string_equal(text_of(commonest_fault(&ran, "splitmix64.ulong.strict.buffer.v1"), "explanation"),
                        "wrong at output 1 from 0x1");
    check_says(1, "The fault is there", "cc faults/splitmix64*.c -o repro -lOpenCL && ./repro");
}

// Only a plain kernel has this name.
static void check_survives(const char *fault, const char *option, const char *printed) {
    USE_TEST_ICD(kept_format("FAULTS=%s kernel=test", fault));
    write_scratch_file("two.cl", TWO_FAULTS);
    check_says(1, printed, "ulpgate --inputs=2^15 --impl=two.cl %s fabs.float.strict.buffer.v1", option);
    use_real_driver();
}

TEST(a_crash_or_a_hang_in_a_trial_costs_only_the_explanation) {
    check_survives("segv at=build times=1", "", "wrong for 1000 < x < 2000");
    check_survives("hang at=launch", "--explain-time=1", "time ran out before the faults of 1 functions");
    check_survives("segv at=build", "", "ulp: seen where 0x1");
}

TEST(a_green_run_tries_nothing) {
    USE_TEST_ICD("TRACE=trace.txt");
    check_says(0, "1 passed", "ulpgate --inputs=1000 --jobs=1 fabs.float.strict.buffer.v1");
    check_says(0, "1\n", "grep -c ^build trace.txt");
    use_real_driver();
}

TEST(only_an_installation_is_spoken_of_as_one) {
    g_auto(Ran) ran = run_shell("ulpgate --at=inf tanh.float.strict.buffer.v1");
    assert_null(strstr(ran.out, "installed"));
    check_says(1, "is installed and working",
               "ULPGATE_JUST_INSTALLED=1 ulpgate --at=inf tanh.float.strict.buffer.v1");
}

TEST(an_input_of_the_table_fails_as_printed) {
    check_says(1, " beside ",
               "at=$(ulpgate --inputs=2^15 sin.float.strict.buffer.v4 | sed -n 's/^sin  *float .* 4 ulp  "
               "*//p'); ulpgate \"--at=$at\" sin.float");
    check_says(1, "unwritten", "ulpgate '--at=nan literal x' exp.float.v1");
}

TEST(a_call_that_cannot_be_read_is_refused) {
    check_says(2, "--at: ", "ulpgate '--at=1 beside 1/3' sin.float");
    check_says(2, "no such expression", "ulpgate '--at=1 expression 2' sin.float");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_drivers_lane_fault_in_sin),
        cmocka_unit_test(the_drivers_literal_nan),
        cmocka_unit_test(each_argument_gets_its_range),
        cmocka_unit_test(only_what_the_fault_needs_is_named),
        cmocka_unit_test(a_width_that_the_run_did_not_fail_at_is_tried_before_it_is_called_right),
        cmocka_unit_test(only_is_said_of_the_whole_range_or_not_at_all),
        cmocka_unit_test(two_faults_of_one_function_are_told_apart_with_the_worse_first),
        cmocka_unit_test(the_command_that_accepts_works_after_a_part_of_a_run_and_overwrites_nothing),
        cmocka_unit_test(a_red_run_speaks_only_of_what_is_new),
        cmocka_unit_test(a_fault_that_is_gone_at_one_width_is_not_called_gone),
        cmocka_unit_test(a_fault_over_a_known_ceiling_is_told_apart_from_it),
        cmocka_unit_test(an_error_over_an_entrys_limit_is_reported_and_cannot_be_accepted),
        cmocka_unit_test(a_merge_keeps_the_explanations),
        cmocka_unit_test(a_generators_fault_comes_down_to_its_first_wrong_output),
        cmocka_unit_test(a_crash_or_a_hang_in_a_trial_costs_only_the_explanation),
        cmocka_unit_test(a_green_run_tries_nothing),
        cmocka_unit_test(only_an_installation_is_spoken_of_as_one),
        cmocka_unit_test(an_input_of_the_table_fails_as_printed),
        cmocka_unit_test(a_call_that_cannot_be_read_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
