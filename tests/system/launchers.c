// --shard auto under Open MPI and Slurm's variables, and the shipped scripts.
#include "tests/support/gate.h"

#define CASES "--impl=off-20.cl --inputs=2^21 --jobs=1 " POW_V1
#define TINY "--impl=right.cl --at=2,3 " POW_V1

static const char *selector_of(const json_t *owner) {
    return text_of(json_object_get(owner, "device"), "selector");
}

TEST(mpirun_gives_each_rank_a_part_and_a_device) {
    USE_TEST_ICD("DEVICES=2", "TYPE=4");
    g_auto(Ran) whole = run_ulpgate(CASES);
    g_auto(Ran) merged = run_shell(
        "mpirun --allow-run-as-root --oversubscribe --bind-to none --mca oob_tcp_if_include lo -n 3 "
        "sh -c '\"$@\" || true' - ulpgate " CASES " --device=gpu --shard=auto --resume=progress "
        "--json='part-{shard}.json' && ulpgate --merge part-*.json --json=report.json");
    use_real_driver();
    check_same_cases(&whole, &merged);
    const json_t *parts = json_object_get(json_object_get(merged.report, "run"), "parts");
    assert_int_equal(json_array_size(parts), 3);
    for (size_t i = 0; i < 3; i++) {
        assert_string_equal(selector_of(json_array_get(parts, i)), i == 1 ? "0:1" : "0:0");
    }
}

TEST(each_launchers_variables_are_read) {
    static const char *const launches[][3] = {
        {"SLURM_PROCID=5 SLURM_NTASKS=9 SLURM_STEP_NUM_TASKS=8 SLURM_LOCALID=1", "Part 6 of 8", "0:2"},
        {"PMI_RANK=0 PMI_SIZE=2 MPI_LOCALRANKID=0 SLURM_PROCID=3 SLURM_NTASKS=4", "Part 1 of 2", "0:1"},
        {"SLURM_ARRAY_TASK_ID=3 SLURM_ARRAY_TASK_MIN=1 SLURM_ARRAY_TASK_MAX=4 SLURM_ARRAY_TASK_COUNT=4 "
         "SLURM_PROCID=1 SLURM_NTASKS=2 SLURM_LOCALID=2",
         "Part 6 of 8", "0:1"}};
    USE_TEST_ICD("DEVICES=4", "TYPE_1=4", "TYPE_2=4", "TYPE_3=4", "NAME_0=Host", "NAME_3=Another GPU");
    for (size_t i = 0; i < G_N_ELEMENTS(launches); i++) {
        g_auto(Ran) ran = run_shell("%s ulpgate " TINY " --shard=auto --json=report.json", launches[i][0]);
        check_exit(&ran, 0);
        assert_contains(ran.out, launches[i][1]);
        assert_string_equal(selector_of(ran.report), launches[i][2]);
    }
    check_says(2, "is ambiguous", "PMI_RANK=0 PMI_SIZE=2 ulpgate " TINY " --shard=auto --device=gpu");
    use_real_driver();
    check_says(2, "needs srun", "env -u SLURM_PROCID ulpgate --list --shard=auto");
    static const char *const scripts[] = {"", "SLURM_STEP_ID=4294967290 SLURM_STEP_NUM_TASKS=4",
                                          "SLURM_ARRAY_TASK_ID=1 SLURM_ARRAY_TASK_COUNT=2"};
    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++) {
        check_says(2, "only part 1 of 4 here: start ulpgate with srun",
                   "SLURM_PROCID=0 SLURM_NTASKS=4 %s ulpgate --list --shard=auto", scripts[i]);
    }
    check_says(0, POW_V1, "SLURM_PROCID=0 SLURM_NTASKS=1 ulpgate --list --shard=auto " POW_V1);
    check_says(2, "make no sense", "PMI_RANK=2 PMI_SIZE=2 ulpgate --list --shard=auto");
    check_says(
        2, "without gaps",
        "SLURM_ARRAY_TASK_ID=0 SLURM_ARRAY_TASK_MAX=7 SLURM_ARRAY_TASK_COUNT=2 ulpgate --list --shard=auto");
}

TEST(the_batch_script_merges_what_srun_starts) {
    write_scratch_file("srun",
                       "#!/bin/sh\nwhile case $1 in --*) ;; *) false ;; esac; do shift; done\n"
                       "for i in $RANKS; do SLURM_STEP_ID=0 SLURM_PROCID=$i SLURM_NTASKS=2 \"$@\"; done\n");
    const char *job = "PATH=$PWD:$PATH \"$SOURCE_DIR/scripts/certify.sbatch\" out " CASES;
    check_says(1, "Merged from 2 parts", "chmod +x srun; RANKS='0 1' %s", job);
    check_says(3, "missing: 2", "RANKS=0 %s", job);
}

// The history of an --impl file stands for a driver's.
TEST(git_bisect_finds_the_commit_and_skips_those_without_a_verdict) {
    check_says(
        0, "first bad commit",
        "mkdir history && cd history && git init -q && "
        "commit() { cp ../$1.cl pow.cl; echo $3 >builds; git add .;"
        " git -c user.name=t -c user.email=t@example.com commit -q --allow-empty -m $2; git tag $2; } && "
        "echo 'float impl_pow_float(' >../broken.cl && commit right start true &&"
        "commit off-20 unbuilt false && commit broken unjudged true && commit broken unjudged2 true &&"
        "commit right sound true && commit off-20 guilty true && commit off-20 end true && "
        "git bisect start end start && git bisect run \"$SOURCE_DIR/scripts/bisect-step\" 'sh builds' "
        "ulpgate --impl=pow.cl --at=2.25,3 " POW_V1 " && "
        "test $(git rev-parse bisect/bad) = $(git rev-parse guilty)");
    const char *step = "\"$SOURCE_DIR/scripts/bisect-step\"";
    check_says(125, "", "%s false ulpgate", step);
    check_says(125, "no OpenCL device", "OCL_ICD_VENDORS=/nonexistent %s true ulpgate", step);
    check_says(255, "", "%s true no-such-program", step);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mpirun_gives_each_rank_a_part_and_a_device),
        cmocka_unit_test(each_launchers_variables_are_read),
        cmocka_unit_test(the_batch_script_merges_what_srun_starts),
        cmocka_unit_test(git_bisect_finds_the_commit_and_skips_those_without_a_verdict)};
    return cmocka_run_group_tests(tests, plant_usual_faults, NULL);
}
