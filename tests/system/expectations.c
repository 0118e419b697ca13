// --expect and --write-expect.
#include "tests/support/gate.h"

#define RUN "ulpgate --inputs=30000 " POW_V1
#define GATE "--inputs=30000 " POW_V1 " --expect=known.txt"
#define ROTATE "rotate.uint.strict.buffer"

static int record_a_fault(void **state) {
    plant_usual_faults(state);
    check_says(1, "1 failed", RUN " --impl=off-20.cl --write-expect=known.txt");
    return 0;
}

TEST(a_listed_failure_is_green_with_any_seed_and_count) {
    check_says(0, POW_V1 ",Fail,ulp-budget up to 192,where 0x1.", "cat known.txt");
    static const char *const others[] = {"", "--seed=77", "--inputs=2^21", "--seed=5 --inputs=1"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        g_auto(Ran) ran = run_ulpgate(GATE " --impl=off-20.cl %s", others[i]);
        check_exit(&ran, 0);
        check_status(&ran, POW_V1, "xfail");
    }
}

TEST(the_file_is_stable) {
    check_says(0, "", RUN " --impl=off-20.cl --jobs=1 --write-expect=again.txt; cmp known.txt again.txt");
    check_says(0, "",
               RUN
               " --impl=off-20.cl --expect=again.txt --write-expect=again.txt && cmp known.txt again.txt");
}

TEST(a_larger_error_another_rule_or_another_case_fails) {
    check_says(1, "on the same inputs", "ulpgate " GATE " --impl=off-50.cl");
    g_auto(Ran) ran = run_ulpgate(GATE " --impl=off-20-nan.cl");
    check_exit(&ran, 1);
    assert_contains(text_of(case_of(&ran, POW_V1), "reason"), "does not list the rule nan");
    check_says(1, "FAIL " POW_V4, "ulpgate " GATE " --impl=off-20.cl " POW_V4);
}

// max_ulp holds finite errors only, and the first failure here is a small one.
TEST(an_infinite_error_does_not_hide_under_a_ceiling) {
    plant_pow("overflow.cl", "if (" OFTEN ") r = as_float(as_int(r) + 20);"
                             "if (x > 1e9f && x < 1e30f && y > 1e3f && y < 1e30f) r = 1");
    check_says(1, "the error reaches inf",
               "echo 'pow,Fail,ulp-budget up to 32' >any.txt; " RUN " --expect=any.txt --impl=overflow.cl");
}

TEST(a_fix_is_an_xpass_only_on_the_levels_own_inputs) {
    g_auto(Ran) ran = run_ulpgate(GATE " --impl=right.cl --seed=3");
    check_exit(&ran, 1);
    check_status(&ran, POW_V1, "xpass");
    assert_contains(ran.out, "out of date");
    static const char *const partial[] = {"--at=2,3",      "--chunk=0",   "--inputs-from=in.txt",
                                          "--range=x=5:6", "--hunt=0.05", "--shard=1/2",
                                          "--shard=2/2"};
    write_scratch_file("in.txt", "2 3\n4 5\n");
    for (size_t i = 0; i < G_N_ELEMENTS(partial); i++) {
        check_says(0, "0 failed", "ulpgate " GATE " --impl=right.cl %s", partial[i]);
    }
}

TEST(a_merge_decides_what_its_parts_cannot) {
    check_says(0, "", "for i in 1 2; do ulpgate " GATE " --impl=right.cl --shard=$i/2 --json=a$i.json; done");
    check_says(1, "XPASS " POW_V1, "ulpgate --merge a1.json a2.json");
    check_says(0, "", "for i in 1 2; do " RUN " --impl=right.cl --shard=$i/2 --json=b$i.json; done");
    check_says(1, "XPASS " POW_V1, "ulpgate --merge b1.json b2.json --expect=known.txt");
    check_says(0, "without meeting their witnesses",
               RUN " --impl=right.cl --seed=2 --json=c.json; ulpgate --merge c.json --expect=known.txt");
    check_says(0, "",
               RUN " --impl=off-20.cl --json=d.json; ulpgate --merge d.json --write-expect=merged.txt;"
                   "cmp known.txt merged.txt");
}

