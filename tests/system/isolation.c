// Real processes that crash, hang or lie. What the supervisor then decides is tested in unit/supervisor.c.
#include <signal.h>

#include "common/support/clock.h"
#include "tests/support/icd.h"

#define GUILTY "clz.uint.strict.buffer.v4"
#define IN_GUILTY "kernel=run_v4 source=clz("
#define ONE_INPUT "--at=5 'clz.uint.strict.buffer.v[14]' popcount.uint.strict.buffer.v1"
#define MANY_CHUNKS "--inputs=1000 'clz.uint.strict.buffer.v[14]'"
// Enough groups for two workers.
#define MANY_GROUPS "--at=5 clz.strict.buffer.v1 " GUILTY
#define TRACED "TRACE=trace"

static const json_t *messages(const Ran *ran, const char *key) {
    return json_object_get(json_object_get(ran->report, "run"), key);
}

static void check_message(const Ran *ran, const char *key, const char *part) {
    g_autofree char *all = json_dumps(messages(ran, key), 0);
    assert_contains(all, part);
}

// The run is complete, and every other case has passed.
static void check_only(const Ran *ran, const char *guilty, const char *status, size_t incidents) {
    check_exit(ran, guilty || incidents ? 1 : 0);
    assert_true(flag_of(json_object_get(ran->report, "run"), "complete"));
    assert_int_equal(json_array_size(messages(ran, "incidents")), incidents);
    size_t i = 0;
    const json_t *item = NULL;
    json_array_foreach (json_object_get(ran->report, "cases"), i, item) {
        const bool is_guilty = guilty && text_is(item, "id", guilty);
        check_status(ran, text_of(item, "id"), is_guilty ? status : "pass");
        assert_true(is_guilty || flag_of(item, "complete"));
    }
    assert_true(i > 1);
}

static void check_halted(const Ran *ran, const char *status, const char *reason) {
    check_only(ran, GUILTY, status, 0);
    const json_t *item = case_of(ran, GUILTY);
    assert_contains(text_of(item, "reason"), reason);
    assert_contains(text_of(item, "kernel_source"), "run_v4");
    assert_null(strstr(text_of(item, "kernel_source"), "run_v1"));
}

static void check_replay(const Ran *ran, const char *status) {
    g_auto(Ran) again = run_replay(json_object_get(case_of(ran, GUILTY), "replay"));
    check_exit(&again, 1);
    check_status(&again, GUILTY, status);
}

static bool is_running(const char *process) {
    g_autofree char *path = g_strdup_printf("/proc/%s/stat", process);
    g_autofree char *stat = NULL;
    return g_file_get_contents(path, &stat, NULL, NULL) && !strstr(stat, ") Z ");
}

// A process that has been sent SIGKILL takes a moment to go.
static bool ends(const char *process) {
    enum { PATIENCE_SECONDS = 60 };
    const int64_t began = g_get_monotonic_time();
    while (is_running(process)) {
        if (seconds_since(began) > PATIENCE_SECONDS) {
            return false;
        }
        g_thread_yield();
    }
    return true;
}

// Counts the trace's lines that start so, checks that none of its processes is left, and removes it.
static size_t end_trace(const char *start) {
    g_auto(Ran) trace = run_shell("cat trace && rm trace");
    g_auto(GStrv) lines = g_strsplit(trace.out, "\n", -1);
    size_t count = 0;
    for (char **line = lines; *line && **line; line++) {
        g_auto(GStrv) words = g_strsplit(*line, " ", 3);
        assert_true(ends(words[1]));
        count += g_str_has_prefix(*line, start) ? 1 : 0;
    }
    return count;
}

TEST(a_segfault_in_the_compiler_is_the_crash_of_one_case) {
    USE_TEST_ICD("FAULTS=segv at=build " IN_GUILTY, TRACED);
    g_auto(Ran) ran = run_ulpgate("--jobs=1 " ONE_INPUT);
    check_halted(&ran, "crash", "SIGSEGV (Segmentation fault) in a build");
    check_replay(&ran, "crash");
    assert_true(end_trace("fault") > 0);
}

