// --shard I/N and --merge.
#include "tests/support/gate.h"

// Heavy failing cases of a real type, and a small one of an integer type.
#define CASES "--impl=mixed.cl --inputs=2^22 'pow.float.strict|ftz.buffer.v1' rotate.uchar.strict.buffer.v1"

static int run_parts(void **state) {
    plant_usual_faults(state);
    check_says(
        0, "",
        "cp off-20-nan.cl mixed.cl;"
        "echo 'uchar impl_rotate_uchar(uchar v, uchar n) { return v == 7 ? 0 : rotate(v, n); }' >>mixed.cl");
    check_says(0, "",
               "for i in 1 2; do ulpgate " CASES " --shard=$i/2 --json='two-{shard}.json'; done; true");
    return 0;
}

TEST(parts_merge_to_the_whole_run) {
    g_auto(Ran) whole = run_ulpgate(CASES);
    check_exit(&whole, 1);
    static const int counts[] = {2, 5};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        g_auto(Ran) merged = run_shell("n=%d; for i in $(seq $n); do ulpgate --explain-time=0 " CASES
                                       " --shard=$i/$n --json=of$n-$i.json >/dev/null; done;"
                                       "ulpgate --merge $(ls -r of$n-*.json) --json report.json",
                                       counts[i]);
        check_same_cases(&whole, &merged);
        // The command that accepts the faults is each one's own.
        *strstr(merged.out, "To accept") = '\0';
        assert_true(g_str_has_prefix(strstr(whole.out, "\nfunction"), strstr(merged.out, "\nfunction")));
        const json_t *parts = json_object_get(json_object_get(merged.report, "run"), "parts");
        assert_int_equal(json_array_size(parts), counts[i]);
        assert_string_equal(text_of(json_object_get(json_array_get(parts, 0), "host"), "name"),
                            g_get_host_name());
        assert_string_equal(text_of(json_object_get(json_array_get(parts, 0), "device"), "selector"), "0:0");
    }
}

TEST(a_heavy_case_is_spread_and_a_small_one_is_kept_together) {
    size_t holders = 0;
    uint64_t inputs[2];
    for (int i = 1; i <= 2; i++) {
        g_auto(Ran) part = run_shell("cp two-%d.json report.json", i);
        inputs[i - 1] = count_of(case_of(&part, POW_V1), "inputs");
        g_auto(Ran) small = run_ulpgate("--impl=mixed.cl --inputs=999 " POW_V1 " --shard=%d/2", i);
        holders += json_array_size(json_object_get(small.report, "cases"));
    }
    assert_in_range(100 * inputs[0] / (inputs[0] + inputs[1]), 37, 63);
    assert_int_equal(holders, 1);
}

TEST(missing_repeated_and_mismatched_parts_are_refused) {
    check_says(3, "1 of 2 parts is missing: 1", "ulpgate --merge two-2.json");
    check_says(2, "part 1 of 2 is repeated", "ulpgate --merge two-1.json two-2.json two-1.json");
    write_scratch_file("clz.cl", "uint impl_clz_uint(uint x) { return clz(x); }");
    const char *run = "ulpgate --impl=right.cl --inputs=99 " POW_V1;
    static const char *const others[][2] = {{"--seed=2", "another seed ('2', not '1')"},
                                            {"--shard=2/3", "another number of parts"},
                                            {"--impl=clz.cl", "another --impl file"},
                                            {"--max-ulp=3", "another --max-ulp"},
                                            {"pow.float.ftz.buffer.v1", "another selection"}};
    check_says(0, "", "%s --shard=1/2 --json=one.json", run);
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        check_says(2, others[i][1],
                   "%s --shard=2/2 --json=other.json %s; ulpgate --merge one.json other.json", run,
                   others[i][0]);
    }
    USE_TEST_ICD("DEVICES=1");
    check_says(2, "another driver library",
               "%s --shard=2/2 --json=other.json; ulpgate --merge one.json other.json", run);
    use_real_driver();
}

