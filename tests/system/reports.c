// The JSON, JUnit and HTML reports of real runs, read back by other programs.
#include "tests/support/icd.h"

#define REPORTS "--junit=junit.xml --html=page.html --inputs=1000 "
#define PASSING "pow.float.strict.buffer.v1 "
#define FAILING "ldexp.float.strict.buffer.v4 "
#define HOSTILE "<script>alert(1)</script> ]]> &amp; \"'"

// The page is XML as well as HTML, so both files must be well-formed.
static void check_xpath(const char *file, const char *path, const char *expected) {
    g_auto(Ran) ran = run_shell("xmllint --xpath \"%s\" %s", path, file);
    check_exit(&ran, 0);
    assert_contains(ran.out, expected);
}

static void check_true(const char *file, const char *path) {
    g_autofree char *test = g_strdup_printf("boolean(%s)", path);
    g_auto(Ran) ran = run_shell("test \"$(xmllint --xpath \"%s\" %s)\" = true", test, file);
    if (ran.exit_code != 0) {
        fail_msg("%s lacks %s\n%s", file, path, ran.err);
    }
}

// What holds of every run: the schema, JUnit's counts, and a page that loads nothing and has no dead link.
static void run_reported(int exit_code, const char *words) {
    g_auto(Ran) ran =
        run_shell("ulpgate --json=report.json %s; code=$?; cp report.json kept.json; exit $code", words);
    check_exit(&ran, exit_code);
    g_auto(Ran) valid = run_shell("/usr/bin/python3 \"$SOURCE_DIR/tests/support/validate_report.py\" "
                                  "\"$SOURCE_DIR/docs/report.schema.json\" kept.json");
    check_exit(&valid, 0);
    check_true("junit.xml", "not((/testsuites | //testsuite)[@tests != count(.//testcase) or "
                            "@failures != count(.//failure) or @errors != count(.//error) or "
                            "@skipped != count(.//skipped)])");
    check_true("junit.xml", exit_code == 0 ? "not(//failure | //error)" : "//failure | //error");
    check_true("page.html",
               "not(//script | //link | //*[@src] | //a[not(substring-after(@href, '#') = //@id)])");
}

TEST(a_passing_run) {
    run_reported(0, REPORTS PASSING "rotate.uchar.strict.buffer.v1");
    g_auto(Ran) ran = run_shell("cp kept.json report.json");
    g_autofree char *error =
        g_strdup_printf("%.4gof 16 ulp", number_of(case_of(&ran, "pow.float.strict.buffer.v1"), "max_ulp"));
    check_xpath("page.html", "string(//tr[th = 'pow']/td)", error);
    check_true("page.html", "//div[@class = 'verdict good'][strong = 'Pass']//li[contains(., 'fewer than')]");
    check_true("page.html", "//tr[th = 'rotate']//sup and not(//tr[th = 'pow']//sup)");
    check_true("page.html",
               "count(//svg) = 2 and //svg/circle[@class = 'worst'] and not(//svg/path[@class = 'shade5'])");
    check_xpath("page.html", "string(//*[@id = 'coverage'])", "1 case exhaustive");
    check_xpath("page.html", "string(//*[@id = 'setting'])",
                text_of(json_object_get(ran.report, "run"), "spec"));
    check_xpath("junit.xml", "string(//testsuite[@name = 'pow']/testcase/@name)",
                "pow.float.strict.buffer.v1");
    check_true("junit.xml", "not(//testcase[not(@time)]) and //testsuite[@name = 'pow']/testcase/@time > 0");
    check_xpath("page.html", "string(//h3[. = 'What ulpgate does not test']/following-sibling::ul)",
                "Images");
    check_xpath("junit.xml", "string(//property[@name = 'Not tested']/@value)", "Images");
    g_auto(Ran) lines = run_shell("grep -c '^{\"id\":' kept.json; tail -c 2 kept.json");
    assert_string_equal(lines.out, "2\n}\n");
}

