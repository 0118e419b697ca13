// --expect and --write-expect, from the command line. tests/unit/verdict.c has the rules themselves.
#include "tests/support/gate.h"

#define RUN "ulpgate --explain-time=0 --inputs=30000 " POW_V1
#define GATE "--explain-time=0 --inputs=30000 " POW_V1 " --expect=known.txt"
#define ROTATE "rotate.uint.strict.buffer"

static int record_a_fault(void **state) {
    plant_usual_faults(state);
    check_says(1, "1 failed", RUN " --impl=off-20.cl --write-expect=known.txt");
    return 0;
}

TEST(the_recorded_run_is_green_and_its_file_is_stable) {
    g_auto(Ran) ran = run_ulpgate(GATE " --impl=off-20.cl");
    check_exit(&ran, 0);
    check_status(&ran, POW_V1, "xfail");
    const json_t *fault = json_array_get(json_object_get(case_of(&ran, POW_V1), "faults"), 0);
    assert_string_equal(text_of(json_object_get(fault, "entry"), "name"), "pow-ulp-budget");
    check_says(0, "", RUN " --impl=off-20.cl --jobs=1 --write-expect=again.txt; cmp known.txt again.txt");
    check_says(0, "",
               RUN
               " --impl=off-20.cl --expect=again.txt --write-expect=again.txt && cmp known.txt again.txt");
}

TEST(other_values_or_another_rule_fail) {
    g_auto(Ran) changed = run_ulpgate(GATE " --impl=off-50.cl --seed=5 --inputs=1");
    check_exit(&changed, 1);
    assert_string_equal(text_of(case_of(&changed, POW_V1), "change"), "changed");
    g_auto(Ran) ran = run_ulpgate(GATE " --impl=off-20-nan.cl");
    check_exit(&ran, 1);
    assert_contains(text_of(case_of(&ran, POW_V1), "reason"), "which breaks another rule");
}

// max_ulp holds finite errors only, and the first failure here is a small one.
TEST(an_infinite_error_does_not_hide_under_a_ceiling) {
    plant_pow("overflow.cl", "if (" OFTEN ") r = as_float(as_int(r) + 20);"
                             "if (x > 1e9f && x < 1e30f && y > 1e3f && y < 1e30f) r = 1");
    check_says(1, "the error reaches inf",
               "echo 'pow,Fail,ulp-budget up to 32' >any.txt; " RUN
               " --expect=any.txt --impl=overflow.cl --verbose");
}

TEST(a_function_that_passes_can_be_held_to_less_than_its_budget) {
    write_scratch_file(
        "held.txt",
        "[pow-stays-accurate]\nlink=https://b.example/#7  # ours\ncases=pow.float.strict\nmax-ulp=3\n");
    check_says(0, "1 passed", RUN " --impl=right.cl --expect=held.txt");
    check_says(1, "[pow-stays-accurate] (held.txt:1) holds it to 3 ulp",
               RUN " --impl=off-5.cl --expect=held.txt --json=held.json");
    check_says(1, "holds it to 3 ulp", "ulpgate --merge held.json");
    check_says(0, "b.example/#7", "ulpgate --merge held.json | grep -v ours");
    check_says(1, "holds it to 3 ulp",
               RUN " --impl=off-5.cl --expect=held.txt --write-expect=held.txt;" RUN
                   " --impl=off-5.cl --expect=held.txt");
}

TEST(a_fix_is_an_xpass_only_on_the_levels_own_inputs) {
    g_auto(Ran) ran = run_ulpgate(GATE " --impl=right.cl --seed=3");
    check_exit(&ran, 1);
    check_status(&ran, POW_V1, "xpass");
    static const char *const partial[] = {"--at=2,3", "--chunk=0", "--inputs-from=in.txt", "--range=x=5:6",
                                          "--hunt=0.05"};
    write_scratch_file("in.txt", "2 3\n4 5\n");
    for (size_t i = 0; i < G_N_ELEMENTS(partial); i++) {
        check_says(0, "0 failed", "ulpgate " GATE " --impl=right.cl %s", partial[i]);
    }
}

