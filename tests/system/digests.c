// A GPU's results are judged the same from digests as with all of them read back, whatever its digests are.
#include "tests/support/gate.h"

// Segments with fewer inputs get no digests.
#define CASES "--jobs=1 --inputs=2^22 'fabs.float.buffer.strict|relaxed.v1|v2|v4'"

// The statement runs before one call of each launch, at width 2 of the second mode. So that width is neither
// the one that is read back, nor the first to have those inputs.
#define IN_ONE_CALL(statement) \
    "\n#if W == 2 && defined(__FAST_RELAXED_MATH__)\nif (item == 77777) {" statement "}\n#endif\n"
#define GPU_WHERE(statement)                                  \
    "TYPE=4", "TRACE=trace", "REPLACE=    RUN_LOADED(item);", \
        ("WITH=" IN_ONE_CALL(statement) "RUN_LOADED(item);")

#define ONE_WRONG_BIT GPU_WHERE("RUN_LOADED(item); out[at.s3 + 8 * item + 3] ^= 0x80; return;")
#define WRONG_CASE "fabs.float.relaxed.buffer.v2"

#define NO_DIGESTS "REPLACE_2=kernel void digest_parts", "WITH_2=it does not build"

// Since the last call.
static int count_in_trace(const char *pattern) {
    g_auto(Ran) ran = run_shell("grep -c '%s' trace; rm trace", pattern);
    return (int)g_ascii_strtoll(ran.out, NULL, 10);
}

static int digest_launches(void) {
    return count_in_trace("^launch .*digest_parts");
}

static Ran all_read_back;

static int read_all_back(void **state) {
    (void)state;
    USE_TEST_ICD(ONE_WRONG_BIT, NO_DIGESTS);
    all_read_back = run_ulpgate(CASES);
    check_status(&all_read_back, WRONG_CASE, "fail");
    return digest_launches();
}

static int forget_it(void **state) {
    (void)state;
    ran_clear(&all_read_back);
    return 0;
}

// Returns how many kernels of digests were launched.
static int check_as_read_back(void) {
    g_auto(Ran) ran = run_ulpgate(CASES);
    check_same_cases(&ran, &all_read_back);
    return digest_launches();
}

// Ten whole chunks in each of two modes, and the kernel's trial.
enum { ALL_LAUNCHES = 21 };

TEST(one_wrong_bit_in_one_width_is_found) {
    USE_TEST_ICD(ONE_WRONG_BIT);
    assert_int_equal(check_as_read_back(), ALL_LAUNCHES);
}

TEST(a_kernel_that_fails_its_trial_is_not_used) {
    static const char *const faults[][2] = {
        {"REPLACE_2=[item] = sum;", "WITH_2=[item] = 0;"},
        {"REPLACE_2=item / at.s1 * at.s0", "WITH_2=2 * at.s0"},
        {"REPLACE_2=(ulong)word + 1", "WITH_2=(ulong)(word & 0x7fffffff) + 1"}};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        USE_TEST_ICD(ONE_WRONG_BIT, faults[i][0], faults[i][1]);
        assert_int_equal(check_as_read_back(), 1);
    }
}

// The trial's words are random, so its guards are not the poison.
#define AFTER_THE_TRIAL "((global const ulong *)in)[at.s0 / 2 - 1] == 0xa5a5a5a5a5a5a5a5UL"

TEST(stale_constant_and_misplaced_digests_only_cost_time) {
    static const char *const faults[][2] = {
        {"REPLACE_2=key = (ulong)at.s3", "WITH_2=key = " AFTER_THE_TRIAL " ? 12345 : (ulong)at.s3"},
        {"REPLACE_2=[item] = sum;", "WITH_2=[item] = " AFTER_THE_TRIAL " ? 0 : sum;"},
        {"REPLACE_2=item = (uint)get_global_id(0);",
         "WITH_2=id = get_global_id(0), item = " AFTER_THE_TRIAL " ? id % at.s1 + 2 * at.s1 : id;"}};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        USE_TEST_ICD(ONE_WRONG_BIT, faults[i][0], faults[i][1], "REPLACE_3=at.s4))[item]",
                     "WITH_3=at.s4))[get_global_id(0)]");
        assert_in_range(check_as_read_back(), 2, 4);
    }
    USE_TEST_ICD(ONE_WRONG_BIT, "FAULTS=nothing at=launch kernel=digest_parts after=6");
    assert_in_range(check_as_read_back(), 7, 9);
}

static void check_found_in_every_chunk(const char *const settings[4], const char *rule) {
    USE_TEST_ICD(settings[0], settings[1], settings[2], settings[3], NO_DIGESTS);
    g_auto(Ran) without = run_ulpgate(CASES);
    USE_TEST_ICD(settings[0], settings[1], settings[2], settings[3]);
    g_auto(Ran) with = run_ulpgate(CASES);
    assert_int_equal(digest_launches(), ALL_LAUNCHES);
    check_same_cases(&with, &without);
    const json_t *findings = json_object_get(case_of(&with, WRONG_CASE), "findings");
    assert_int_equal(json_array_size(findings), 1);
    assert_string_equal(json_string_value(json_object_get(json_array_get(findings, 0), "rule")), rule);
}

TEST(guards_and_poison_are_still_checked) {
    check_found_in_every_chunk((const char *[]){GPU_WHERE("out[at.s6] = 0;")}, "overrun");
    check_found_in_every_chunk((const char *[]){GPU_WHERE("return;")}, "unwritten");
}

// PoCL's ldexp fails at vector widths, and frexp has two outputs and scratch space.
TEST(a_real_drivers_results_and_record_are_the_same) {
    const char *const cases = "--inputs=2^22 'ldexp.float.buffer.strict|noopt.v1|v3' "
                              "'frexp.float.global.strict.v1|v4' --write-expect";
    USE_TEST_ICD("TYPE=4", NO_DIGESTS);
    g_auto(Ran) without = run_ulpgate("--jobs=1 %s=without.txt", cases);
    USE_TEST_ICD("TYPE=4", "TRACE=trace");
    g_auto(Ran) with = run_ulpgate("--jobs=2 %s=with.txt", cases);
    assert_true(digest_launches() > 30);
    check_same_cases(&with, &without);
    check_says(0, "", "cmp with.txt without.txt");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_wrong_bit_in_one_width_is_found),
        cmocka_unit_test(a_kernel_that_fails_its_trial_is_not_used),
        cmocka_unit_test(stale_constant_and_misplaced_digests_only_cost_time),
        cmocka_unit_test(guards_and_poison_are_still_checked),
        cmocka_unit_test(a_real_drivers_results_and_record_are_the_same),
    };
    return cmocka_run_group_tests(tests, read_all_back, forget_it);
}
