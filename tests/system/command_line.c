// Options, patterns, the choice of a device, the habits of the Khronos CTS, and the console.
#include "tests/support/gate.h"

#define TINY "ulpgate --inputs=99 " POW_V1

TEST(bad_usage_gets_one_line_that_names_the_cause) {
    static const char *const usages[][2] = {
        {"--frobnicate", "unknown or ambiguous option --frobnicate"},
        {"-x", "unknown option -x"},
        {"--list=yes", "--list takes no value"},
        {"--seed", "--seed needs a value"},
        {"--json=", "--json needs a value"},
        {"--seed=-1", "whole number"},
        {"--inputs=0", "from 1 to"},
        {"--inputs=2^49", "from 1 to"},
        {"--inputs=1e6", "not '1e6'"},
        {"--jobs=99999", "from 1 to"},
        {"--level=deep", "quick|standard|full"},
        {"--timeout=nan", "takes a number"},
        {"--max-ulp=-1", "takes a number"},
        {"--time-limit=0", "more than 0"},
        {"--shard=0/2", "from 1 to 2"},
        {"--shard=3/2", "from 1 to 2"},
        {"--shard=2", "takes I/N"},
        {"--at=1,2", "needs a function"},
        {"pow --at=1,2 --hunt=1", "give one"},
        {"pow --at=1,2 --range=x=1:2", "--range limits"},
        {"--merge a.json --repro=r", "--repro needs the run itself"},
        {"--merge", "needs the JSON reports"},
        {"--merge a.json --seed=2", "--seed has no use with --merge"},
        {"--write-expect=e --shard=1/2", "give it to --merge"},
        {"pow --write-expect=e --at=1,2", "a level's own inputs"},
        {"--json=a --write-expect=a", "two different outputs"},
        {"--json=a --json=b", "--json is given twice"},
        {"pow --at=1,2 --at=3,4", "--at is given twice"},
        {"pow --inputs-from=a --inputs-from=b", "--inputs-from is given twice"},
        {"--device=cpu --device=gpu", "--device is given twice"},
        {"--build-options=-cl-std=CL1.1", "need -cl-std=CL1.2"},
        {"--json=no/folder.json", "cannot write no/folder.json"},
        {"--write-expect=.", "it is a folder"},
        {"poww.flaot", "did you mean 'pow.float'?"},
        {"POW", "did you mean 'pow'?"},
        {"pow --exclude=ldxp", "did you mean 'ldexp'?"},
        {"pow.int", "--list 'pow' shows"},
        {"''", "no case matches ''"},
        {"pow.$(seq -s '' 999)", "no case matches"},
        {"\"$(printf 'a\\033[2J')\"", "'a\xef\xbf\xbd[2J'"}};
    for (size_t i = 0; i < G_N_ELEMENTS(usages); i++) {
        g_auto(Ran) ran = run_shell("OCL_ICD_VENDORS=/nonexistent ulpgate %s", usages[i][0]);
        check_exit(&ran, 2);
        assert_contains(ran.err, usages[i][1]);
        assert_string_equal(strchr(ran.err, '\n'), "\n");
        assert_string_equal(ran.out, "");
    }
}

TEST(the_manual_has_every_option_of_the_help) {
    check_says(0, "",
               "ulpgate --help | grep -o '^  --[a-z-]*' >options && test $(wc -l <options) -gt 30 && "
               "while read -r o; do grep -q -- \"$o[ \\`]\" \"$SOURCE_DIR/docs/usage.md\" || "
               "{ echo $o; exit 1; }; done <options");
    check_says(0, "",
               "ulpgate --help >help && for part in $(ulpgate --list --level=full | cut -d. -f2- | tr . "
               "'\\n' | sort -u); do grep -qw $part help || { echo $part; exit 1; }; done");
    check_says(0, "ulpgate " ULPGATE_VERSION, "ulpgate --version");
}