TEST(a_failing_run_with_a_skip) {
    USE_TEST_ICD("WITHOUT=cl_khr_fp64");
    run_reported(1, REPORTS "ldexp.strict.buffer.v4 --exclude=ldexp.half");
    use_real_driver();
    check_xpath("junit.xml", "string(//failure/@message)", "results are wrong: correct-rounding: wrong ");
    check_xpath("junit.xml", "string(//failure)", "replay     ulpgate --device=0:0");
    check_xpath("junit.xml", "string(//skipped/@message)", "no double");
    check_xpath("page.html", "string(//*[@id = 'failures']//summary)", "correct-rounding, up to 0.7");
    check_xpath("page.html", "string(//*[@id = 'failures'])", "replay     ulpgate --device=0:0");
    check_xpath("page.html", "string(//*[@id = 'coverage'])", "1 case skipped: the device has no double");
    check_true("page.html", "//div[@class = 'verdict bad'] and //svg/path[@class = 'shade5']");
}

TEST(a_run_with_no_verdict_is_an_error_in_junit) {
    USE_TEST_ICD("FAULTS=signal-parent=15 at=launch times=1; sleep=300 at=launch");
    run_reported(3, REPORTS "--inputs=2^30 " PASSING);
    use_real_driver();
    check_xpath("junit.xml", "string(//testsuite[@name = 'run']//error/@message)", "unfinished");
    check_true("junit.xml", "//error[@type = 'not_run'] and not(//skipped)");
    check_xpath("page.html", "string(//*[@class = 'figures'])", "0skipped1unfinished");
    check_true("page.html", "//strong = 'No verdict'");
}

TEST(a_drivers_bytes_stay_text) {
    USE_TEST_ICD("NAME=" HOSTILE "\x1b\xff\xef\xbf\xbe",
                 "BUILD_LOG=</pre></style>\x01\xc0\xed\xa0\x80" HOSTILE,
                 "FAULTS=error=-11 at=build kernel=run_v1");
    run_reported(1, REPORTS PASSING "'--build-options=-DX=\"<b>\x02\xfe\"'");
    use_real_driver();
    check_xpath("junit.xml", "string(//property[@name = 'Device']/@value)", HOSTILE);
    check_xpath("junit.xml", "string(//error[@type = 'build_error'])", HOSTILE);
    check_xpath("page.html", "string(//h1)", HOSTILE);
    check_xpath("page.html", "string(//details[summary = 'Build log']/pre)", HOSTILE);
    check_xpath("page.html", "string(//details[summary = 'Kernel source']/pre)", "pow(a, b)");
}

TEST(merged_parts_with_expectations_and_a_baseline) {
    g_auto(Ran) before = run_shell("ulpgate --inputs=1000 --write-expect=fails.txt " FAILING
                                   "; ulpgate --inputs=1000 --json=old.json " PASSING);
    check_exit(&before, 0);
    for (int part = 1; part <= 2; part++) {
        g_autofree char *words = g_strdup_printf(REPORTS "--expect=fails.txt --shard=%d/2 " FAILING, part);
        run_reported(0, words);
        g_auto(Ran) moved = run_shell("mv kept.json part%d.json", part);
        check_exit(&moved, 0);
    }
    run_reported(0, "--junit=junit.xml --html=page.html --expect=fails.txt --baseline=old.json "
                    "--merge part1.json part2.json");
    check_true("page.html", "//strong = 'Pass, with expected failures' and not(//*[@id = 'failures'])");
    check_xpath("page.html", "string(//*[@id = 'expected'])", "listed at  fails.txt:");
    check_xpath("page.html", "string(//dt[. = 'Part 2']/following-sibling::dd)", "; device 0:0");
    check_xpath("page.html", "string(//dt[. = 'Command']/following-sibling::dd)", "--shard=1/2 ldexp");
    check_xpath("page.html", "string(//dt[. = 'Merged by']/following-sibling::dd)", "--merge part1.json");
    check_true("junit.xml", "//testsuite[@name = 'ldexp']/@time > 0");
    check_xpath("page.html", "string(//*[@id = 'changes'])", "pow.float.strict.buffer.v1lost coverage");
    check_xpath("junit.xml", "string(//system-out)", "xfail: ");
    g_auto(Ran) refused = run_shell("ulpgate --repro=faults --merge part1.json part2.json");
    assert_in_range(refused.exit_code, 2, 3);
    assert_contains(refused.err, "--repro");
}

