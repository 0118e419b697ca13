// --via spirv. Debian's PoCL takes no SPIR-V, so the tests that run a module need a driver that does: they
// are skipped unless ULPGATE_TEST_SPIRV_ICD names its .icd file.
#include "tests/support/icd.h"

#define VIA "--via=spirv --inputs=1000 "

static void use_spirv_driver(void) {
    use_driver_named_by("ULPGATE_TEST_SPIRV_ICD");
}

static void check_run(const char *words, int exit_code, const char *printed) {
    g_auto(Ran) ran = run_ulpgate("%s 2>&1", words);
    check_exit(&ran, exit_code);
    assert_contains(ran.out, printed);
}

// It makes an empty module by hand, after these lines of sh have had the source in $source.
static void write_translator(const char *lines) {
    g_autofree char *script =
        g_strconcat("source=$(cat)\n", lines,
                    "\necho \"OpCapability Addresses OpCapability Kernel OpCapability Linkage OpMemoryModel "
                    "Physical64 OpenCL"
                    " $more\" | spirv-as --target-env \"spv${version:-$ULPGATE_SPIRV_VERSION}\" -o - -\n",
                    NULL);
    write_scratch_file("my translator", script);
}
#define OWN_TRANSLATOR VIA "--translator=\"sh 'my translator'\" "
#define FOR_CASES(action) "case $source in *run_v*) " action ";; esac"

TEST(a_driver_without_spirv_has_no_verdict) {
    USE_TEST_ICD("IL_VERSION=Other_1.0");
    check_run(VIA "fabs.float", 3, "lists no SPIR-V");
    check_run("--translator=clang fabs.float", 2, "--translator needs --via spirv");
    check_run(VIA "--translator=\"'\" fabs.float", 2, "every quote closed");
}

TEST(a_translator_that_does_not_work_stops_the_run) {
    USE_TEST_ICD("IL_VERSION=SPIR-V_1.0 SPIR-V_1.2 SPIR-V_1.1");
    check_run(VIA "--translator=no-such-program fabs.float", 3, "no-such-program");
    check_run(VIA "--translator=echo fabs.float", 3, "not a SPIR-V module");
    write_translator("version=1.3");
    check_run(OWN_TRANSLATOR "fabs.float", 3, "later version of SPIR-V");
    write_translator("echo \"$ULPGATE_SPIRV_VERSION $*\" >&2; exit 1");
    check_run(OWN_TRANSLATOR "fabs.float", 3, "\n1.2 -Dcl_khr_");
}

TEST(a_translators_failure_is_not_the_drivers) {
    static const char *const failures[][2] = {
        {FOR_CASES("echo no luck >&2; exit 1"), "no luck"},
        {FOR_CASES("kill -SEGV $$"), "signal 11"},
        {FOR_CASES("sleep 9"), "did not finish"},
        {FOR_CASES("yes"), "more than the limit of 64 MiB"},
        {FOR_CASES("more='OpName %missing \"x\"'"), "spirv-val"},
        {FOR_CASES("more='OpDecorate %f LinkageAttributes \"_Z3dot\" Import'"),
         "no instruction or definition for _Z3dot"},
        {FOR_CASES("more='OpEntryPoint Kernel %k \"k\"'"), "lacks ContractionOff"},
        {FOR_CASES("more='OpCapability Shader'"), "Matrix or Shader"}};
    USE_TEST_ICD("IL_VERSION=SPIR-V_1.2");
    for (size_t i = 0; i < G_N_ELEMENTS(failures); i++) {
        write_translator(failures[i][0]);
        const bool hangs = strstr(failures[i][0], "sleep");
        g_auto(Ran) ran = run_ulpgate(OWN_TRANSLATOR "contract_off_%s.float.strict.buffer.%s",
                                      hangs ? "add" : "*", hangs ? "v1 --timeout=2 --jobs=1" : "v[14]");
        check_exit(&ran, 3);
        check_status(&ran, "contract_off_add.float.strict.buffer.v1", "not_run");
        assert_contains(ran.out, failures[i][1]);
        assert_int_equal(json_array_size(json_object_get(json_object_get(ran.report, "run"), "incidents")),
                         0);
    }
}

// Each translator starts a process that holds the write end of a pipe, so cat ends only when that has.
TEST(nothing_that_a_translator_starts_outlives_it) {
    static const char *const runs[][2] = {
        {"sleep 999 & exit 1", ""},
        {"sleep 999 | cat", "--timeout=0.2"},
        {"sleep 999 | cat", "--timeout=0 --time-limit=0.2"},
        {"sleep 999 & kill -KILL $PPID; wait", "--timeout=0"},
        {FOR_CASES("sleep 999 & kill -KILL $(cut -d' ' -f4 /proc/$PPID/stat); wait"), "--timeout=0"}};
    USE_TEST_ICD("IL_VERSION=SPIR-V_1.2");
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autofree char *lines = g_strconcat("exec 9>held\n", runs[i][0], NULL);
        write_translator(lines);
        g_auto(Ran) ran = run_shell("rm -f held; mkfifo held; exec 8<>held 7<held; "
                                    "ulpgate " OWN_TRANSLATOR "%s fabs.float.strict.buffer.v1 8>&-; "
                                    "code=$?; exec 8>&-; timeout 60 cat <&7 && test $code != 0",
                                    runs[i][1]);
        check_exit(&ran, 0);
    }
}

