// --resume, and full disks.
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "tests/support/gate.h"

#define SMALL "--impl=right.cl --inputs=99 " POW_V1
#define JOURNAL "part-1-of-1.jsonl"

// It has about twenty launches.
#define LONGER "--impl=off-20-nan.cl --inputs=2^19 --jobs=2 'pow.float.strict|ftz.buffer.v1'"

static uint64_t chunks_done(const Ran *ran) {
    return count_of(case_of(ran, POW_V1), "chunks") +
           count_of(case_of(ran, "pow.float.ftz.buffer.v1"), "chunks");
}

// The driver sends the signal, and then hangs so that the run cannot end first.
static void stop_at_launch(int signal_number, int launch) {
    g_autofree char *faults = g_strdup_printf(
        "FAULTS=signal-parent=%d at=launch after=%d;hang at=launch after=%d", signal_number, launch, launch);
    USE_TEST_ICD(faults);
}

TEST(stops_kills_and_a_torn_line_end_in_the_report_of_an_unbroken_run) {
    USE_TEST_ICD("DEVICES=1");
    g_auto(Ran) unbroken = run_ulpgate(LONGER);
    stop_at_launch(SIGTERM, 12);
    g_auto(Ran) stopped = run_ulpgate(LONGER " --resume=broken");
    assert_in_range(chunks_done(&stopped), 1, chunks_done(&unbroken) - 1);
    stop_at_launch(SIGKILL, 2);
    g_auto(Ran) killed = run_ulpgate(LONGER " --resume=broken");
    check_exit(&killed, 128 + SIGKILL);
    check_says(0, "", "printf '{\"group\":0,\"ne' >>broken/" JOURNAL);
    g_auto(Ran) kept = run_ulpgate(LONGER " --resume=broken --time-limit=1e-9");
    assert_true(chunks_done(&kept) >= chunks_done(&stopped));
    USE_TEST_ICD("DEVICES=1");
    g_auto(Ran) resumed = run_ulpgate(LONGER " --resume=broken");
    check_same_cases(&unbroken, &resumed);
    // Nothing is left to launch.
    USE_TEST_ICD("FAULTS=segv at=launch");
    g_auto(Ran) again = run_ulpgate(LONGER " --resume=broken");
    check_same_cases(&unbroken, &again);
    assert_contains(again.out, "100% done");
    use_real_driver();
}

TEST(each_shard_locks_its_own_progress) {
    check_says(0, "", "mkdir locked");
    g_autofree char *path = g_build_filename(scratch_folder(), "locked", "part-1-of-1.lock", NULL);
    const int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    assert_int_equal(lockf(lock, F_TLOCK, 0), 0);
    check_says(2, "another run is using it", "ulpgate " SMALL " --resume=locked");
    check_says(0, "", "ulpgate " SMALL " --resume=locked --shard=1/2");
    close(lock);
}

static size_t count_events(const Ran *ran) {
    return json_array_size(json_object_get(json_object_get(ran->report, "run"), "events"));
}

TEST(a_halt_is_kept) {
    USE_TEST_ICD("FAULTS=segv at=launch times=2");
    g_auto(Ran) first = run_ulpgate(SMALL " --jobs=1 --resume=halted");
    check_status(&first, POW_V1, "crash");
    USE_TEST_ICD("DEVICES=1");
    g_auto(Ran) second = run_ulpgate(SMALL " --resume=halted");
    check_same_cases(&first, &second);
    assert_int_equal(count_events(&second), 1);
    use_real_driver();
}

// The run is killed as the next worker starts.
TEST(a_crash_just_before_a_kill_fails_the_resumed_run_and_its_merge) {
    USE_TEST_ICD("FAULTS=segv at=launch;signal-parent=9 at=start after=1;hang at=start after=1");
    g_auto(Ran) killed = run_ulpgate(SMALL " --jobs=1 --resume=crashed");
    check_exit(&killed, 128 + SIGKILL);
    USE_TEST_ICD("DEVICES=1");
    g_auto(Ran) resumed = run_ulpgate(SMALL " --resume=crashed");
    check_exit(&resumed, 1);
    check_status(&resumed, POW_V1, "pass");
    assert_int_equal(count_events(&resumed), 1);
    check_says(1, "SIGSEGV",
               "ulpgate " SMALL
               " --resume=crashed --json=crashed.json >/dev/null; ulpgate --merge crashed.json");
    check_says(1, "SIGSEGV", "ulpgate --merge crashed");
    use_real_driver();
}

