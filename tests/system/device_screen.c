// --screen device gives the host screen's results, and its audit catches a device that cheats.
#include "tests/support/gate.h"

#define CASES "--inputs=2^21 " POW_V1

// The charts are samples, which the two screens take differently. A fault's largest error is only as exact as
// the value that it was measured against, which may be the screen's or MPFR's.
static void drop_charts(const Ran *ran) {
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach (json_object_get(ran->report, "cases"), i, item) {
        drop_samples(item);
        json_object_del(item, "chunks");
        json_object_del(item, "planned_chunks");
        size_t k = 0;
        json_t *fault = NULL;
        json_array_foreach (json_object_get(item, "faults"), k, fault) {
            json_object_del(fault, "error");
        }
    }
}

static void check_like_the_host(const char *words, const char *complaint) {
    g_auto(Ran) host = run_ulpgate("%s", words);
    g_auto(Ran) device = run_ulpgate("--screen=device %s", words);
    assert_string_equal(text_of(json_object_get(device.report, "run"), "screen"), "device");
    if (complaint) {
        assert_contains(device.out, complaint);
    } else {
        assert_null(strstr(device.out, "audit ("));
    }
    drop_charts(&host);
    drop_charts(&device);
    check_same_cases(&host, &device);
}

TEST(verdicts_counts_and_worst_inputs_are_the_hosts) {
    check_like_the_host("--impl=off-20.cl " CASES, NULL);
    check_like_the_host("--inputs=2^25 pow.float.strict.buffer.v16", NULL); // Late rows are strata.
    check_like_the_host("--inputs=2^21 pown.double.strict.buffer.v1 pown.double.strict.buffer.v4", NULL);
}

TEST(a_sabotaged_screen_is_caught_and_the_host_finishes) {
    static const char *const sabotages[][3] = {
        {"REPLACE=if (suspect) {", "WITH=if (suspect && lane % 2) {", "it cleared a result"},
        {"REPLACE=double_of(WIDE(at.s2, at.s3))", "WITH=1e30", "it cleared a result"},
        {"REPLACE=lane < at.s6", "WITH=lane < at.s6 - 5", "it did not screen every input"},
        {"REPLACE=(RESULT)made.bits[0]", "WITH=0x40000000", "it made other inputs"}};
    for (size_t i = 0; i < G_N_ELEMENTS(sabotages); i++) {
        USE_TEST_ICD(sabotages[i][0], sabotages[i][1]);
        check_like_the_host("--impl=off-20.cl " CASES, sabotages[i][2]);
    }
    use_real_driver();
}

// The host's launches are smaller than this, so only the device screen's pass overruns.
TEST(a_write_past_the_end_of_a_pass_fails) {
    USE_TEST_ICD("REPLACE=RUN_LOADED(item);", "WITH=RUN_LOADED(item); if (item > 100000) ((global uint "
                                              "*)(out + at.s3))[get_global_size(0) + 255] = 0;");
    g_auto(Ran) host = run_ulpgate(CASES);
    check_exit(&host, 0);
    g_auto(Ran) device = run_ulpgate("--screen=device " CASES);
    check_exit(&device, 1);
    assert_contains(device.out, "overrun");
    use_real_driver();
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(verdicts_counts_and_worst_inputs_are_the_hosts),
                                       cmocka_unit_test(a_sabotaged_screen_is_caught_and_the_host_finishes),
                                       cmocka_unit_test(a_write_past_the_end_of_a_pass_fails)};
    return cmocka_run_group_tests(tests, plant_usual_faults, NULL);
}