TEST(an_abort_keeps_the_drivers_last_words_and_two_workers_blame_one_case) {
    USE_TEST_ICD("FAULTS=abort at=build " IN_GUILTY, "LAST_WORDS=LLVM ERROR: \033[2Jcannot select");
    g_auto(Ran) ran = run_ulpgate("--jobs=5 " MANY_GROUPS);
    check_halted(&ran, "crash", "SIGABRT");
    assert_contains(text_of(case_of(&ran, GUILTY), "build_log"), "cannot select");
    assert_contains(ran.err, "LLVM ERROR");
    assert_null(strchr(ran.err, '\033'));
}

TEST(an_error_from_a_launch_its_event_or_a_lost_device_is_a_crash) {
    const char *const faults[][2] = {
        {"FAULTS=error=-5 at=launch " IN_GUILTY, "clEnqueueNDRangeKernel returned CL_OUT_OF_RESOURCES"},
        {"FAULTS=fail at=launch " IN_GUILTY, "clEnqueueNDRangeKernel returned CL_OUT_OF_RESOURCES"},
        {"FAULTS=lose at=launch " IN_GUILTY, "CL_DEVICE_NOT_AVAILABLE"}};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        USE_TEST_ICD(faults[i][0]);
        g_auto(Ran) ran = run_ulpgate("--jobs=2 " ONE_INPUT);
        check_halted(&ran, "crash", faults[i][1]);
    }
}

TEST(a_listed_crash_hides_no_wrong_result_in_another_segment) {
    write_scratch_file("crash.txt", "[ulpgate]\nformat=3\n[crash]\ncases=" GUILTY "\nends=crash\n");
    // The first segment crashes twice: among other jobs, and then alone.
    USE_TEST_ICD("FAULTS=segv at=launch times=2");
    g_auto(Ran) right = run_ulpgate("--jobs=1 --inputs=1000 --expect=crash.txt " GUILTY);
    check_exit(&right, 0);
    assert_string_equal(text_of(json_array_get(messages(&right, "events"), 0), "excused_by"), "crash");
    USE_TEST_ICD("FAULTS=segv at=launch times=2;nothing at=launch");
    g_auto(Ran) wrong = run_ulpgate("--jobs=1 --inputs=1000 --expect=crash.txt " GUILTY);
    check_exit(&wrong, 1);
    check_status(&wrong, GUILTY, "fail");
}

TEST(a_build_error_at_one_width_keeps_its_log) {
    USE_TEST_ICD("REPLACE=#define W 4\n", "WITH=#define W 4\n#error no such overload\n");
    g_auto(Ran) ran = run_ulpgate("--jobs=2 " MANY_CHUNKS);
    check_halted(&ran, "build_error", "did not build");
    assert_contains(text_of(case_of(&ran, GUILTY), "build_log"), "no such overload");
    check_replay(&ran, "build_error");
}

static void check_wrong(const char *rule, bool intermittent, const Ran *ran) {
    const json_t *finding = json_array_get(json_object_get(case_of(ran, GUILTY), "findings"), 0);
    check_exit(ran, 1);
    check_status(ran, GUILTY, "fail");
    assert_true(!rule || text_is(finding, "rule", rule));
    assert_int_equal(flag_of(finding, "intermittent"), intermittent);
}

TEST(a_kernel_that_writes_nothing_fails) {
    USE_TEST_ICD("FAULTS=nothing at=launch " IN_GUILTY);
    g_auto(Ran) ran = run_ulpgate("--jobs=2 " MANY_CHUNKS);
    check_only(&ran, GUILTY, "fail", 0);
    check_wrong("unwritten", false, &ran);
    assert_int_equal(count_of(case_of(&ran, GUILTY), "failures"), count_of(case_of(&ran, GUILTY), "inputs"));
    check_replay(&ran, "fail");
}

TEST(a_write_past_the_output_fails) {
    USE_TEST_ICD("REPLACE=    RUN_LOADED(item);",
                 "WITH=    RUN_LOADED(item);\n"
                 "if (W == 4 && item + 1 == get_global_size(0)) out[at.s3 + (item + 1) * 16] = 0;");
    g_auto(Ran) ran = run_ulpgate("--at=5 'clz.uint.strict.buffer.v[14]'");
    check_only(&ran, GUILTY, "fail", 0);
    check_wrong("overrun", false, &ran);
}