TEST(listing_needs_no_driver) {
    static const char *const lists[][2] = {
        {"pow.v4.buffer.strict.float", POW_V4 "\n"},
        {"'pow.float.strict.buffer.v1|v4'", POW_V1 "\n" POW_V4 "\n"},
        {"'po[w].float.strict.buffer' --exclude='*.v[238]' --exclude=pow.v16", POW_V1 "\n" POW_V4 "\n"},
        {"pow.float.v1 --at=1,2", POW_V1 "\n"}};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        g_auto(Ran) ran = run_shell("OCL_ICD_VENDORS=/nonexistent ulpgate --list %s", lists[i][0]);
        check_exit(&ran, 0);
        assert_string_equal(ran.out, lists[i][1]);
    }
    check_says(3, "apt-get install pocl-opencl-icd", "OCL_ICD_VENDORS=/nonexistent ulpgate pow");
    check_says(3, "cannot write the list", "ulpgate --list >/dev/full");
}

TEST(the_command_line_and_then_the_cts_variables_choose_the_device) {
    USE_TEST_ICD("DEVICES=3", "TYPE_1=4", "TYPE_2=4", "NAME_0=Host", "NAME_1=Left card", "NAME_2=Right card");
    static const struct {
        const char *variables, *option;
        int exit_code;
        const char *says;
    } choices[] = {{"CL_DEVICE_TYPE=", "", 0, "Device 0:1"},
                   {"", "--device=RIGHT", 0, "Device 0:2"},
                   {"", "--device=card", 2, "0:2  gpu  Right card"},
                   {"", "--device=1:0", 3, "no device matches"},
                   {"CL_DEVICE_TYPE=CL_DEVICE_TYPE_CPU", "", 0, "Device 0:0"},
                   {"CL_DEVICE_TYPE=gpu CL_DEVICE_INDEX=1 CL_PLATFORM_INDEX=0", "", 0, "Device 0:2"},
                   {"CL_DEVICE_INDEX=0", "", 0, "Device 0:0"},
                   {"CL_DEVICE_TYPE=toaster CL_DEVICE_INDEX=7", "--device=cpu", 0, "Device 0:0"},
                   {"CL_DEVICE_TYPE=toaster", "", 2, "CL_DEVICE_TYPE must be"},
                   {"CL_DEVICE_INDEX=first", "", 2, "CL_DEVICE_INDEX must be"},
                   {"CL_DEVICE_TYPE=accelerator", "", 3, "no device matches"},
                   {"CL_PLATFORM_INDEX=1", "", 3, "no device matches"}};
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++) {
        check_says(choices[i].exit_code, choices[i].says, "%s " TINY " %s", choices[i].variables,
                   choices[i].option);
    }
    use_real_driver();
}

TEST(wimpy_is_standard) {
    check_says(0, "level standard", TINY " -w");
    check_says(0, "level standard", "CL_WIMPY_MODE=1 " TINY);
    check_says(0, "--level=standard replaces --level=full", TINY " --level=full -w");
    check_says(0, "level quick", "CL_WIMPY_MODE=1 " TINY " --level=quick");
}

TEST(the_cts_results_file_has_a_word_for_each_function) {
    USE_TEST_ICD("WITHOUT=cl_khr_fp64");
    g_auto(Ran) ran = run_shell("CL_CONFORMANCE_RESULTS_FILENAME=report.json ulpgate --inputs=99 "
                                "'pow|ldexp|pown.float|double.strict.buffer.v4' --exclude=pown.float");
    use_real_driver();
    g_autoptr(json_t) wanted = json_pack("{s:s, s:s, s:s}", "pow", "pass", "pown", "skip", "ldexp", "fail");
    check_exit(&ran, 1);
    assert_string_equal(text_of(ran.report, "cmd"), "ulpgate");
    assert_true(json_equal(json_object_get(ran.report, "results"), wanted));
}

TEST(a_closed_output_loses_no_report) {
    static const char *const endings[] = {"2>&1 | true", ">&- 2>&- <&-", ">/dev/full"};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        g_auto(Ran) ran = run_shell(TINY " --json=report.json %s", endings[i]);
        check_exit(&ran, 0);
        check_status(&ran, POW_V1, "pass");
    }
}

TEST(a_terminal_gets_colour_and_progress_and_a_pipe_gets_neither) {
    const char *slow = "ulpgate --inputs=2^40 --time-limit=1 --jobs=1 " POW_V1;
    g_auto(Ran) piped = run_shell("%s 2>&1", slow);
    assert_null(strpbrk(piped.out, "\033\r"));
    assert_true(g_str_has_suffix(piped.out, "\n0 passed, 0 failed, 0 skipped, 1 unfinished\n"));
    g_auto(Ran) shown = run_shell("NO_COLOR= TERM=xterm script -qec '%s' /dev/null", slow);
    check_exit(&shown, 3);
    assert_contains(shown.out, " results ");
    assert_contains(shown.out, "\033[33mnot_run");
    g_auto(Ran) plain = run_shell("NO_COLOR=1 TERM=xterm script -qec '" TINY "' /dev/null");
    assert_contains(plain.out, "1 passed");
    assert_null(strstr(plain.out, "\033[3"));
}

