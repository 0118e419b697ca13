// A GPU with little memory, or a slow one, is tested as a large one is.
#include "tests/support/gate.h"

// PoCL's ldexp fails, so there are counts and worst inputs to compare.
#define CASES "--inputs=800000 ldexp.float.strict.buffer.v4 fmin.double.strict.buffer.v1"

static int launches(void) {
    g_auto(Ran) ran = run_shell("grep -c '^launch' trace; rm trace");
    return (int)g_ascii_strtoll(ran.out, NULL, 10);
}

TEST(neither_memory_nor_short_launches_change_a_result) {
    USE_TEST_ICD("TYPE=4", "TRACE=trace");
    g_auto(Ran) large = run_ulpgate("--jobs=1 " CASES);
    check_exit(&large, 1);
    const int whole_launches = launches();

    USE_TEST_ICD("TYPE=4", "TRACE=trace", "MAX_COMPUTE_UNITS=1");
    g_auto(Ran) slow = run_ulpgate("--jobs=1 " CASES);
    check_same_cases(&slow, &large);
    assert_true(launches() > whole_launches);

    USE_TEST_ICD("TYPE=4", "GLOBAL_MEM_SIZE=0x7000000");
    g_auto(Ran) small = run_ulpgate("--jobs=64 " CASES);
    check_same_cases(&small, &large);
    assert_contains(small.err, "memory has room for 1 of the 64 threads");
}

TEST(a_refusal_of_memory_is_not_the_drivers_fault) {
    static const char *const refusals[] = {"FAULTS=error=-4 at=allocate", "FAULTS=error=-6 at=allocate",
                                           "FAULTS=error=-4 at=launch"};
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
        USE_TEST_ICD("TYPE=4", refusals[i]);
        check_says(3, "the device is out of memory", "ulpgate --inputs=1000 fmin.double.strict.buffer.v1");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(neither_memory_nor_short_launches_change_a_result),
                                       cmocka_unit_test(a_refusal_of_memory_is_not_the_drivers_fault)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
