// --impl with headers, macros, conditionals and several files. Each function here is wrong, so that one that
// is left untested shows.
#include "tests/support/gate.h"

#define CLZ "clz.uint.strict.buffer.v1"
#define POPCOUNT "popcount.uint.strict.buffer.v1"
#define WRONG(name) "uint " name "(uint x) { return 77; }\n"

static int make_folders(void **state) {
    (void)state;
    g_auto(Ran) made = run_shell("mkdir lib lib/inner other");
    return made.exit_code;
}

TEST(functions_in_headers_and_macros_are_tested) {
    write_scratch_file("lib/mine.cl",
                       "#include \"inner/a.h\"\n#include <b.h>\n#define NAME(f) JOIN(impl, f)\n"
                       "uint NAME(popcount)(uint x) { return seven(); }\n"
                       "uint impl_ctz_uint(uint x);\n#if 0\n" WRONG("impl_old") "#endif\n");
    write_scratch_file("lib/inner/a.h", "\xef\xbb\xbf#pragma once\r\n#include \"a.h\"\r\n#include \"b.h\"\r\n"
                                        "static uint seven(void) { return 7; } // No line break");
    write_scratch_file("other/b.h", "#ifndef B_H\n#define B_H\n#define JOIN(a, f) a##_##f##_uint\n" WRONG(
                                        "impl_clz_uint") "#endif\n");
    g_auto(Ran) ran = run_ulpgate("--impl=lib/mine.cl --build-options=-Iother --at=5 '*.v1'");
    check_status(&ran, CLZ, "fail");
    check_status(&ran, POPCOUNT, "fail");
    assert_contains(ran.out, " 2 failed, 0 skipped");
    assert_null(strstr(ran.err, "error"));
    check_says(0, CLZ "\n" POPCOUNT "\n",
               "ulpgate --impl=lib/mine.cl --build-options='-I other' --list --at=5 '*.v1'");
}

TEST(the_driver_decides_the_conditionals_in_each_mode) {
    write_scratch_file("modes.cl", "#if defined(__FAST_RELAXED_MATH__) && __OPENCL_VERSION__ >= 120\n"
                                   "float impl_sin_float(float x) { return 9; }\n"
                                   "#elif defined(cl_khr_fp64) && LEVEL == 2\n"
                                   "float impl_cos_float(float x) { return 9; }\n"
                                   "#else\n#include <host_only.h>\n#endif\n");
    g_auto(Ran) ran = run_ulpgate("--impl=modes.cl --build-options=-DLEVEL=2 --build-options=-DOTHER --at=1 "
                                  "'*.strict|relaxed.v1'");
    check_status(&ran, "sin.float.relaxed.buffer.v1", "fail");
    check_status(&ran, "cos.float.strict.buffer.v1", "fail");
    assert_contains(ran.out, "0 passed, 2 failed, 0 skipped");
    assert_null(strstr(ran.err, "error"));
}

TEST(two_files_are_both_tested_and_may_use_the_same_names) {
    write_scratch_file("a.cl", "static uint f(uint x) { return 77; }\n#define impl_clz_uint f\n");
    write_scratch_file(
        "b.cl", "static uint f(uint x) { return 78; }\nuint impl_popcount_uint(uint x) { return f(x); }");
    g_auto(Ran) ran = run_ulpgate("--impl=a.cl --impl=b.cl --at=5 '*.v1'");
    check_status(&ran, CLZ, "fail");
    g_auto(Ran) replayed = run_replay(json_object_get(case_of(&ran, POPCOUNT), "replay"));
    check_status(&replayed, POPCOUNT, "fail");
    assert_contains(replayed.out, "from a.cl: impl_clz_uint\nTesting from b.cl: impl_popcount_uint\n");
    check_says(2, "as is a function of a.cl", "cp a.cl c.cl; ulpgate --list --impl=a.cl --impl=c.cl");
}

TEST(a_header_of_the_build_options_is_part_of_the_file) {
    write_scratch_file("forced.h", WRONG("impl_clz_uint"));
    write_scratch_file("rest.cl", "// All is in the header.\n");
    const char *run = "ulpgate --impl=rest.cl '--build-options=-include forced.h' --at=5 --resume=kept " CLZ;
    check_says(1, "-include forced.h", "%s", run);
    check_says(2, "is progress from another", "echo '// New.' >>forced.h; %s", run);
}

TEST(a_header_may_be_optional_or_named_by_a_macro) {
    write_scratch_file("lib/clz.h", WRONG("impl_clz_uint"));
    write_scratch_file("lib/optional.cl",
                       "#define HEADER \"clz.h\"\n#if __has_include(\"clz.h\")\n#include HEADER\n#endif\n");
    check_says(1, "1 failed", "ulpgate --impl=lib/optional.cl --at=5 " CLZ);
    write_scratch_file("other/hidden.h", WRONG("impl_popcount_uint"));
    write_scratch_file("hides.cl", "#include <hidden.h>\n" WRONG("impl_clz_uint"));
    check_says(1, "only the driver finds <hidden.h>",
               "POCL_EXTRA_BUILD_FLAGS=-I$PWD/other ulpgate --impl=hides.cl --at=5 " CLZ);
}

TEST(errors_name_the_users_own_file_and_line) {
    write_scratch_file("lib/bad.h",
                       "/* One,\n two. */\n#define F(name) impl_##name##_uint\n" WRONG("F(clzz)"));
    write_scratch_file("lib/good.h", "\n\n\n");
    static const char *const files[][2] = {
        {"#include \"bad.h\"\n", "bad.h:4: impl_clzz_uint is not"},
        {"#include \"good.h\"\n#if 0\n#include \"good.h\"\n#endif\nnonsense;\n", "bad.cl:5:"},
        {"\n#include \"absent.h\"\n", "bad.cl:2:"}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        write_scratch_file("lib/bad.cl", files[i][0]);
        check_says(2, files[i][1], "ulpgate --impl=lib/bad.cl --at=5");
    }
    check_says(3, "needs the C preprocessor",
               "u=$(command -v ulpgate); PATH=/none $u --list --impl=lib/bad.cl");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(functions_in_headers_and_macros_are_tested),
                                       cmocka_unit_test(the_driver_decides_the_conditionals_in_each_mode),
                                       cmocka_unit_test(two_files_are_both_tested_and_may_use_the_same_names),
                                       cmocka_unit_test(a_header_of_the_build_options_is_part_of_the_file),
                                       cmocka_unit_test(a_header_may_be_optional_or_named_by_a_macro),
                                       cmocka_unit_test(errors_name_the_users_own_file_and_line)};
    return cmocka_run_group_tests(tests, make_folders, NULL);
}
