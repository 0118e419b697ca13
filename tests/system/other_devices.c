// PoCL in the guise of smaller devices. The test ICD enforces the limits that it reports.
#include "tests/support/icd.h"

#define EMBEDDED "PROFILE=EMBEDDED_PROFILE"

// The bits of a floating-point configuration: 1 subnormals, 2 inf and NaN, 4 to nearest, 8 toward zero.
#define NO_SUBNORMALS "SINGLE_FP_CONFIG=6"
#define TOWARD_ZERO "SINGLE_FP_CONFIG=11"
#define NO_INF_NAN "SINGLE_FP_CONFIG=5"

static void check_one(const char *id, const char *input, const char *status) {
    g_auto(Ran) ran = run_ulpgate("--at=%s %s", input, id);
    check_status(&ran, id, status);
    check_exit(&ran, g_str_equal(status, "pass") ? 0 : g_str_equal(status, "fail") ? 1 : 3);
}

TEST(the_embedded_profile_has_its_own_budgets) {
    const char *const edit[] = {"REPLACE=(exp(a))", "WITH=as_float(as_int(M_E_F) + 4)"};
    USE_TEST_ICD(edit[0], edit[1]);
    check_one("exp.float.strict.buffer.v1", "1", "fail");
    USE_TEST_ICD(edit[0], edit[1], EMBEDDED);
    check_one("exp.float.strict.buffer.v1", "1", "pass");
}

TEST(flushing_passes_only_where_the_device_owns_to_it) {
    const char *const edit[] = {"REPLACE=(ldexp(a, b))", "WITH=0.0f"};
    USE_TEST_ICD(edit[0], edit[1]);
    check_one("ldexp.float.strict.buffer.v1", "1,-130", "fail");
    USE_TEST_ICD(edit[0], edit[1], NO_SUBNORMALS);
    check_one("ldexp.float.strict.buffer.v1", "1,-130", "pass");
    check_one("ldexp.float.strict.buffer.v1", "1,-126", "fail");
}

// PoCL goes on rounding to nearest.
TEST(a_device_that_rounds_toward_zero_is_held_to_it) {
    USE_TEST_ICD(EMBEDDED, TOWARD_ZERO);
    check_one("add.float.strict.buffer.v1", "1,0x1.8p-24", "fail");
    check_one("add.float.strict.buffer.v1", "1,0x1p-25", "pass");
}

TEST(without_inf_and_nan_an_overflowing_operator_is_not_judged) {
    USE_TEST_ICD(EMBEDDED, NO_INF_NAN);
    check_one("add.float.strict.buffer.v1", "0x1p127,0x1p127", "skip");
}

TEST(an_old_small_device_runs_all_that_it_can) {
    USE_TEST_ICD(EMBEDDED, "VERSION=OpenCL 1.2 old", "OPENCL_C_VERSION=OpenCL C 1.2",
                 "EXTENSIONS=", "DOUBLE_FP_CONFIG=0", "WITHOUT=cles_khr_int64", "MAX_MEM_ALLOC_SIZE=1048576",
                 "LOCAL_MEM_SIZE=1024", "MAX_WORK_GROUP_SIZE=12", "MAX_WORK_ITEM_SIZES=5");
    g_auto(Ran) ran =
        run_ulpgate("--inputs=100000 'rotate.u[il]*.strict.buffer.v16' frexp.float.strict.local.v16 "
                    "'c[lt]z.uint.noopt.buffer.v1' pow.float.relaxed.buffer.v1 "
                    "'xoshiro*p.uint.strict.local.v1' moments.uchar.strict.buffer");
    check_exit(&ran, 0);
    check_status(&ran, "rotate.uint.strict.buffer.v16", "pass");
    check_status(&ran, "rotate.ulong.strict.buffer.v16", "skip");
    check_status(&ran, "frexp.float.strict.local.v16", "pass");
    check_status(&ran, "ctz.uint.noopt.buffer.v1", "skip");
    check_status(&ran, "pow.float.relaxed.buffer.v1", "measured");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_embedded_profile_has_its_own_budgets),
        cmocka_unit_test(flushing_passes_only_where_the_device_owns_to_it),
        cmocka_unit_test(a_device_that_rounds_toward_zero_is_held_to_it),
        cmocka_unit_test(without_inf_and_nan_an_overflowing_operator_is_not_judged),
        cmocka_unit_test(an_old_small_device_runs_all_that_it_can),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