TEST(a_read_that_does_nothing_fails_even_where_stale_results_would_be_right) {
    USE_TEST_ICD("TYPE=4", "FAULTS=nothing at=read after=1"); // A CPU's results are not copied.
    g_auto(Ran) ran = run_ulpgate("--jobs=1 --inputs=1000 " GUILTY);
    check_exit(&ran, 1);
    check_status(&ran, GUILTY, "fail");
}

TEST(a_wrong_result_that_does_not_recur_is_intermittent) {
    USE_TEST_ICD("FAULTS=flip at=read times=1");
    g_auto(Ran) ran = run_ulpgate("--at=5 " GUILTY);
    check_wrong("exact", true, &ran);
    assert_contains(ran.out, "intermittent");
}

TEST(a_failure_that_no_case_shows_alone_fails_the_run) {
    const char *const faults[][2] = {{"FAULTS=segv at=launch times=1", "SIGSEGV"},
                                     {"FAULTS=error=-11 at=build times=1 " IN_GUILTY, "did not build"},
                                     {"FAULTS=exit=0 at=start times=1", "status 0 while starting"}};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        USE_TEST_ICD(faults[i][0]);
        g_auto(Ran) ran = run_ulpgate("--jobs=2 " ONE_INPUT);
        check_only(&ran, NULL, NULL, 1);
        check_message(&ran, "incidents", faults[i][1]);
        assert_contains(ran.out, faults[i][1]);
    }
}

TEST(a_driver_that_never_starts_gives_no_verdict) {
    const char *const faults[][3] = {{"FAULTS=segv at=list", "", "SIGSEGV"},
                                     {"FAULTS=hang at=list", "--timeout=0.2", "hung while starting"},
                                     {"FAULTS=error=-6 at=describe", "", "CL_OUT_OF_HOST_MEMORY"},
                                     {"FAULTS=abort at=start", "", "gave up the device"},
                                     {"FAULTS=hang at=start", "--timeout=0.4", "while starting"}};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        USE_TEST_ICD(faults[i][0], TRACED);
        g_auto(Ran) ran = run_ulpgate("%s " ONE_INPUT " 2>&1", faults[i][1]);
        check_exit(&ran, 3);
        assert_contains(ran.out, faults[i][2]);
        assert_in_range(end_trace("fault"), 0, 3);
    }
}

TEST(a_device_that_serves_one_process_is_tested_all_the_same) {
    USE_TEST_ICD("FAULTS=error=-2 at=start after=1");
    g_auto(Ran) ran = run_ulpgate("--jobs=2 " MANY_GROUPS);
    check_only(&ran, NULL, NULL, 0);
    check_message(&ran, "notices", "CL_DEVICE_NOT_AVAILABLE");
}

static void check_same_cases(const Ran *a, const Ran *b) {
    check_only(b, NULL, NULL, 0);
    assert_true(json_equal(json_object_get(a->report, "cases"), json_object_get(b->report, "cases")));
}

TEST(workers_killed_from_outside_lose_nothing) {
    use_real_driver();
    g_auto(Ran) whole = run_ulpgate("--jobs=1 " MANY_CHUNKS);
    USE_TEST_ICD("FAULTS=kill at=read after=3 times=3");
    g_auto(Ran) killed = run_ulpgate("--jobs=2 " MANY_CHUNKS);
    check_same_cases(&whole, &killed);
    check_message(&killed, "notices", "killed from outside");
}

TEST(a_drivers_rounding_mode_does_not_reach_the_judge) {
    const char *const words = "--jobs=2 --inputs=3000 --chunk=1 'pown.double.strict.buffer.v[12]'";
    USE_TEST_ICD("FAULTS=round at=start;round at=read;round at=allocate");
    g_auto(Ran) spoilt = run_ulpgate("%s", words);
    use_real_driver();
    g_auto(Ran) plain = run_ulpgate("%s", words);
    check_same_cases(&plain, &spoilt);
}

// With no timeout, the run would never end if it waited for the helper to close the worker's sockets.
TEST(a_drivers_helpers_hide_no_crash_and_die_with_it) {
    USE_TEST_ICD("FAULTS=fork at=start;segv at=launch " IN_GUILTY, TRACED);
    g_auto(Ran) ran = run_ulpgate("--timeout=0 " ONE_INPUT);
    check_halted(&ran, "crash", "SIGSEGV");
    assert_true(end_trace("helper") > 1);
}

