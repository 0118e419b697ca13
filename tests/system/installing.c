// The installed command and what comes with it, the package, and the scripts.
#include "tests/support/icd.h"

static void check_shell(const char *line, int exit_code, const char *printed) {
    g_auto(Ran) ran = run_shell("exec 2>&1; %s", line);
    check_exit(&ran, exit_code);
    assert_contains(ran.out, printed);
}

// The prefix is moved afterwards, so that nothing can depend on where it was.
static int install(void **state) {
    (void)state;
    check_shell("cmake --install '" BUILD_DIR "' --prefix first && mv first 'the prefix'", 0, "bin/ulpgate");
    return 0;
}

TEST(the_command_needs_no_other_file) {
    check_shell("cp 'the prefix/bin/ulpgate' alone && ./alone --html=page.html --at=2,3 pow.float.v1", 0,
                "1 passed, 0 failed");
    check_shell(
        "cmp 'the prefix/share/ulpgate/report.schema.json' \"$SOURCE_DIR/docs/report.schema.json\" && "
        "ls 'the prefix/share/doc/ulpgate/docs'",
        0, "reports.md");
}

TEST(the_man_page_has_every_option) {
    g_auto(Ran) page =
        run_shell("groff -man -ww -Tascii -P-cbou -rLL=300n 'the prefix/share/man/man1/ulpgate.1'");
    assert_string_equal(page.err, "");
    assert_contains(page.out, "\nEXIT STATUS\n");
    assert_contains(page.out, "\nFORMS\n       buffer every argument");
    assert_contains(page.out, "float impl_pown_float(float x, int n)\n");
    g_auto(Ran) help = run_shell("ulpgate --help | sed -n '/^ *-/ { s/^ *//; s/   */\\n/; p }'");
    g_auto(GStrv) parts = g_strsplit(help.out, "\n", -1);
    assert_true(g_strv_length(parts) > 40);
    g_autoptr(GRegex) blanks = g_regex_new(" +", 0, 0, NULL);
    g_autofree char *text = g_regex_replace(blanks, page.out, -1, 0, " ", 0, NULL);
    for (char **part = parts; *part; part++) {
        assert_contains(text, *part);
    }
}

// The words are as bash splits them, and the last is being completed.
static void check_completion(const char *words, const char *expected) {
    write_scratch_file("complete", "source 'the prefix/share/bash-completion/completions/ulpgate'\n"
                                   "COMP_WORDS=(\"$@\") COMP_CWORD=$(($# - 1))\n"
                                   "_ulpgate \"$1\" \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"\n"
                                   "printf %s \"${COMPREPLY[*]}\"\n");
    g_auto(Ran) ran = run_shell("bash complete ulpgate %s", words);
    assert_string_equal(ran.out, expected);
}

TEST(bash_completes_options_choices_files_and_cases) {
    check_completion("--lis", "--list --list-devices");
    check_completion("--level ''", "smoke quick standard full");
    check_completion("--level = s", "smoke standard");
    check_completion("--impl comp", "complete");
    check_completion("--seed ''", "");
    check_completion("--fail-fast lde", "ldexp");
    check_completion("--exclude ldexp.f", "ldexp.float");
}

TEST(the_package_names_its_libraries) {
    g_auto(Ran) ran = run_shell("cpack --config '" BUILD_DIR "/CPackConfig.cmake' -B package && "
                                "dpkg-deb --field package/*.deb && dpkg-deb --contents package/*.deb");
    check_exit(&ran, 0);
    static const char *const parts[] = {"libopencl",  "libmpfr6",          "libgmp10",
                                        "libglib2.0", "libjansson4",       "libxml2",
                                        "opencl-icd", "./usr/bin/ulpgate", "./usr/share/man/man1/ulpgate.1"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        assert_contains(ran.out, parts[i]);
    }
}

TEST(ctest_refuses_a_pattern_that_every_test_would_run) {
    write_scratch_file("CMakeLists.txt", "cmake_minimum_required(VERSION 3.22)\nproject(driver NONE)\n"
                                         "enable_testing()\nfind_package(ulpgate REQUIRED)\n"
                                         "ulpgate_add_tests(--verbose pow.float)\n");
    check_shell(
        "cmake -B patterned \"-DCMAKE_PREFIX_PATH=$PWD/the prefix\" && ! ctest -N --test-dir patterned 2>&1",
        0, "takes options and no patterns");
}