TEST(rewriting_keeps_other_lines_and_drops_fixes) {
    check_says(0, "", "cp known.txt mine.txt; echo rotate.char,Skip >>mine.txt");
    check_says(1, "XPASS", RUN " --impl=right.cl --expect=mine.txt --write-expect=mine.txt");
    check_says(0, "rotate.char,Skip", "! grep ^pow mine.txt && cat mine.txt");
}

TEST(the_last_match_wins_however_the_file_was_saved) {
    write_scratch_file("typed.txt",
                       "\xef\xbb\xbf# by hand\r\n\r\nPOW.*.V1 , CRASH\r\n\"pow.float\",\"fail\",, # why\r\n");
    write_scratch_file("undo.txt", "pow.v1|v2,Pass");
    check_says(0, "1 xfail", RUN " --impl=off-20.cl --expect=undo.txt --expect=typed.txt");
    check_says(1, "FAIL " POW_V1, RUN " --impl=off-20.cl --expect=typed.txt --expect=undo.txt");
    check_says(1, "XPASS " POW_V1, RUN " --impl=right.cl --expect=typed.txt");
}

TEST(a_flake_may_pass_or_fail) {
    write_scratch_file("flaky.txt", "pow,Flake\n");
    check_says(0, "1 flake", RUN " --impl=off-20.cl --expect=flaky.txt");
    check_says(0, "1 passed", RUN " --impl=right.cl --expect=flaky.txt");
    USE_TEST_ICD("FAULTS=flip at=read times=1");
    check_says(0, ROTATE ".v1,Flake,exact",
               "ulpgate --inputs=99 --jobs=1 " ROTATE ".v1 --write-expect=f.txt; cat f.txt");
    use_real_driver();
}

TEST(skipped_cases_are_not_run) {
    USE_TEST_ICD("FAULTS=segv at=build kernel=run_v4");
    write_scratch_file("skips.txt", "rotate.v4,Skip\n");
    g_auto(Ran) ran = run_ulpgate("--inputs=99 '" ROTATE ".v1|v4' --expect=skips.txt");
    check_exit(&ran, 0);
    check_status(&ran, ROTATE ".v4", "skip");
    check_status(&ran, ROTATE ".v1", "pass");
    assert_true(has_text(json_object_get(json_object_get(ran.report, "run"), "deviations"),
                         "the expectations skip some cases"));
    check_says(3, "list it as Skip", "ulpgate " ROTATE ".v4 --expect=skips.txt");
    use_real_driver();
}

TEST(a_crash_must_be_listed_as_one) {
    USE_TEST_ICD("FAULTS=segv at=launch");
    check_says(1, "CRASH " POW_V1, "ulpgate " GATE " --impl=off-20.cl");
    check_says(0, ",Crash,sample quick seed 1",
               "ulpgate --inputs=99 " ROTATE ".v1 --write-expect=crash.txt; cat crash.txt");
    check_says(0, "1 xfail", "ulpgate --inputs=99 " ROTATE ".v1 --expect=crash.txt --seed=2");
    use_real_driver();
    check_says(1, "lists it as Crash", "ulpgate --inputs=99 " ROTATE ".v1 --expect=crash.txt");
}

TEST(fail_fast_passes_over_what_is_expected) {
    check_says(0, "1 xfail", "ulpgate " GATE " --impl=off-20.cl --inputs=2^20 --fail-fast");
    check_says(1, "stopped at the first failure",
               "ulpgate " GATE " --impl=off-20-nan.cl --inputs=2^26 --fail-fast");
}