TEST(progress_from_another_run_is_refused) {
    USE_TEST_ICD("DEVICES=1");
    check_says(0, "1 passed", "ulpgate " SMALL " --resume=kept");
    check_says(2, "another seed ('1', not '2')", "ulpgate " SMALL " --resume=kept --seed=2");
    check_says(2, "another selection", "ulpgate " SMALL " --resume=kept " POW_V4);
    check_says(2, "another --impl file", "ulpgate --impl=off-20.cl --inputs=99 " POW_V1 " --resume=kept");
    check_says(2, "another driver library",
               "cp \"$OCL_ICD_VENDORS\" rebuilt.so; echo >>rebuilt.so;"
               "OCL_ICD_VENDORS=$PWD/rebuilt.so ulpgate " SMALL " --resume=kept");
    check_says(2, "', not 'POCL_EXTRA_BUILD_FLAGS=",
               "POCL_EXTRA_BUILD_FLAGS=-cl-mad-enable ulpgate " SMALL " --resume=kept");
    check_says(0, "100% done",
               "POCL_MAX_PTHREAD_COUNT=1 CUDA_VISIBLE_DEVICES=1 ulpgate " SMALL " --resume=kept");
    static const char *const edits[][2] = {
        {"1s/" ULPGATE_VERSION "/0.0.1/g", "another ulpgate version"},
        {"1s/of ulpgate\":\"/&x/", "another build of ulpgate"},
        {"1s/progress\":3/progress\":4/", "not progress that this ulpgate"},
        {"d", "not progress that this ulpgate"},
        {"2s/{/{{/", JOURNAL ":2 is damaged"},
        {"s/\"group\":0/\"group\":9/", "'group' of a line"},
        {"s/\"next\":/&99/", "'next' of a line"},
        {"s/\"chunks\":/&99/", "'chunks' of " POW_V1}};
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        check_says(2, edits[i][1],
                   "mkdir -p edited; sed '%s' kept/" JOURNAL " >edited/" JOURNAL "; ulpgate " SMALL
                   " --resume=edited",
                   edits[i][0]);
    }
    use_real_driver();
    check_says(2, "cannot keep progress in 'right.cl'", "ulpgate " SMALL " --resume=right.cl");
}

TEST(progress_made_with_another_header_is_refused) {
    const char *run = "ulpgate --impl=includes.cl --inputs=99 " POW_V1 " --resume=header";
    check_says(0, "1 passed", "cp right.cl pow.h; echo '#include \"pow.h\"' >includes.cl; %s", run);
    check_says(2, "another --impl file", "cp off-20.cl pow.h; %s", run);
}

TEST(a_folder_of_format_1_cannot_go_on_but_is_reported_whole) {
    check_says(2, "'--merge old' reports what it holds",
               "mkdir old; cp \"$SOURCE_DIR\"/tests/fixtures/v1/" JOURNAL
               " old; ulpgate --at=2,3 ldexp.float.v4 --resume=old");
    check_says(0, "", "cmp old/" JOURNAL " \"$SOURCE_DIR\"/tests/fixtures/v1/" JOURNAL);
    g_auto(Ran) ran = run_ulpgate("--merge old");
    check_exit(&ran, 1);
    assert_contains(ran.out, "got        -0x1.858p-136");
    assert_true(number_of(case_of(&ran, "ldexp.float.strict.buffer.v4"), "max_ulp") == 0.7490234375);
    check_says(1, "got        -0x1.858p-136",
               "ulpgate --merge old --json=again.json >/dev/null; ulpgate --baseline=again.json --merge old");
}

TEST(a_stored_folder_of_format_2_is_reported_whole) {
    g_auto(Ran) ran = run_shell("mkdir stored; cp \"$SOURCE_DIR\"/tests/fixtures/v2/" JOURNAL
                                " stored; ulpgate --merge stored --json=report.json");
    check_exit(&ran, 1);
    assert_contains(ran.out, "got        -0x1.858p-136");
    assert_true(number_of(case_of(&ran, "ldexp.float.strict.buffer.v4"), "max_ulp") == 0.7490234375);
}

TEST(a_stored_folder_of_format_3_is_reported_with_its_events) {
    g_auto(Ran) ran = run_shell("ulpgate --merge \"$SOURCE_DIR\"/tests/fixtures/v3 --json=report.json");
    check_exit(&ran, 1);
    check_status(&ran, "ldexp.float.strict.buffer.v1", "crash");
    assert_contains(ran.out, "got        -0x1.858p-136");
    assert_int_equal(count_events(&ran), 2);
    assert_contains(ran.out, "FAIL: the driver's process exited with status 0 while starting");
}