// So many inputs are dealt round the parts.
#define LONG_RUN "ulpgate --explain-time=0 " POW_V1

TEST(a_merge_holds_a_case_in_several_parts_to_its_record) {
    check_says(1, "",
               LONG_RUN
               " --impl=off-20.cl --write-expect=long.txt && exit 9; cp long.txt before.txt; exit 1");
    plant_pow("off-21.cl", "if (" OFTEN ") r = as_float(as_int(r) + 21)");
    const char *parts = "for i in 1 2; do " LONG_RUN " --shard=$i/2 --json=p$i.json";
    check_says(0, "only --merge can hold them", "%s --impl=off-21.cl --expect=long.txt || exit; done", parts);
    check_says(1, "changed:", "ulpgate --merge p1.json p2.json");
    check_says(0, "1 xfail",
               "%s --impl=off-20.cl --expect=long.txt || exit; done; ulpgate --merge p1.json p2.json "
               "--write-expect=long.txt",
               parts);
    check_says(0, "", "cmp long.txt before.txt && test ! -e long.txt.old");
    check_says(0, "1 xfail", "%s --impl=off-20.cl; done; ulpgate --merge p1.json p2.json --expect=long.txt",
               parts);
    check_says(0, "", "ulpgate --merge p1.json p2.json --write-expect=merged.txt; cmp long.txt merged.txt");
    check_says(3, "give --expect to every part",
               RUN " --impl=right.cl --seed=2 --json=c.json; ulpgate --merge c.json --expect=known.txt");
}

TEST(a_file_that_was_not_read_is_set_aside) {
    check_says(0, "kept as mine.txt.old",
               "echo '# precious' >mine.txt; " RUN " --impl=right.cl --write-expect=mine.txt");
    check_says(0, "# precious", "cat mine.txt.old");
}

TEST(an_update_keeps_the_files_mode_and_names_the_other_file_that_needs_one) {
    check_says(0, "600\n",
               "echo [ulpgate] >local.txt; chmod 600 local.txt; ulpgate " GATE
               " --impl=right.cl --expect=local.txt --write-expect=local.txt >said; stat -c %%a local.txt");
    check_says(0, "--write-expect=known.txt", "cat said");
}

TEST(a_file_means_the_same_however_it_was_saved) {
    check_says(0, "1 xfail",
               "(printf '\\357\\273\\277'; sed 's/^\\(cases\\|rule\\)=\\(.*\\)/ \\1 = \\U\\2 # why/; s/$/ "
               "\\r/' known.txt) >saved.txt; " RUN " --impl=off-20.cl --expect=saved.txt");
    write_scratch_file("typed.txt",
                       "\xef\xbb\xbf# by hand\r\n\r\nPOW.*.V1 , CRASH\r\n\"pow.float\",\"fail\",, # why\r\n");
    write_scratch_file("undo.txt", "pow.v1|v2,Pass");
    check_says(0, "1 xfail", RUN " --impl=off-20.cl --expect=undo.txt --expect=typed.txt");
    check_says(1, "1 failed", RUN " --impl=off-20.cl --expect=typed.txt --expect=undo.txt");
    check_says(1, "no longer shows [pow-line-4] (typed.txt:4)", RUN " --impl=right.cl --expect=typed.txt");
}

TEST(a_fault_that_a_second_run_lacks_is_marked_as_varying) {
    USE_TEST_ICD("FAULTS=flip at=read times=2");
    check_says(0, "varies=true",
               "ulpgate --explain-time=0 --inputs=99 --jobs=1 " ROTATE ".v1 --write-expect=f.txt; cat f.txt");
    use_real_driver();
    check_says(0, "1 passed", "ulpgate --inputs=99 " ROTATE ".v1 --expect=f.txt");
}

