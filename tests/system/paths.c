// No output replaces an input or another output, and a report on standard output is whole.
#include "tests/support/gate.h"

#define TINY "ulpgate --at=5 clz.uint.strict.buffer.v1"

TEST(an_output_that_is_an_input_is_refused_under_any_name) {
    check_says(
        0, "",
        "mkdir kept out && echo '#include \"own.h\"' >mine.cl && "
        "for f in own.h fails.txt kept/part-1-of-1.jsonl out/clz.uint.v1.cl; do echo '# 1' >$f; done && "
        "ln -s fails.txt soft && ln fails.txt hard && ln -s new.json dangling");
    static const char *const clashes[][2] = {
        {"--json=fails.txt --expect=fails.txt", "--json would write over fails.txt, which --expect reads"},
        {"--html=mine.cl --impl=mine.cl", "--html would write over mine.cl"},
        {"--junit=out/../own.h --impl=mine.cl", "own.h, which --impl reads"},
        {"--json=own.h '--build-options=-include own.h'", "which --build-options reads"},
        {"--json=soft --inputs-from=hard pow", "which --inputs-from reads"},
        {"--write-expect=./fails.txt --baseline=soft", "which --baseline reads"},
        {"--merge fails.txt --json=hard", "which --merge reads"},
        {"--merge kept --html=kept/part-1-of-1.jsonl", "which --merge reads"},
        {"--repro=out/ --impl=out/clz.uint.v1.cl", "--repro would write over"},
        {"--resume=kept --expect=kept/part-1-of-1.jsonl", "--resume would write over"},
        {"--resume=new --json=new/part-1-of-1.jsonl", "two different outputs"},
        {"--resume=new/ --json=./new", "two different outputs"},
        {"--json=new.json --html=dangling", "two different outputs"},
        {"--json=/dev/stdout --junit=/dev/fd/1", "two different outputs"}};
    for (size_t i = 0; i < G_N_ELEMENTS(clashes); i++) {
        check_says(2, clashes[i][1], "OCL_ICD_VENDORS=/nonexistent ulpgate %s", clashes[i][0]);
    }
    check_says(2, "would write over", "CL_CONFORMANCE_RESULTS_FILENAME=soft " TINY " --expect=fails.txt");
    check_says(0, "# 1\n# 1\n", "cat fails.txt own.h");
}

TEST(a_baseline_may_roll_and_outputs_may_share_a_folder) {
    check_says(0, "1 passed",
               TINY " --json=r.json && " TINY " --baseline=r.json --json=r.json --repro=. --resume=going "
                    "--junit=/dev/null --html=/dev/null");
}

TEST(a_report_on_standard_output_has_it_to_itself) {
    static const char *const ways[] = {"/dev/stdout >report.json", "/dev/stdout | cat >report.json",
                                       "report.json >report.json"};
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        g_auto(Ran) ran = run_shell(TINY " --json=%s", ways[i]);
        check_status(&ran, "clz.uint.strict.buffer.v1", "pass");
        assert_contains(ran.err, "1 passed");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_output_that_is_an_input_is_refused_under_any_name),
                                       cmocka_unit_test(a_baseline_may_roll_and_outputs_may_share_a_folder),
                                       cmocka_unit_test(a_report_on_standard_output_has_it_to_itself)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