// The loader asks a driver about its platform, so the one that fails needs a file of its own.
TEST(a_platform_that_cannot_list_its_devices_is_not_taken_for_empty) {
    write_scratch_file("broken.c",
                       "#include <stdlib.h>\n#include <string.h>\n"
                       "static int info(void *p, unsigned name, size_t room, char *text, size_t *size) {\n"
                       "    if (text) strcpy(text, \"cl_khr_icd\");\n"
                       "    if (size) *size = 11;\n"
                       "    return 0;\n}\n"
                       "static int devices(void) { return atoi(getenv(\"STATUS\")); }\n"
                       "static void *table[200] = {0, info, devices}, *platform = table;\n"
                       "static int list(unsigned room, void **platforms, unsigned *count) {\n"
                       "    if (platforms) *platforms = &platform;\n"
                       "    if (count) *count = 1;\n"
                       "    return 0;\n}\n"
                       "void *clGetExtensionFunctionAddress(const char *name) {\n"
                       "    return strstr(name, \"Icd\") ? (void *)list : (void *)info;\n}\n");
    check_says(
        0, "",
        "mkdir vendors && cp /etc/OpenCL/vendors/pocl.icd vendors && echo $PWD/broken.so >vendors/broken.icd "
        "&& cc -shared -fPIC broken.c -o broken.so");
    const char *run = "OCL_ICD_VENDORS=$PWD/vendors " TINY;
    check_says(3, "clGetDeviceIDs returned CL_OUT_OF_RESOURCES (-5). --device chooses", "STATUS=-5 %s", run);
    check_says(0, "cannot be tested: clGetDeviceIDs", "STATUS=-5 %s --device=cpu", run);
    check_says(0, "1 passed", "STATUS=-1 %s", run);
}

TEST(a_device_that_cannot_be_tested_is_refused_and_blocks_no_other) {
    static const char *const defects[][2] = {
        {"FAULTS=error=-5 at=describe times=1", "CL_DEVICE_VENDOR returned"},
        {"AVAILABLE_0=0", "it is not available"},
        {"VERSION_0=OpenCL 1.1 old", "it has OpenCL 1.1"},
        {"COMPILER_AVAILABLE_0=0", "it has no compiler"}};
    for (size_t i = 0; i < G_N_ELEMENTS(defects); i++) {
        USE_TEST_ICD("DEVICES=2", "TYPE_0=4", defects[i][0]);
        check_says(3, defects[i][1], TINY);
        check_says(0, defects[i][1], "rm -f test-icd-count-*; ulpgate --list-devices");
        check_says(0, "Device 0:1", "rm -f test-icd-count-*; " TINY " --device=cpu");
    }
    use_real_driver();
}

TEST(an_mpfr_that_threads_cannot_share_is_refused) {
    check_says(3, "without thread-local storage",
               "echo 'int mpfr_buildopt_tls_p(void) { return 0; }' | cc -shared -fPIC -x c - -o no-tls.so && "
               "ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=$PWD/no-tls.so " TINY);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_usage_gets_one_line_that_names_the_cause),
        cmocka_unit_test(the_manual_has_every_option_of_the_help),
        cmocka_unit_test(listing_needs_no_driver),
        cmocka_unit_test(the_command_line_and_then_the_cts_variables_choose_the_device),
        cmocka_unit_test(wimpy_is_standard),
        cmocka_unit_test(the_cts_results_file_has_a_word_for_each_function),
        cmocka_unit_test(a_closed_output_loses_no_report),
        cmocka_unit_test(a_platform_that_cannot_list_its_devices_is_not_taken_for_empty),
        cmocka_unit_test(a_device_that_cannot_be_tested_is_refused_and_blocks_no_other),
        cmocka_unit_test(an_mpfr_that_threads_cannot_share_is_refused),
        cmocka_unit_test(a_terminal_gets_colour_and_progress_and_a_pipe_gets_neither)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