TEST(a_lesser_or_another_device_is_not_green) {
    USE_TEST_ICD("WITHOUT=cl_khr_fp64");
    check_says(1, "has lost what known.txt records: double", "ulpgate " GATE " --impl=off-20.cl");
    USE_TEST_ICD("SINGLE_FP_CONFIG=6");
    check_says(1, "float_subnormals", "ulpgate " GATE " --impl=off-20.cl");
    USE_TEST_ICD("NAME=A [new] \"card\",  #2* \\,");
    check_says(3, "known.txt is for the device", "ulpgate " GATE " --impl=off-20.cl");
    check_says(3, "known.txt is for the device",
               "cp known.txt before.txt; ulpgate " GATE
               " --impl=right.cl --inputs=2^40 --write-expect=known.txt");
    check_says(0, "", "cmp known.txt before.txt");
    check_says(0, "1 xfail",
               RUN " --impl=off-20.cl --write-expect=odd.txt; " RUN " --impl=off-20.cl --expect=odd.txt");
    use_real_driver();
}

TEST(bad_lines_are_named) {
    static const char *const lines[][2] = {
        {"pow", "'pow' is not a status"},
        {"pow,Fial", "'fial' is not a status"},
        {",Fail", "the pattern is missing"},
        {"Fail", "the pattern is missing"},
        {"pow,Fail,ulp", "'ulp' is neither"},
        {"pow,Fail,nan up to lots", "'nan up to lots' is neither"},
        {"pow,Fail,nan,nan", "'nan' is neither"},
        {"pow,Fail,chunk 1 seed", "'chunk 1 seed' is neither"},
        {"pow,Fail,at 1", "1 value where the function takes 2"},
        {"pow,Fail,anywhere", "a line with a region is one fault"},
        {"pow,Fail,nan,wrong 1 of 9", "a count, a share or a sample needs a region"},
        {"pow,Fail,nan,where -1 <= x <= 1", "'-1 <= x <= 1' is not a condition"},
        {"pow,Fail,nan,where z = 1", "'z = 1' is not a condition"},
        {"@format,3", "this ulpgate reads formats 1 and 2"},
        {"@devise,x", "'@devise' is not a heading"}};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autofree char *message = g_strconcat("bad.txt:2: ", lines[i][1], NULL);
        check_says(2, message, "printf '#\\n%s\\n' >bad.txt; ulpgate --list pow --expect=bad.txt",
                   lines[i][0]);
    }
    check_says(2, "larger than the limit",
               "yes pow,Fail | head -c 17000000 >bad.txt; ulpgate --list --expect=bad.txt");
    check_says(0, "typo.txt:1: no case matches 'ldxp'; did you mean 'ldexp'?",
               "echo ldxp,Fail >typo.txt; " RUN " --impl=right.cl --expect=typo.txt");
}

TEST(an_unfinished_run_writes_no_file) {
    check_says(3, "is not written",
               RUN " --impl=right.cl --inputs=2^40 --time-limit=0.1 --write-expect=none.txt");
    check_says(1, "", "test -e none.txt");
}

// PoCL's vector ldexp rounds subnormal results twice, on any CPU.
TEST(pocls_own_faults_are_green_with_other_seeds_and_at_standard) {
    const char *cases = "'ldexp.float.strict.buffer|scalar.v4'";
    check_says(1, "2 failed", "ulpgate %s --write-expect=pocl.txt", cases);
    check_says(0, "2 xfail", "ulpgate %s --expect=pocl.txt --seed=2", cases);
    check_says(0, "2 xfail", "ulpgate %s --expect=pocl.txt --seed=3 -w", cases);
}

// At quick, strict has 16 times as many inputs as ftz, and none of this fault.
TEST(a_fault_of_one_mode_is_as_dense_in_the_cases_that_quick_left_out) {
    check_says(1, "2 failed", "ulpgate convert_float_rtn.double --write-expect=ftz.txt");
    check_says(0, "1 xfail",
               "ulpgate convert_float_rtn.double.ftz.nested.v2 --expect=ftz.txt --level=standard");
}

TEST(a_file_of_format_1_still_opens) {
    check_says(0, "1 xfail",
               RUN " --impl=off-20.cl --expect=\"$SOURCE_DIR/tests/fixtures/v1/expectations.txt\"");
}

