// Modes, forms and variants that share their inputs end as they do alone.
#include "tests/support/gate.h"

static void check_has_cases_of(const Ran *together, const Ran *alone) {
    size_t i = 0;
    json_t *own = NULL;
    json_array_foreach (json_object_get(alone->report, "cases"), i, own) {
        const json_t *other = case_of(together, json_string_value(json_object_get(own, "id")));
        json_object_set(own, "number", json_object_get(other, "number"));
        assert_true(json_equal(own, other));
    }
    assert_true(i > 0);
}

static void check_as_alone(const char *options, const char *pattern, const char *const *parts) {
    g_autofree char *all = g_strjoinv("|", (char **)parts);
    g_auto(Ran) together = run_ulpgate("%s '%s.%s'", options, pattern, all);
    for (; *parts; parts++) {
        g_auto(Ran) alone = run_ulpgate("%s '%s.%s'", options, pattern, *parts);
        check_has_cases_of(&together, &alone);
    }
}

#define PARTS(...) ((const char *const[]){__VA_ARGS__, NULL})

TEST(in_place_and_with_a_gpus_copies) {
    USE_TEST_ICD("TYPE=2");
    check_as_alone("--inputs=2^21", "ldexp.float.buffer.v1|v4", PARTS("strict", "ftz", "relaxed", "noopt"));
    USE_TEST_ICD("TYPE=4");
    check_as_alone("--inputs=2^22 --jobs=1", "rotate.uint.buffer.v1|v4", PARTS("strict", "noopt"));
}

TEST(a_fault_in_one_variant_of_a_conversion_is_found_there_alone) {
    USE_TEST_ICD("REPLACE=convert_int4_sat_rtp(", "WITH=convert_int4_sat_rtn(");
    const char *const options = "--inputs=2^21 --explain-time=0";
    g_auto(Ran) together = run_ulpgate("%s 'convert_int_sat_rt[ep].double.strict.buffer.v4'", options);
    g_auto(Ran) alone = run_ulpgate("%s convert_int_sat_rtp.double.strict.buffer.v4", options);
    check_status(&together, "convert_int_sat_rte.double.strict.buffer.v4", "pass");
    check_status(&together, "convert_int_sat_rtp.double.strict.buffer.v4", "fail");
    check_has_cases_of(&together, &alone);
}

#define STORES "vstore_half_rte.float.strict.v4"

// The shard has a few chunks from end to end of all floats.
TEST(a_fault_in_one_address_space_is_found_there_alone) {
    USE_TEST_ICD("REPLACE=(vstore_half4_rte(a, offset, p))",
                 "WITH=vstore_half4_rte(SPACE_NUMBER == 2 && a.x > 2 && a.x < 512 ? -a : a, offset, p)");
    check_as_alone("--level=full --shard=1/1000", STORES, PARTS("buffer", "global", "local"));
    g_auto(Ran) ran = run_ulpgate("--level=full --shard=1/1000 '" STORES ".buffer|global|local'");
    check_status(&ran, "vstore_half_rte.float.strict.local.v4", "fail");
    assert_int_equal(
        json_array_size(json_object_get(case_of(&ran, "vstore_half_rte.float.strict.global.v4"), "faults")),
        0);
}

TEST(a_crash_in_one_mode_leaves_the_others_whole) {
    USE_TEST_ICD("FAULTS=segv at=build source=-cl-denorms-are-zero");
    g_auto(Ran) ran = run_ulpgate("--inputs=2^21 'fabs.float.buffer.v1.strict|ftz|noopt'");
    check_status(&ran, "fabs.float.strict.buffer.v1", "pass");
    check_status(&ran, "fabs.float.ftz.buffer.v1", "crash");
    check_status(&ran, "fabs.float.noopt.buffer.v1", "pass");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_place_and_with_a_gpus_copies),
        cmocka_unit_test(a_fault_in_one_variant_of_a_conversion_is_found_there_alone),
        cmocka_unit_test(a_fault_in_one_address_space_is_found_there_alone),
        cmocka_unit_test(a_crash_in_one_mode_leaves_the_others_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
