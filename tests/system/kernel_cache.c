// The driver under test is the one that compiled the kernels, and an unchanged one compiles nothing twice.
#include "tests/support/icd.h"

#define RUN "ulpgate --at=1 fabs.float.strict.buffer.v1"

// The test ICD's copy stands for a driver that is being developed: it opens compiler.so at its first build,
// and has its built-ins beside it. Returns how many programs PoCL has had to compile.
static int compiled_by(const char *change, const char *command) {
    g_auto(Ran) ran =
        run_shell("export OCL_ICD_VENDORS=$PWD/driver/icd.so TEST_ICD_COMPILER=$PWD/driver/compiler.so "
                  "POCL_CACHE_DIR=$PWD/kernels XDG_CACHE_HOME=$PWD/cache; "
                  "count() { grep -rl --include=program.bc run_v1 kernels | wc -l; }; "
                  "mkdir -p kernels && %s && before=$(count) && %s >&2 && echo $(($(count) - before))",
                  change, command);
    check_exit(&ran, 0);
    return (int)g_ascii_strtoll(ran.out, NULL, 10);
}

// The size and the date of modification stay, as in a reproducible build.
#define REWRITE(path) "cp -p " path " old && cat old >" path " && touch -r old " path

TEST(only_a_change_of_the_driver_makes_its_cache_cold) {
    const char *const install = "mkdir driver && echo >driver/built-ins.bc && "
                                "cp " BUILD_DIR "/tests/libtest_icd.so driver/icd.so && "
                                "echo 'int compiler;' | cc -shared -x c - -o driver/compiler.so";
    assert_int_equal(compiled_by(install, RUN), 1);
    assert_int_equal(compiled_by("cp " BUILD_DIR "/bin/ulpgate .", "POCL_DEBUG=0 ./" RUN " --jobs=3"), 0);
    assert_int_equal(compiled_by("rm -r cache", RUN), 0);
    assert_int_equal(compiled_by("rm -r cache && touch cache", RUN), 0);
    assert_int_equal(compiled_by("rm cache && " REWRITE("driver/icd.so"), RUN), 1);
    assert_int_equal(compiled_by(REWRITE("driver/compiler.so"), RUN), 1);
    assert_int_equal(compiled_by(REWRITE("driver/built-ins.bc"), RUN), 1);
    assert_int_equal(compiled_by(":", "IGC_SOME_PASS=1 " RUN), 1);
    assert_int_equal(compiled_by(":", RUN), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_a_change_of_the_driver_makes_its_cache_cold)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
