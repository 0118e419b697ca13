// --resume, and full disks.
#include <signal.h>

#include "tests/support/gate.h"

#define SMALL "--impl=right.cl --inputs=99 " POW_V1
#define JOURNAL "part-1-of-1.jsonl"

// Launches that sleep make a run last without using the processor.
#define SLOW "--impl=off-20-nan.cl --inputs=2^22 --jobs=2 'pow.float.strict|ftz.buffer.v1'"
#define SLOW_LAUNCHES "FAULTS=sleep=120 at=launch"

// Starts the run, and goes on when the journal in folder $d holds some work.
#define START_AND_WAIT(options)                     \
    "ulpgate " options " --resume=$d >/dev/null & " \
    "until grep -qs '\"chunks\":[1-9].*}]}$' $d/" JOURNAL "; do kill -0 $! || exit 99; sleep 0.05; done; "

TEST(twenty_kills_end_in_the_report_of_an_unbroken_run) {
    USE_TEST_ICD("DEVICES=1");
    g_auto(Ran) unbroken = run_ulpgate(SLOW);
    USE_TEST_ICD(SLOW_LAUNCHES);
    g_autoptr(GRand) chance = g_rand_new_with_seed(4);
    for (int kill = 0; kill < 20; kill++) {
        g_auto(Ran) killed = run_shell("timeout -s KILL %.3f ulpgate " SLOW " --resume=killed",
                                       g_rand_double_range(chance, 0.01, 1.2));
        if (killed.exit_code != 128 + SIGKILL) {
            check_exit(&killed, 1);
        }
    }
    USE_TEST_ICD("DEVICES=1");
    g_auto(Ran) resumed = run_ulpgate(SLOW " --resume=killed");
    check_same_cases(&unbroken, &resumed);
    // Nothing is left to launch.
    USE_TEST_ICD("FAULTS=segv at=launch");
    g_auto(Ran) again = run_ulpgate(SLOW " --resume=killed");
    check_same_cases(&unbroken, &again);
    assert_contains(again.out, "100% done");
    use_real_driver();
}

TEST(work_is_saved_as_the_run_goes_and_a_torn_line_is_dropped) {
    USE_TEST_ICD(SLOW_LAUNCHES);
    check_says(
        0, "",
        "d=torn; " START_AND_WAIT(SLOW) "kill -9 $!; wait; printf '{\"group\":0,\"ne' >>torn/" JOURNAL);
    g_auto(Ran) ran = run_ulpgate(SLOW " --resume=torn --time-limit=1e-9");
    assert_true(count_of(case_of(&ran, POW_V1), "chunks") +
                    count_of(case_of(&ran, "pow.float.ftz.buffer.v1"), "chunks") >
                0);
    assert_false(flag_of(json_object_get(ran.report, "run"), "complete"));
    use_real_driver();
}

TEST(each_shard_locks_its_own_progress) {
    check_says(0, "another run is using it",
               "d=shared; " START_AND_WAIT(
                   SMALL
                   " --inputs=2^40 --jobs=1") "kill -STOP $!; ulpgate " SMALL " --resume=$d; a=$?; "
                                              "ulpgate " SMALL
                                              " --resume=$d --shard=1/2; b=$?; kill -9 $!; test $a$b = 20");
}

TEST(crashes_and_incidents_are_kept) {
    static const char *const faults[] = {"FAULTS=segv at=launch", "FAULTS=segv at=launch times=1"};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        USE_TEST_ICD(faults[i]);
        g_auto(Ran) first = run_ulpgate(SMALL " --resume=fault-%zu", i);
        check_exit(&first, 1);
        USE_TEST_ICD("DEVICES=1");
        g_auto(Ran) second = run_ulpgate(SMALL " --resume=fault-%zu", i);
        check_same_cases(&first, &second);
    }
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
    check_says(2, "another driver setting ('', not 'POCL_EXTRA_BUILD_FLAGS=",
               "POCL_EXTRA_BUILD_FLAGS=-cl-mad-enable ulpgate " SMALL " --resume=kept");
    check_says(0, "100% done",
               "POCL_MAX_PTHREAD_COUNT=1 CUDA_VISIBLE_DEVICES=1 ulpgate " SMALL " --resume=kept");
    static const char *const edits[][2] = {
        {"1s/" ULPGATE_VERSION "/0.0.1/g", "another ulpgate version"},
        {"1s/of ulpgate\":\"/&x/", "another build of ulpgate"},
        {"1s/progress\":2/progress\":3/", "not progress that this ulpgate"},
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

TEST(a_folder_merges_to_the_report_of_its_run) {
    g_auto(Ran) whole = run_ulpgate("--impl=off-20-nan.cl --inputs=2^21 " POW_V1);
    const char *part = "ulpgate --impl=off-20-nan.cl --inputs=2^21 " POW_V1 " --resume=halves --shard";
    check_says(1, "1 of 2 parts is missing: 2", "%s=1/2 >/dev/null; ulpgate --merge halves", part);
    g_auto(Ran) merged = run_shell("%s=2/2; ulpgate --merge halves --json=report.json", part);
    check_same_cases(&whole, &merged);
    check_says(3, "is unfinished",
               "ulpgate " SMALL
               " --inputs=2^40 --time-limit=0.2 --resume=cut >/dev/null; ulpgate --merge cut");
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
    USE_TEST_ICD("FAULTS=sleep=40 at=launch");
    write_scratch_file("fill", "d=disk/p; " START_AND_WAIT(
                                   SLOW " --json=report.json") "cat /dev/zero >disk/fill; wait $!; code=$?; "
                                                               "cp -r disk/p left; exit $code");
    g_auto(Ran) filled = run_shell("unshare -m sh on-disk 'sh fill'");
    assert_contains(filled.err, "cannot save progress");
    assert_true(flag_of(json_object_get(filled.report, "run"), "complete"));
    USE_TEST_ICD("DEVICES=1");
    g_auto(Ran) resumed = run_ulpgate(SLOW " --resume=left");
    check_same_cases(&filled, &resumed);
    use_real_driver();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(twenty_kills_end_in_the_report_of_an_unbroken_run),
        cmocka_unit_test(work_is_saved_as_the_run_goes_and_a_torn_line_is_dropped),
        cmocka_unit_test(each_shard_locks_its_own_progress),
        cmocka_unit_test(crashes_and_incidents_are_kept),
        cmocka_unit_test(progress_from_another_run_is_refused),
        cmocka_unit_test(progress_made_with_another_header_is_refused),
        cmocka_unit_test(a_folder_of_format_1_cannot_go_on_but_is_reported_whole),
        cmocka_unit_test(a_stored_folder_of_format_2_is_reported_whole),
        cmocka_unit_test(a_folder_merges_to_the_report_of_its_run),
        cmocka_unit_test(a_full_disk_costs_the_files_and_says_so)};
    return cmocka_run_group_tests(tests, plant_usual_faults, NULL);
}