TEST(skipped_cases_are_not_run) {
    USE_TEST_ICD("FAULTS=segv at=build kernel=run_v4");
    write_scratch_file("skips.txt", "[slow]\ncases=rotate.v4\nskip=true\n");
    g_auto(Ran) ran = run_ulpgate("--inputs=99 '" ROTATE ".v1|v4' --expect=skips.txt");
    check_exit(&ran, 0);
    check_status(&ran, ROTATE ".v4", "skip");
    check_status(&ran, ROTATE ".v1", "pass");
    assert_true(has_text(json_object_get(json_object_get(ran.report, "run"), "deviations"),
                         "the expectations skip some cases"));
    check_says(3, "give --expect to every part",
               "ulpgate --inputs=99 '" ROTATE ".v1|v4' --expect=skips.txt --json=part.json;"
               "echo [ulpgate] >empty.txt; ulpgate --merge part.json --expect=empty.txt");
    check_says(3, "the expectations skip it", "ulpgate " ROTATE ".v4 --expect=skips.txt");
    use_real_driver();
}

TEST(a_crash_must_be_listed_as_one) {
    USE_TEST_ICD("FAULTS=segv at=build");
    check_says(0, "\nends=crash\n",
               "ulpgate --inputs=99 " ROTATE ".v1 --write-expect=crash.txt; cat crash.txt");
    check_says(0, "1 xfail", "ulpgate --inputs=99 " ROTATE ".v1 --expect=crash.txt --seed=2");
    use_real_driver();
    check_says(1, "and gave a crash", "ulpgate --inputs=99 " ROTATE ".v1 --expect=crash.txt");
}

TEST(a_case_that_is_listed_to_crash_may_not_be_wrong_too_or_crash_more) {
    write_scratch_file("dies.cl", "uint impl_rotate_uint(uint v, uint n) {\n"
                                  "    if (v == 0x80000000 && n == 31) *(volatile __global uint *)8 = 1;\n"
                                  "    return rotate(v, n) + WRONG;\n}\n");
    const char *run = "ulpgate --explain-time=0 --inputs=99 --impl=dies.cl " ROTATE ".v1";
    check_says(0, "1 xfail",
               "%s --build-options=-DWRONG=0 --write-expect=dies.txt; %s --build-options=-DWRONG=0 "
               "--expect=dies.txt",
               run, run);
    check_says(1, "1 failed", "%s --build-options=-DWRONG=1 --expect=dies.txt", run);
    USE_TEST_ICD("FAULTS=segv at=launch");
    check_says(1, "worse: its crash leaves 0 inputs judged", "%s --build-options=-DWRONG=0 --expect=dies.txt",
               run);
    use_real_driver();
}

TEST(fail_fast_passes_over_what_is_expected) {
    check_says(0, "1 xfail", "ulpgate " GATE " --impl=off-20.cl --fail-fast");
    check_says(1, "stopped at the first failure",
               "ulpgate " GATE " --impl=off-20-nan.cl --inputs=2^26 --fail-fast");
}

TEST(a_lesser_or_another_device_is_not_green) {
    USE_TEST_ICD("WITHOUT=cl_khr_fp64");
    check_says(1, "has lost what known.txt records: double", "ulpgate " GATE " --impl=off-20.cl");
    USE_TEST_ICD("NAME=A [new] \"card\",  #2* \\,");
    check_says(3, "known.txt is for the device",
               "cp known.txt before.txt; ulpgate " GATE
               " --impl=right.cl --inputs=2^40 --write-expect=known.txt");
    check_says(0, "", "cmp known.txt before.txt");
    check_says(0, "1 xfail",
               RUN " --impl=off-20.cl --write-expect=odd.txt; " RUN " --impl=off-20.cl --expect=odd.txt");
    use_real_driver();
}