TEST(the_incidents_of_older_files_still_fail_the_run) {
    static const char *const files[] = {"v1/" JOURNAL, "v2/" JOURNAL, "v1/part-1.json"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        const bool is_report = g_str_has_suffix(files[i], ".json");
        check_says(1, "FAIL: it crashed once",
                   "rm -rf older; cp -r \"$SOURCE_DIR\"/tests/fixtures older; cd older;"
                   "sed -i 's/\"incidents\":\\[/&\"it crashed once\"/' %s; ulpgate --merge %s %s",
                   files[i], files[i], is_report ? "v1/part-2.json" : "");
    }
}

TEST(a_folder_merges_to_the_report_of_its_run) {
    g_auto(Ran) whole = run_ulpgate("--impl=off-20-nan.cl --inputs=2^20 " POW_V1);
    const char *part = "ulpgate --impl=off-20-nan.cl --inputs=2^20 " POW_V1 " --resume=halves --shard";
    check_says(1, "1 of 2 parts is missing: 2", "%s=1/2 >/dev/null; ulpgate --merge halves", part);
    g_auto(Ran) merged = run_shell("%s=2/2; ulpgate --merge halves --json=report.json", part);
    check_same_cases(&whole, &merged);
    check_says(3, "is unfinished",
               "ulpgate " SMALL
               " --inputs=2^40 --time-limit=1e-9 --resume=cut >/dev/null; ulpgate --merge cut");
    check_says(2, "is not a resume folder", "mkdir empty; ulpgate --merge empty");
}

TEST(a_full_disk_costs_the_files_and_says_so) {
    check_says(3, "cannot write /dev/full: No space left", "ulpgate " SMALL " --json=/dev/full");
    check_says(3, "cannot write /dev/full", "ulpgate " SMALL " --write-expect=/dev/full");
    g_auto(Ran) probe = run_shell("mkdir disk; unshare -m mount -t tmpfs tmpfs disk");
    if (probe.exit_code != 0) {
        return; // Only root can make a small disk.
    }
    write_scratch_file("on-disk",
                       "mount -t tmpfs -o size=256k tmpfs disk && echo old >disk/r.json && eval \"$1\"");
    check_says(3, "\nold\n",
               "unshare -m sh on-disk 'cat /dev/zero >disk/fill; ulpgate " SMALL
               " --json=disk/r.json; code=$?; cat disk/r.json; exit $code'");
    check_says(2, "cannot keep progress in disk/p",
               "unshare -m sh on-disk 'cat /dev/zero >disk/fill; ulpgate " SMALL " --resume=disk/p'");
    // Three pages hold the journal's heading, and not its cases.
    write_scratch_file(
        "fill",
        "head -c 244k /dev/zero >disk/fill; ulpgate " LONGER
        " --json=report.json --explain-time=0 --resume=disk/p; code=$?; cp -r disk/p left; exit $code");
    g_auto(Ran) filled = run_shell("unshare -m sh on-disk 'sh fill'");
    assert_contains(filled.err, "cannot save progress");
    assert_true(flag_of(json_object_get(filled.report, "run"), "complete"));
    g_auto(Ran) resumed = run_ulpgate(LONGER " --resume=left");
    check_same_cases(&filled, &resumed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stops_kills_and_a_torn_line_end_in_the_report_of_an_unbroken_run),
        cmocka_unit_test(each_shard_locks_its_own_progress),
        cmocka_unit_test(a_halt_is_kept),
        cmocka_unit_test(a_crash_just_before_a_kill_fails_the_resumed_run_and_its_merge),
        cmocka_unit_test(progress_from_another_run_is_refused),
        cmocka_unit_test(progress_made_with_another_header_is_refused),
        cmocka_unit_test(a_folder_of_format_1_cannot_go_on_but_is_reported_whole),
        cmocka_unit_test(a_stored_folder_of_format_2_is_reported_whole),
        cmocka_unit_test(a_stored_folder_of_format_3_is_reported_with_its_events),
        cmocka_unit_test(the_incidents_of_older_files_still_fail_the_run),
        cmocka_unit_test(a_folder_merges_to_the_report_of_its_run),
        cmocka_unit_test(a_full_disk_costs_the_files_and_says_so),
    };
    return cmocka_run_group_tests(tests, plant_usual_faults, NULL);
}
