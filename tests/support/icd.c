#include "tests/support/icd.h"

#define PREFIX "TEST_ICD_"

static char *real_driver;

int compile_as_for_users(void **state) {
    (void)state;
    return g_setenv("POCL_WORK_GROUP_SPECIALIZATION", "1", TRUE) ? 0 : -1;
}

void use_real_driver(void) {
    g_auto(Ran) removed = run_shell("rm -f test-icd-count-*");
    check_exit(&removed, 0);
    if (!real_driver) {
        real_driver = g_strdup(g_getenv("OCL_ICD_VENDORS"));
    }
    g_setenv("OCL_ICD_VENDORS", real_driver, TRUE);
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++) {
        if (g_str_has_prefix(*name, PREFIX)) {
            g_unsetenv(*name);
        }
    }
}

void use_driver_named_by(const char *variable) {
    const char *icd = g_getenv(variable);
    if (!icd) {
        skip();
        return;
    }
    use_real_driver();
    g_setenv("OCL_ICD_VENDORS", icd, TRUE);
}

void use_group_driver(void) {
    use_driver_named_by("ULPGATE_TEST_GROUP_ICD");
}

void use_test_icd(const char *const *settings) {
    use_real_driver();
    g_setenv("OCL_ICD_VENDORS", BUILD_DIR "/tests/libtest_icd.so", TRUE);
    for (; *settings; settings++) {
        const char *equals = strchr(*settings, '=');
        assert_non_null(equals);
        g_autofree char *name = g_strdup_printf(PREFIX "%.*s", (int)(equals - *settings), *settings);
        g_setenv(name, equals + 1, TRUE);
    }
}