TEST(nothing_outlives_a_killed_parent) {
    USE_TEST_ICD("FAULTS=fork at=start;signal-parent=9 at=build times=1;hang at=build", TRACED);
    g_auto(Ran) ran = run_ulpgate("--jobs=2 " MANY_GROUPS);
    check_exit(&ran, 128 + SIGKILL);
    assert_true(end_trace("helper") > 0);
}

static void check_cut_short(const Ran *ran, int exit_code, const char *why) {
    check_exit(ran, exit_code);
    assert_false(flag_of(json_object_get(ran->report, "run"), "complete"));
    check_message(ran, "notices", why);
}

TEST(an_interrupted_run_reports_what_it_has) {
    const int signals[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        // In the second run, a result is wrong first.
        g_autofree char *faults = g_strdup_printf(
            "FAULTS=signal-parent=%d at=read after=7;hang at=read after=7;flip at=read times=%zu", signals[i],
            i);
        USE_TEST_ICD(faults, TRACED);
        g_auto(Ran) ran = run_ulpgate("--jobs=1 --inputs=1000 " GUILTY);
        check_cut_short(&ran, i ? 1 : 3, "interrupted");
        check_status(&ran, GUILTY, i ? "fail" : "not_run");
        assert_true(count_of(case_of(&ran, GUILTY), "inputs") > 0);
        assert_true(end_trace("fault") > 0);
    }
}

TEST(the_time_limit_ends_a_run_that_hangs) {
    USE_TEST_ICD("FAULTS=hang at=build");
    g_auto(Ran) ran = run_ulpgate("--time-limit=0.2 --timeout=0 " ONE_INPUT);
    check_cut_short(&ran, 3, "time limit");
    check_status(&ran, GUILTY, "not_run");
}

TEST(a_hangup_ends_a_run_unless_it_is_under_nohup) {
    USE_TEST_ICD("FAULTS=signal-parent=1 at=launch");
    g_auto(Ran) ended = run_ulpgate(MANY_CHUNKS);
    check_cut_short(&ended, 3, "interrupted");
    g_auto(Ran) kept = run_shell("nohup ulpgate --json=report.json " MANY_CHUNKS);
    check_only(&kept, NULL, NULL, 0);
}

TEST(oclgrind_needs_no_option) {
    use_real_driver();
    g_auto(Ran) ran = run_shell(
        "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0 oclgrind ulpgate --json=report.json --jobs=4 "
        "--inputs=99 'clz.uint.strict.buffer.v[14]'");
    check_only(&ran, NULL, NULL, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_segfault_in_the_compiler_is_the_crash_of_one_case),
        cmocka_unit_test(an_abort_keeps_the_drivers_last_words_and_two_workers_blame_one_case),
        cmocka_unit_test(an_error_from_a_launch_its_event_or_a_lost_device_is_a_crash),
        cmocka_unit_test(a_listed_crash_hides_no_wrong_result_in_another_segment),
        cmocka_unit_test(a_build_error_at_one_width_keeps_its_log),
        cmocka_unit_test(a_kernel_that_writes_nothing_fails),
        cmocka_unit_test(a_write_past_the_output_fails),
        cmocka_unit_test(a_read_that_does_nothing_fails_even_where_stale_results_would_be_right),
        cmocka_unit_test(a_wrong_result_that_does_not_recur_is_intermittent),
        cmocka_unit_test(a_failure_that_no_case_shows_alone_fails_the_run),
        cmocka_unit_test(a_driver_that_never_starts_gives_no_verdict),
        cmocka_unit_test(a_device_that_serves_one_process_is_tested_all_the_same),
        cmocka_unit_test(workers_killed_from_outside_lose_nothing),
        cmocka_unit_test(a_drivers_rounding_mode_does_not_reach_the_judge),
        cmocka_unit_test(a_drivers_helpers_hide_no_crash_and_die_with_it),
        cmocka_unit_test(nothing_outlives_a_killed_parent),
        cmocka_unit_test(an_interrupted_run_reports_what_it_has),
        cmocka_unit_test(the_time_limit_ends_a_run_that_hangs),
        cmocka_unit_test(a_hangup_ends_a_run_unless_it_is_under_nohup),
        cmocka_unit_test(oclgrind_needs_no_option),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
