// The generators and moments on PoCL, and on the test ICD for what PoCL will not do.
#include "reference/prng/generator.h"
#include "tests/support/icd.h"

#define PLAIN_CASE "xoshiro256p.ulong.strict.buffer.v1"
#define MOMENTS_CASE "moments.ushort.strict.ragged.v4"

static void check_all_pass(const Ran *ran, size_t count) {
    check_exit(ran, 0);
    const json_t *cases = json_object_get(ran->report, "cases");
    assert_int_equal(json_array_size(cases), count);
    for (size_t i = 0; i < count; i++) {
        check_status(ran, text_of(json_array_get(cases, i), "id"), "pass");
    }
}

static const json_t *only_finding(const Ran *ran, const char *id, const char *rule) {
    const json_t *findings = json_object_get(case_of(ran, id), "findings");
    assert_int_equal(json_array_size(findings), 1);
    assert_string_equal(text_of(json_array_get(findings, 0), "rule"), rule);
    return json_array_get(findings, 0);
}

TEST(every_form_and_recurrence_passes) {
    g_auto(Ran) ran = run_ulpgate("xoshiro256p.strict.v1 xoshiro128ss.strict.seeded.v3 "
                                  "xoshiro128pp.strict.to_double.v2 xoroshiro128pp.strict.long_jump.v8 "
                                  "xoroshiro128ss.strict.global.v3 splitmix64.strict.stream.v4 "
                                  "xoshiro256p_construct.strict.stream.v16");
    check_all_pass(&ran, 16);
}

TEST(moments_passes_at_every_width_and_by_gmp_alone) {
    g_auto(Ran) ran = run_ulpgate("--screen=off --inputs=4096 moments.short.strict.ragged_binary "
                                  "moments.uchar.strict.buffer.v16 " MOMENTS_CASE);
    check_all_pass(&ran, 8);
}

TEST(a_stream_of_2_to_the_32_steps_ends_where_the_host_jumps_to) {
    g_auto(Ran) ran = run_ulpgate("--inputs=2^32 xoshiro128p.strict.stream.v16");
    check_all_pass(&ran, 1);
    assert_true(count_of(case_of(&ran, "xoshiro128p.uint.strict.stream.v16"), "inputs") >= UINT64_C(1) << 32);
}

static void write_generator(const char *second_word) {
    g_autofree char *text = g_strdup_printf("ulong impl_xoshiro256p_ulong(ulong s[4]) {\n"
                                            "    const ulong a = s[0], b = s[1], c = s[2], d = s[3];\n"
                                            "    s[0] = a ^ b ^ d, s[1] = %s;\n"
                                            "    s[2] = a ^ c ^ b << 17, s[3] = rotate(b ^ d, 45UL);\n"
                                            "    return a + d;\n"
                                            "}\n",
                                            second_word);
    write_scratch_file("generator.cl", text);
}

TEST(a_short_period_is_named_in_each_report_and_reproduced) {
    write_generator("d");
    g_auto(Ran) ran =
        run_ulpgate("--impl=generator.cl --junit=junit.xml --html=page.html --repro=repro " PLAIN_CASE);
    check_exit(&ran, 1);
    const char *note = "output 3 from 0x1,0x2,0x3,0x4; first differs at step 1 in s[1]; period 192";
    assert_string_equal(text_of(only_finding(&ran, PLAIN_CASE, "exact"), "note"), note);
    assert_contains(ran.out, note);
    g_auto(Ran) searched = run_shell("grep -q 'period 192' junit.xml && grep -q 'period 192' page.html");
    check_exit(&searched, 0);
    g_auto(Ran) replayed = run_replay(json_object_get(case_of(&ran, PLAIN_CASE), "replay"));
    assert_string_equal(text_of(only_finding(&replayed, PLAIN_CASE, "exact"), "note"), note);
    g_auto(Ran) reproduced = run_shell("cc repro/*.c -o reproducer -lOpenCL -lm || exit 9; ./reproducer");
    check_exit(&reproduced, 1);
}

TEST(a_late_departure_is_found_to_the_step) {
    write_generator("a ^ b ^ c ^ (a % 1000003 == 0)");
    g_auto(Ran) ran = run_ulpgate("--impl=generator.cl xoshiro256p.strict.stream.v2");
    const char *note = text_of(only_finding(&ran, "xoshiro256p.ulong.strict.stream.v2", "exact"), "note");
    State at = {0};
    char *rest = strstr(note, "from ") + strlen("from");
    for (size_t k = 0; k < MAX_STATE_WORDS; k++) {
        at.words[k] = g_ascii_strtoull(rest + 1, &rest, 16);
    }
    uint32_t step = 1;
    for (; at.words[0] % 1000003 != 0; step++) {
        generator_next(&xoshiro256p, &at);
    }
    g_autofree char *expected = g_strdup_printf("; first differs at step %u in s[1]", step);
    assert_string_equal(rest, expected);
}

TEST(a_small_device_runs_what_it_can) {
    USE_TEST_ICD("MAX_MEM_ALLOC_SIZE=1048576", "LOCAL_MEM_SIZE=1024", "MAX_WORK_GROUP_SIZE=4",
                 "WITHOUT=cl_khr_fp64");
    g_auto(Ran) ran = run_ulpgate("'xoshiro256p.strict.*o[cu]*.v16' " MOMENTS_CASE);
    check_exit(&ran, 0);
    check_status(&ran, "xoshiro256p.ulong.strict.local.v16", "pass");
    check_status(&ran, "xoshiro256p.ulong.strict.to_double.v16", "skip");
    assert_contains(ran.out, "the device has no double");
    check_status(&ran, MOMENTS_CASE, "pass");
}

TEST(a_launch_that_does_nothing_leaves_every_result_unwritten) {
    USE_TEST_ICD("FAULTS=nothing at=launch");
    g_auto(Ran) ran = run_ulpgate("--inputs=2^14 " PLAIN_CASE " " MOMENTS_CASE);
    assert_int_equal(count_of(only_finding(&ran, PLAIN_CASE, "unwritten"), "count"),
                     count_of(case_of(&ran, PLAIN_CASE), "inputs"));
    assert_int_equal(count_of(only_finding(&ran, MOMENTS_CASE, "unwritten"), "count"), 1 << 14);
}

TEST(a_write_past_the_end_fails) {
    USE_TEST_ICD("REPLACE== sums;", "WITH== ((global int4 *)out)[get_global_size(0)] = sums;");
    g_auto(Ran) ran = run_ulpgate(MOMENTS_CASE);
    only_finding(&ran, MOMENTS_CASE, "overrun");
}

TEST(a_fault_that_does_not_repeat_is_labelled) {
    USE_TEST_ICD("FAULTS=flip at=read times=1");
    g_auto(Ran) ran = run_ulpgate(PLAIN_CASE);
    check_exit(&ran, 1);
    assert_true(flag_of(only_finding(&ran, PLAIN_CASE, "exact"), "intermittent"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_and_recurrence_passes),
        cmocka_unit_test(moments_passes_at_every_width_and_by_gmp_alone),
        cmocka_unit_test(a_stream_of_2_to_the_32_steps_ends_where_the_host_jumps_to),
        cmocka_unit_test(a_short_period_is_named_in_each_report_and_reproduced),
        cmocka_unit_test(a_late_departure_is_found_to_the_step),
        cmocka_unit_test(a_small_device_runs_what_it_can),
        cmocka_unit_test(a_launch_that_does_nothing_leaves_every_result_unwritten),
        cmocka_unit_test(a_write_past_the_end_fails),
        cmocka_unit_test(a_fault_that_does_not_repeat_is_labelled)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