TEST(a_translator_is_an_input_of_the_run) {
    USE_TEST_ICD("IL_VERSION=SPIR-V_1.2");
    write_translator(FOR_CASES("exit 1"));
    check_run(OWN_TRANSLATOR "--junit='./my translator' fabs.float", 2, "which --translator reads");
    g_auto(Ran) nested = run_shell("cp 'my translator' run && chmod +x run && ulpgate " VIA
                                   "--translator=\"sh -c './run -O0'\" --json=run fabs.float");
    check_exit(&nested, 2);
    check_run(OWN_TRANSLATOR "--resume=begun fabs.float.strict.buffer.v1", 3, "not_run");
    check_run(OWN_TRANSLATOR "--resume=begun fabs.float.strict.buffer.v1", 3, "not_run");
    write_translator(FOR_CASES("exit 2"));
    check_run(OWN_TRANSLATOR "--resume=begun fabs.float.strict.buffer.v1", 2, "file of the translator");
}

TEST(a_sample_passes_on_a_real_driver) {
    use_spirv_driver();
    g_auto(Ran) ran =
        run_ulpgate(VIA "hypot.double.strict.buffer.v4 'contract_*_negated_subtract.float.strict.buffer.v1' "
                        "divide.int.strict.buffer.v4 convert_int_sat_rtp.float.strict.buffer.v3");
    check_exit(&ran, 0);
    assert_contains(ran.out, "\n5 passed");
    assert_string_equal(text_of(json_object_get(ran.report, "run"), "via"), "spirv");
}

// It is wrong only where the translator compiles it, and compiles only with the macros of the device.
static void write_faulty_impl(void) {
    write_scratch_file("own.cl",
                       "#if defined cl_khr_subgroup_clustered_reduce || !defined cl_khr_il_program\n"
                       "#error not the device's macros\n#endif\n"
                       "int impl_bit_not_int(int a) {\n#ifdef __SPIR__\n"
                       "if (a == 7) return 0;\n#endif\nreturn a == 9 ? 0 : ~a; }\n");
}

TEST(a_fault_says_whether_source_has_it_and_its_reproducer_loads_the_module) {
    use_spirv_driver();
    write_faulty_impl();
    check_run(VIA "--impl=own.cl --explain-time=60 --at=9 bit_not.int.strict.buffer.v1", 1,
              "; wrong from source too");
    g_auto(Ran) ran =
        run_ulpgate(VIA "--impl=own.cl --explain-time=60 --repro=faults --at=7 bit_not.int.strict.buffer.v1");
    assert_contains(ran.out, "; right from source");
    g_auto(Ran) replayed =
        run_replay(json_object_get(case_of(&ran, "bit_not.int.strict.buffer.v1"), "replay"));
    check_exit(&replayed, 1);
    g_auto(Ran) built =
        run_shell("cc -std=c99 -Wall -Wextra -Werror faults/*.c -o repro -lOpenCL && "
                  "for file in '' faults/*.spv faults/*.cl; do ./repro 0:0 $file >&2; echo $?; done");
    assert_string_equal(built.out, "1\n1\n0\n");
}

TEST(the_routes_do_not_mix) {
    use_spirv_driver();
#define ONE_CASE "--inputs=1000 fabs.float.strict.buffer.v1 "
    check_run(ONE_CASE "--resume=kept --write-expect=source.txt && mv report.json source.json", 0,
              "1 passed");
    check_run(ONE_CASE "--via=spirv --resume=kept", 2, "--via");
    check_run(ONE_CASE "--via=spirv --expect=source.txt", 3, "is for --via source");
    check_run(ONE_CASE "--via=spirv --write-expect=spirv.txt --baseline=source.json", 0, "another --via");
    check_run(ONE_CASE "--expect=spirv.txt", 3, "is for --via spirv");
    check_run(ONE_CASE "--via=spirv --expect=spirv.txt", 0, "1 passed");
    g_auto(Ran) merged = run_shell("ulpgate " ONE_CASE "--shard=1/2 --json=1.json; ulpgate " ONE_CASE
                                   "--shard=2/2 --json=2.json --via=spirv; ulpgate --merge 1.json 2.json");
    check_exit(&merged, 2);
    assert_contains(merged.err, "--via");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_driver_without_spirv_has_no_verdict),
        cmocka_unit_test(a_translator_that_does_not_work_stops_the_run),
        cmocka_unit_test(a_translators_failure_is_not_the_drivers),
        cmocka_unit_test(nothing_that_a_translator_starts_outlives_it),
        cmocka_unit_test(a_translator_is_an_input_of_the_run),
        cmocka_unit_test(a_sample_passes_on_a_real_driver),
        cmocka_unit_test(a_fault_says_whether_source_has_it_and_its_reproducer_loads_the_module),
        cmocka_unit_test(the_routes_do_not_mix)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