TEST(an_unfinished_part_leaves_no_verdict) {
    check_says(3, "part 2 (cut-2.json) is unfinished",
               "for i in 1 2; do ulpgate --impl=right.cl --inputs=2^40 " POW_V1
               " --time-limit=0.1 --shard=$i/2 --json=cut-$i.json; done; ulpgate --merge cut-?.json");
}

TEST(a_crash_in_one_part_stands_for_its_case) {
    const char *run = "ulpgate --impl=right.cl --inputs=2^22 " POW_V1;
    USE_TEST_ICD("DEVICES=1");
    check_says(0, "", "%s --shard=1/2 --json=sound.json", run);
    USE_TEST_ICD("FAULTS=segv at=launch");
    check_says(1, "CRASH " POW_V1,
               "%s --shard=2/2 --json=lost.json >/dev/null; ulpgate --merge sound.json lost.json", run);
    use_real_driver();
}

TEST(a_damaged_report_is_refused) {
    static const char *const files[][2] = {
        {"head -c 2000 two-1.json", "not a whole JSON report"},
        {"true", "not a whole JSON report"},
        {"yes [ | head -n 100000", "not a whole JSON report"},
        {"echo '[1]'", "is not a report of ulpgate"},
        {"echo '{\"schema\": 3}'", "from a later ulpgate"},
        {"echo '{\"schema\": 1, \"device\": {}, \"run\": {}, \"cases\": [7]}'", "'id' of a case"},
        {"echo '{\"schema\": 1, \"device\": {}, \"run\": {}, \"cases\": []}'", "of the run is missing"},
        {"sed 's/\"index\": *1/\"index\":0/' two-1.json", "'shard' of the run"},
        {"head -c 99 /dev/zero", "holds NUL bytes"}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        check_says(2, files[i][1], "%s >bad.json; ulpgate --merge bad.json two-2.json", files[i][0]);
    }
    check_says(2, "larger than the limit", "truncate -s 9G huge.json; ulpgate --merge huge.json");
    static const char *const members[][2] = {{"inputs", "-1"},
                                             {"inputs", NULL},
                                             {"chunks", "999"},
                                             {"failures", "0"},
                                             {"findings", "[{}]"},
                                             {"findings", "[]"},
                                             {"plane", "\"0\""},
                                             {"histogram", "[1]"},
                                             {"max_ulp", "null"},
                                             {"worst", "{\"got\":3}"},
                                             {"status", "\"ok\""},
                                             {"halted", "\"x\""},
                                             {"own_chunks", "99"},
                                             {"id", "\"another\""},
                                             {"observations", "{\"x\":1}"},
                                             {"plot", "{\"axes\":[],\"cells\":\"\"}"},
                                             {"failing_inputs", "[{}]"}};
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++) {
        spoil_first_case("two-1.json", "bad.json", members[i][0], members[i][1]);
        check_says(2, "damaged", "ulpgate --merge bad.json two-2.json");
    }
}

TEST(parts_of_schema_1_still_merge) {
    check_says(1, "FAIL ldexp.float.strict.buffer.v4: 14337 of 2127924 results",
               "ulpgate --merge \"$SOURCE_DIR\"/tests/fixtures/v1/part-?.json");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_merge_to_the_whole_run),
        cmocka_unit_test(a_heavy_case_is_spread_and_a_small_one_is_kept_together),
        cmocka_unit_test(missing_repeated_and_mismatched_parts_are_refused),
        cmocka_unit_test(an_unfinished_part_leaves_no_verdict),
        cmocka_unit_test(a_crash_in_one_part_stands_for_its_case),
        cmocka_unit_test(a_damaged_report_is_refused),
        cmocka_unit_test(parts_of_schema_1_still_merge)};
    return cmocka_run_group_tests(tests, run_parts, NULL);
}