TEST(bad_entries_are_named) {
    static const char *const entries[][2] = {
        {"rule=nan", "[a] has cases=, where it takes a pattern"},
        {"cases=pow", "[a] says nothing of its cases"},
        {"cases=pow\\nrule=ulp", "[a] has rule=ulp, where"},
        {"cases=pow\\nrule=nan up to lots", "[a] has rule=nan up to lots, where"},
        {"cases=pow\\nrule=nan\\nwere=x = 1", "[a] has the key 'were'"},
        {"cases=pow\\nrule=nan\\nwhere=", "[a] has where=, where it takes a value"},
        {"cases=pow\\nrule=nan\\nwhere=x >= 1\\nwhere=x >= 2", "[a] gives 'where' twice"},
        {"cases=pow\\nrule=nan\\nwhere[2]=x >= 1", "[a] has 'where[2]=x >= 1', which is not a # comment"},
        {"cases=pow\\nrule=any\\nwhere=x >= 1", "[a] has rule=any, where it takes one rule"},
        {"cases=pow\\nrule=nan\\nwhere=|x| <= 1 and |x| >= 2", "no call meets all of"},
        {"cases=pow\\nrule=nan\\nwhere=-1 <= x <= 1", "'-1 <= x <= 1' is not a condition"},
        {"cases=pow\\nrule=nan\\nalso.1=pown,", "[a] has also.1=pown,, where"},
        {"cases=pow\\nends=hang", "[a] has ends=hang, where it takes any of"},
        {"cases=pow\\nskip=yes", "[a] has skip=yes, where it takes true or false"},
        {"cases=pow\\nmax-ulp=1,5", "[a] has max-ulp=1,5, where"}};
    for (size_t i = 0; i < G_N_ELEMENTS(entries); i++) {
        g_autofree char *message = g_strconcat("bad.txt:2: ", entries[i][1], NULL);
        check_says(2, message, "printf '#\\n[a]\\n%s\\n' >bad.txt; ulpgate --list pow --expect=bad.txt",
                   entries[i][0]);
    }
}