TEST(ctest_skips_only_what_the_device_lacks) {
    write_scratch_file("CMakeLists.txt", "cmake_minimum_required(VERSION 3.22)\nproject(driver NONE)\n"
                                         "enable_testing()\nfind_package(ulpgate REQUIRED)\n"
                                         "ulpgate_add_tests(--chunk=0 --json={function}.json ${excluded})\n");
    check_shell(
        "cmake -B driver \"-DCMAKE_PREFIX_PATH=$PWD/the prefix\" \"-Dexcluded=$(printf -- '--exclude=%s;' "
        "'*.ftz|noopt|relaxed' '*.literal|nested|scalar' '*.v1|v2|v3|v8|v16' '*.half' pow.float "
        "'rotate.*char|*short|*long|int')\"",
        0, "Generating done");
    USE_TEST_ICD("WITHOUT=cl_khr_fp64");
    g_auto(Ran) ran =
        run_shell("ctest --test-dir driver -L conformance -R 'ulpgate.(pow|ldexp|rotate)$' 2>&1; ls driver");
    use_real_driver();
    assert_contains(ran.out, "1 tests failed out of 3");
    assert_contains(ran.out, "ulpgate.pow (Skipped)");
    assert_contains(ran.out, "ulpgate.ldexp (Failed)");
    assert_contains(ran.out, "rotate.json");
    check_shell("mkdir none; ! OCL_ICD_VENDORS=$PWD/none ctest --test-dir driver -R 'ulpgate.pow$'", 0,
                "ulpgate.pow (Failed)");
}

// With stand-ins for the package tools, on a machine that lacks the given packages.
static void check_installs(const char *lacking, const char *words, const char *printed) {
    write_scratch_file("dpkg-query",
                       "#!/bin/sh\ncase \" $LACKING \" in *\" $3 \"*) exit 1;; esac; echo installed\n");
    write_scratch_file("sudo", "#!/bin/sh\necho \"sudo $*\"\n");
    write_scratch_file("id", "#!/bin/sh\necho 1000\n");
    write_scratch_file("apt-get", "#!/bin/sh\nexit 9\n");
    g_autofree char *line = g_strdup_printf("mkdir -p tools vendors && mv dpkg-query sudo id apt-get tools "
                                            "&& chmod +x tools/* && unset OCL_ICD_VENDORS && "
                                            "PATH=$PWD/tools:$PATH OPENCL_VENDOR_PATH=vendors LACKING='%s' "
                                            "\"$SOURCE_DIR/scripts/install-dependencies\" %s",
                                            lacking, words);
    check_shell(line, 0, printed);
}

TEST(only_missing_packages_are_installed) {
    const char *lacking = "libmpfr-dev libcmocka-dev pocl-opencl-icd";
    check_installs(lacking, "", "Installing: libmpfr-dev pocl-opencl-icd\nsudo apt-get update");
    write_scratch_file("vendors/some.icd", "libsome.so");
    check_installs(lacking, "", "--no-install-recommends libmpfr-dev\n");
    check_installs(lacking, "--tests", "--no-install-recommends libmpfr-dev pocl-opencl-icd libcmocka-dev\n");
    check_installs("spirv-tools", "", "Every package that is needed is installed.\n");
    check_installs("spirv-tools libcmocka-dev", "--spirv", "--no-install-recommends spirv-tools\n");
    check_installs("", "--tests", "Every package that is needed is installed.\n");
}

// A project of one file stands in for ulpgate, whose build takes too long to repeat.
TEST(run_all_builds_only_what_changed) {
    write_scratch_file("main.c",
                       "#include <stdio.h>\nint main(int n, char **w) { printf(\"one %s\\n\", w[1]); }\n");
    write_scratch_file(
        "project",
        "cmake_minimum_required(VERSION 3.22)\nproject(small C)\n"
        "set(CMAKE_RUNTIME_OUTPUT_DIRECTORY bin)\nadd_executable(ulpgate main.c)\n"
        "foreach(name man_page test_math test_integer test_convert test_vector test_group test_prng\n"
        "test_expression)\n"
        "add_custom_target(${name})\nendforeach()\n");
    g_unsetenv("ULPGATE_BUILD_DIR");
    check_shell("mkdir 'a clone' && cd 'a clone' && mkdir cmake common reference test_math scripts && "
                "mv ../main.c . && mv ../project CMakeLists.txt && cp \"$SOURCE_DIR/run_all.sh\" . && "
                "echo 'echo installing $1' > scripts/install-dependencies && chmod +x scripts/* && "
                "cd .. && ln -s 'a clone/run_all.sh' link && ./link --install 'a b'",
                0, "installing\nBuilding ulpgate in");
    check_shell("mkdir broken && ln -s /bin/false broken/cmake && PATH=$PWD/broken:$PATH ./link 'a b'", 0,
                "one a b");
    check_shell("./link --install --via spirv", 0, "installing --spirv\n");
    check_shell("sed -i s/one/two/ 'a clone/main.c' && ./link x", 0, "two x");
    check_shell("echo '#error' >> 'a clone/main.c' && ./link x", 3, "the build failed");
    check_shell("./link x", 3, "--install' installs what it needs");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_command_needs_no_other_file),
                                       cmocka_unit_test(the_man_page_has_every_option),
                                       cmocka_unit_test(bash_completes_options_choices_files_and_cases),
                                       cmocka_unit_test(the_package_names_its_libraries),
                                       cmocka_unit_test(ctest_refuses_a_pattern_that_every_test_would_run),
                                       cmocka_unit_test(ctest_skips_only_what_the_device_lacks),
                                       cmocka_unit_test(only_missing_packages_are_installed),
                                       cmocka_unit_test(run_all_builds_only_what_changed)};
    return cmocka_run_group_tests(tests, install, NULL);
}