TEST(a_file_of_format_1_is_upgraded_by_an_update) {
    check_says(0, "1 xfail",
               "cp \"$SOURCE_DIR/tests/fixtures/v1/expectations.txt\" old.txt; " RUN
               " --impl=off-20.cl --expect=old.txt --write-expect=old.txt");
    static const char *const lines[] = {
        "\n@format,2\n@device,*\n", ("\n" POW_V1 ",Fail,ulp-budget up to 192,where "),
        "\npow.double.v8,Flake,ulp-budget\npown.float.v2,Crash,chunk 0 seed 1\n",
        "\nrotate,Skip\nrotate.int,Pass\n",
        ("\npow.float.noopt.buffer.v1|v2,Fail,ulp-budget up to 32,nan,at 0x1.2p+1 0x1.8p+1,chunk 1 seed 4 "
         "inputs 30000\n")};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        check_says(0, lines[i], "cat old.txt");
    }
    check_says(1, "does not list the rule nan", RUN " --impl=off-20-nan.cl --expect=old.txt");
}

TEST(a_stored_file_of_format_2_gates_its_fault) {
    const char *gate =
        "ulpgate --expect=\"$SOURCE_DIR/tests/fixtures/v2/expectations.txt\" tanh.float.strict.buffer.v4";
    check_says(0, "1 xfail", "%s", gate);
    write_scratch_file("tanh.cl", "float impl_tanh_float(float x) { return x == 1 ? 0 : tanh(x); }");
    check_says(1, "does not list the rule", "%s --impl=tanh.cl", gate);
}

TEST(a_chunk_witness_is_only_a_hint) {
    check_says(0, "without meeting their witnesses",
               "echo 'pow,Fail,ulp-budget,chunk 1 seed 4 inputs 99' >hint.txt; " RUN
               " --impl=right.cl --expect=hint.txt");
}

TEST(a_witness_runs_only_in_the_cases_that_list_it) {
    plant_pow("one.cl", "if (x == 2.21875f && y == 3.125f) r = 0");
    write_scratch_file("one.txt", "pow.v1;Fail;at 2.21875 3.125\n");
    g_auto(Ran) ran = run_ulpgate("--impl=one.cl --expect=one.txt --inputs=99 " POW_V1 " " POW_V4);
    check_status(&ran, POW_V1, "xfail");
    check_status(&ran, POW_V4, "pass");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_listed_failure_is_green_with_any_seed_and_count),
        cmocka_unit_test(the_file_is_stable),
        cmocka_unit_test(a_file_of_format_1_is_upgraded_by_an_update),
        cmocka_unit_test(a_stored_file_of_format_2_gates_its_fault),
        cmocka_unit_test(a_chunk_witness_is_only_a_hint),
        cmocka_unit_test(a_larger_error_another_rule_or_another_case_fails),
        cmocka_unit_test(an_infinite_error_does_not_hide_under_a_ceiling),
        cmocka_unit_test(a_fix_is_an_xpass_only_on_the_levels_own_inputs),
        cmocka_unit_test(a_merge_decides_what_its_parts_cannot),
        cmocka_unit_test(rewriting_keeps_other_lines_and_drops_fixes),
        cmocka_unit_test(the_last_match_wins_however_the_file_was_saved),
        cmocka_unit_test(a_witness_runs_only_in_the_cases_that_list_it),
        cmocka_unit_test(a_flake_may_pass_or_fail),
        cmocka_unit_test(skipped_cases_are_not_run),
        cmocka_unit_test(a_crash_must_be_listed_as_one),
        cmocka_unit_test(fail_fast_passes_over_what_is_expected),
        cmocka_unit_test(a_lesser_or_another_device_is_not_green),
        cmocka_unit_test(bad_lines_are_named),
        cmocka_unit_test(an_unfinished_run_writes_no_file),
        cmocka_unit_test(a_fault_of_one_mode_is_as_dense_in_the_cases_that_quick_left_out),
        cmocka_unit_test(pocls_own_faults_are_green_with_other_seeds_and_at_standard),
        cmocka_unit_test(a_file_of_format_1_still_opens)};
    return cmocka_run_group_tests(tests, record_a_fault, NULL);
}
