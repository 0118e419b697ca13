// --hunt climbs to an error that sampling misses.
#include "tests/support/gate.h"

// The error falls by 0.85 ulp with each doubling of the distance from (1.37, 23.4), and passes 16 ulp within
// about 2^-19 of it in both arguments: on under 10^-12 of the aimed inputs.
#define BUMP                                                                     \
    "const float far = fmax(fabs(x / 1.37f - 1), fabs(y / 23.4f - 1)) + 1e-9f; " \
    "if (far < 0.25f && r > 1) r = as_float(as_int(r) + (int)(-0.85f * log2(far)))"

TEST(it_finds_a_narrow_peak_and_the_peak_replays) {
    plant_pow("bump.cl", BUMP);
    check_says(0, "1 passed",
               "ulpgate --impl=bump.cl --inputs=2^22 --range=x=0: " POW_V1); // It only samples.
    g_auto(Ran) hunted = run_ulpgate("--impl=bump.cl --hunt=120 --fail-fast " POW_V1);
    check_status(&hunted, POW_V1, "fail");
    const json_t *item = case_of(&hunted, POW_V1);
    g_auto(Ran) again =
        run_ulpgate("--impl=bump.cl --at='%s' " POW_V1, text_of(json_object_get(item, "worst"), "input"));
    check_status(&again, POW_V1, "fail");
    assert_true(number_of(case_of(&again, POW_V1), "max_ulp") == number_of(item, "max_ulp"));
}

TEST(it_serves_any_real_function_and_skips_the_others) {
    g_auto(Ran) ran = run_ulpgate("--hunt=0.2 exp2.double.v1 rotate.int.v1");
    check_exit(&ran, 3);
    check_status(&ran, "exp2.double.strict.buffer.v1", "pass");
    check_status(&ran, "rotate.int.strict.buffer.v1", "skip");
    assert_contains(ran.out, "its results are exact");
    assert_true(number_of(case_of(&ran, "exp2.double.strict.buffer.v1"), "max_ulp") > 0.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_finds_a_narrow_peak_and_the_peak_replays),
                                       cmocka_unit_test(it_serves_any_real_function_and_skips_the_others)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