TEST(other_bad_files_are_named) {
    static const char *const files[][2] = {
        {"[a]\\ncases=pow\\nskip=true\\n[a]", ":4: [a] is there twice"},
        {"[ulpgate]\\nformat=4", ":1: this ulpgate reads sections of format 3"},
        {"[ulpgate]\\nlanguage=CL3.0", ":1: the language is a version"},
        {"[ulpgate]\\ndevise=x", ":1: 'devise' is not a key"},
        {"[record]\\nrun.1=--seed=1\\npow.float=strict.buffer.v1 3",
         ":1: the record is damaged at 'pow.float'"},
        {"pow", ":1: 'pow' is not a status"},
        {",Fail", ":1: the pattern is missing"},
        {"pow,Fail,ulp", ":1: 'ulp' is neither"},
        {"pow,Fail,nan,nan", ":1: 'nan' is neither"},
        {"pow,Fail,nan,anywhere,share 1 in 0", ":1: 'share 1 in 0' is neither"},
        {"pow,Pass,ulp-budget up to 1", ":1: Pass and Skip take no rule"},
        {"pow,Fail,at 1", ":1: 1 value"},
        {"pow,Fail,anywhere", ":1: a line with a region is one fault"},
        {"pow,Fail,nan,wrong 1 of 9", ":1: a count, a share or a sample needs a region"},
        {"pow,Fail,nan,where z = 1", ":1: 'z = 1' is not a condition"},
        {"@format,3", ":1: this ulpgate reads lines of formats 1 and 2"},
        {"@devise,x", ":1: '@devise' is not a heading"}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *message = g_strconcat("bad.txt", files[i][1], NULL);
        check_says(2, message, "printf '%s\\n' >bad.txt; ulpgate --list pow --expect=bad.txt", files[i][0]);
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

TEST(a_file_of_format_1_gates_and_is_upgraded_by_an_update) {
    check_says(0, "1 xfail",
               "cp \"$SOURCE_DIR/tests/fixtures/v1/expectations.txt\" old.txt; " RUN
               " --impl=off-20.cl --expect=old.txt");
    check_says(0, "1 xfail", RUN " --impl=off-20.cl --expect=old.txt --write-expect=old.txt");
    static const char *const parts[] = {"\nformat=3\ndevice=*\n",
                                        "\n[pow-ulp-budget]\n",
                                        "\ncases=pow.double.v8\nrule=ulp-budget\nvaries=true\n",
                                        "\ncases=pown.float.v2\nends=crash\n",
                                        "\ncases=rotate\nskip=true\nexcept=rotate.int\n",
                                        ("\nexcept=" POW_V1 "\n")};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        check_says(0, parts[i], "cat old.txt");
    }
    check_says(0, "1 xfail", RUN " --impl=off-20.cl --expect=old.txt");
    check_says(1, "1 failed", RUN " --impl=off-20-nan.cl --expect=old.txt");
}

TEST(a_file_of_format_2_has_no_verdict_until_the_printed_command_upgrades_it) {
    const char *gate = "ulpgate --expect=two.txt tanh.float.strict.buffer.v4";
    check_says(3, "1 xfail", "cp \"$SOURCE_DIR/tests/fixtures/v2/expectations.txt\" two.txt; %s", gate);
    check_says(0, "1 xfail", "%s | sed -n 's/.*that you trust: //p' >renew.sh && sh renew.sh && %s", gate,
               gate);
}

TEST(a_stored_file_of_format_3_lists_its_fault) {
    check_says(0, "1 xfail",
               "ulpgate --expect=\"$SOURCE_DIR/tests/fixtures/v3/expectations.txt\" --at=inf tanh.float.v4");
}

TEST(an_entrys_call_runs_only_in_the_cases_that_must_show_it) {
    plant_pow("one.cl", "if (x == 2.21875f && y == 3.125f) r = 0");
    write_scratch_file("one.txt", "[one]\ncases=pow\nrule=any\nat=2.21875,3.125\nin=pow.v1\n");
    g_auto(Ran) ran = run_ulpgate("--impl=one.cl --expect=one.txt --inputs=99 " POW_V1 " " POW_V4);
    check_status(&ran, POW_V1, "xfail");
    check_status(&ran, POW_V4, "pass");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_recorded_run_is_green_and_its_file_is_stable),
        cmocka_unit_test(other_values_or_another_rule_fail),
        cmocka_unit_test(an_infinite_error_does_not_hide_under_a_ceiling),
        cmocka_unit_test(a_function_that_passes_can_be_held_to_less_than_its_budget),
        cmocka_unit_test(a_fix_is_an_xpass_only_on_the_levels_own_inputs),
        cmocka_unit_test(a_merge_holds_a_case_in_several_parts_to_its_record),
        cmocka_unit_test(a_file_that_was_not_read_is_set_aside),
        cmocka_unit_test(an_update_keeps_the_files_mode_and_names_the_other_file_that_needs_one),
        cmocka_unit_test(a_file_means_the_same_however_it_was_saved),
        cmocka_unit_test(a_fault_that_a_second_run_lacks_is_marked_as_varying),
        cmocka_unit_test(skipped_cases_are_not_run),
        cmocka_unit_test(a_crash_must_be_listed_as_one),
        cmocka_unit_test(a_case_that_is_listed_to_crash_may_not_be_wrong_too_or_crash_more),
        cmocka_unit_test(fail_fast_passes_over_what_is_expected),
        cmocka_unit_test(a_lesser_or_another_device_is_not_green),
        cmocka_unit_test(bad_entries_are_named),
        cmocka_unit_test(other_bad_files_are_named),
        cmocka_unit_test(an_unfinished_run_writes_no_file),
        cmocka_unit_test(a_file_of_format_1_gates_and_is_upgraded_by_an_update),
        cmocka_unit_test(a_file_of_format_2_has_no_verdict_until_the_printed_command_upgrades_it),
        cmocka_unit_test(a_stored_file_of_format_3_lists_its_fault),
        cmocka_unit_test(an_entrys_call_runs_only_in_the_cases_that_must_show_it)};
    return cmocka_run_group_tests(tests, record_a_fault, NULL);
}