TEST(two_reports_cannot_share_a_file) {
    g_auto(Ran) ran = run_shell("ulpgate --junit=both --html=./both " PASSING);
    check_exit(&ran, 2);
    assert_contains(ran.err, "two reports");
}

TEST(a_report_that_is_lost_leaves_no_verdict_and_the_others_are_written) {
    g_auto(Ran) ran =
        run_shell("rm -f page.html; ulpgate --html=page.html --inputs=1000 --junit=/dev/full " PASSING);
    check_exit(&ran, 3);
    check_true("page.html", "//h1");
}

TEST(no_report_is_green_when_another_is_lost) {
    g_auto(Ran) ran =
        run_shell("ulpgate --inputs=1000 --json=report.json --junit=junit.xml --html=/dev/full " PASSING);
    check_exit(&ran, 3);
    assert_string_equal(text_of(json_object_get(ran.report, "run"), "verdict"), "none");
    check_xpath("junit.xml", "string(//error)", "/dev/full was not written");
}

TEST(a_run_that_finds_no_device_or_is_killed_leaves_no_earlier_pass) {
    run_reported(0, REPORTS PASSING);
    run_reported(3, REPORTS "--device=9:9 " PASSING);
    check_xpath("junit.xml", "string(//error)", "no device matches");
    run_reported(0, REPORTS PASSING);
    USE_TEST_ICD("FAULTS=signal-parent=9 at=launch");
    g_auto(Ran) killed = run_shell("ulpgate " REPORTS PASSING);
    use_real_driver();
    assert_int_not_equal(killed.exit_code, 0);
    check_xpath("junit.xml", "string(//error)", "the run was killed");
    check_true("page.html", "//strong = 'No verdict'");
}

TEST(a_pattern_of_which_nothing_is_judged_is_an_error_beside_another) {
    g_auto(Ran) ran =
        run_shell("ulpgate --inputs=1000 --range=x=1e6:1e7 half_sin.float.strict.buffer.v1 " PASSING);
    check_exit(&ran, 3);
    assert_contains(ran.out,
                    "nothing was tested for 'half_sin.float.strict.buffer.v1': the spec defines no result");
}

TEST(the_cts_file_does_not_call_an_expected_failure_a_pass) {
    g_auto(Ran) ran = run_shell(
        "printf 'ldexp,Fail\\nsqrt.v2,Skip\\n' >known.txt; CL_CONFORMANCE_RESULTS_FILENAME=report.json "
        "ulpgate --inputs=1000 --expect=known.txt 'sqrt.float.strict.buffer.v1|v2' " FAILING PASSING);
    check_exit(&ran, 0);
    const json_t *results = json_object_get(ran.report, "results");
    assert_string_equal(text_of(results, "pow"), "pass");
    assert_string_equal(text_of(results, "ldexp"), "fail");
    assert_string_equal(text_of(results, "sqrt"), "fail");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_passing_run),
        cmocka_unit_test(no_report_is_green_when_another_is_lost),
        cmocka_unit_test(a_run_that_finds_no_device_or_is_killed_leaves_no_earlier_pass),
        cmocka_unit_test(a_pattern_of_which_nothing_is_judged_is_an_error_beside_another),
        cmocka_unit_test(the_cts_file_does_not_call_an_expected_failure_a_pass),
        cmocka_unit_test(a_failing_run_with_a_skip),
        cmocka_unit_test(a_run_with_no_verdict_is_an_error_in_junit),
        cmocka_unit_test(a_drivers_bytes_stay_text),
        cmocka_unit_test(merged_parts_with_expectations_and_a_baseline),
        cmocka_unit_test(two_reports_cannot_share_a_file),
        cmocka_unit_test(a_report_that_is_lost_leaves_no_verdict_and_the_others_are_written)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
