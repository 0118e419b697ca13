// Expressions on the real driver, and on one that miscompiles or crashes on demand.
#include "tests/support/icd.h"

#define OWN "'--expression=short x: clz(max((short)0, x))' "
#define LOOPS "expression.uint.strict.loop.v1 --hard-cases=hard.txt "

#define POPCOUNT_WRONG_AT_0                                                                          \
    "REPLACE=kernel void test", ("WITH=static uchar bits(uchar v) { return popcount(v) + (v == 0); " \
                                 "}\n#undef popcount\n#define popcount bits\nkernel void test")

// Its clz is wrong only of a max.
static void use_wrong_clz(void) {
    USE_TEST_ICD("REPLACE=clz(max(", "WITH=1 ^ clz(max(");
}

static const json_t *example_of(const Ran *ran, const char *id, size_t fault) {
    return json_object_get(json_array_get(json_object_get(case_of(ran, id), "faults"), fault), "example");
}

static size_t fault_count(const Ran *ran, const char *id) {
    return json_array_size(json_object_get(case_of(ran, id), "faults"));
}

TEST(an_own_expression_runs_on_all_its_inputs_or_one) {
    use_real_driver();
    g_auto(Ran) all = run_ulpgate(OWN "expression.v1 expression.v3");
    check_exit(&all, 0);
    assert_string_equal(text_of(case_of(&all, "expression.short.strict.buffer.v3"), "coverage"),
                        "exhaustive");
    g_auto(Ran) one = run_ulpgate(OWN "--at=-63 expression.v1");
    check_exit(&one, 0);
    assert_contains(one.out, "want       16");
}

TEST(what_cannot_be_judged_is_refused_by_name) {
    use_real_driver();
    g_auto(Ran) bad = run_ulpgate("'--expression=float x: sin(x) + 1'");
    check_exit(&bad, 2);
    assert_contains(bad.err, "sin has more than one right result");
    g_auto(Ran) skipped = run_ulpgate("'--expression=float x, y: x / y + 1'");
    check_exit(&skipped, 3);
    assert_contains(skipped.out, "/ has more than one right result in float outside mode cr");
}

// PoCL's LLVM takes this for a maximum, which loses the sign of a zero.
TEST(a_real_fault_is_shrunk_and_has_a_replay_and_a_reproducer) {
    use_real_driver();
    g_auto(Ran) ran = run_ulpgate("'--expression=float a; int b: (a < 0 ? 0.0 : a) * (b | 1)' --inputs=1500 "
                                  "--explain-time=60 --repro=shrunk expression.v1");
    check_exit(&ran, 1);
    assert_contains(ran.out, "'float x: x < 0.0f ? 0.0 : (double)x' is wrong; right under -cl-opt-disable");
    assert_contains(ran.out, "--at=-0x0p+0 expression.strict.buffer.v1");
    g_auto(Ran) alone =
        run_shell("cd shrunk; cat *.cl | wc -l; cc *.c -o repro -lOpenCL && ./repro >&2; echo $?");
    assert_string_equal(alone.out, "6\n1\n");
}

TEST(an_entry_excuses_only_what_shrinks_to_its_expression) {
    write_scratch_file("hard.txt", "expression uint x, y: clz(max(x, y)) + 1\n");
    use_wrong_clz();
    g_auto(Ran) first = run_ulpgate(LOOPS "--write-expect=known.txt");
    check_exit(&first, 1);
    g_auto(Ran) file = run_shell("cat known.txt");
    assert_contains(file.out, "\nexpression=uint x, y: clz(max(x, y))\n");
    g_auto(Ran) again = run_ulpgate(LOOPS "--expect=known.txt --jobs=1");
    check_exit(&again, 0);
    check_status(&again, "expression.uint.strict.loop.v1", "xfail");

    USE_TEST_ICD("REPLACE=clz(max(", "WITH=1 ^ clz(max(", "REPLACE_2=ctz(min(", "WITH_2=1 ^ ctz(min(");
    g_auto(Ran) larger = run_ulpgate(
        "--expect=known.txt --inputs=1 expression.loop.v1 '--expression=uint x: clz(max(x, 7U)) ^ x'");
    check_exit(&larger, 0);
    check_status(&larger, "expression.uint.strict.loop.v1", "xfail");
    g_auto(Ran) other = run_ulpgate(
        "--expect=known.txt --inputs=1 expression.loop.v1 '--expression=uint x, y: ctz(min(x, y))'");
    check_exit(&other, 1);
    assert_contains(other.out, "is of another expression");
}

// Each is wrong at its own inputs, and the known one's come first.
TEST(a_known_fault_hides_no_other_in_the_same_expression) {
    write_scratch_file("known.txt", "[known]\ncases=expression\nrule=any\nexpression=uchar x: popcount(x)\n");
    const char *words = "--expect=known.txt '--expression=uchar x: popcount(x) + clz(x)' expression.v1";
    USE_TEST_ICD(POPCOUNT_WRONG_AT_0);
    g_auto(Ran) known = run_ulpgate("%s", words);
    check_exit(&known, 0);
    USE_TEST_ICD(POPCOUNT_WRONG_AT_0, "REPLACE_2=clz(x)", "WITH_2=(uchar)(clz(x) + (x > 200))");
    g_auto(Ran) both = run_ulpgate("%s", words);
    check_exit(&both, 1);
    const char *id = "expression.uchar.strict.buffer.v1";
    assert_int_equal(fault_count(&both, id), 2);
    assert_string_equal(text_of(example_of(&both, id, 1), "expression"), "uchar x: clz(x)");
    assert_int_equal(count_of(case_of(&both, id), "failures"), 1 + 55);
}

// The known fault of the step shows with every literal, but not at the input that fails here.
TEST(a_fault_that_needs_its_literal_does_not_shrink_to_a_known_one) {
    write_scratch_file("known.txt",
                       "[known]\ncases=expression\nrule=any\nexpression=uint x, y: rotate(x, y)\n");
    USE_TEST_ICD("REPLACE=kernel void test",
                 "WITH=static uint turn(uint v, uint n) { return rotate(v, n) + (v == 0); }\n"
                 "#undef rotate\n#define rotate(v, n) "
                 "(turn(v, n) + (__builtin_constant_p(n) && (n) == 23 && (v) == 9))\nkernel void test");
    const char *words = "--expect=known.txt '--expression=uint x: rotate(x, 23U)' expression.v1";
    g_auto(Ran) known = run_ulpgate("%s --at=0", words);
    check_exit(&known, 0);
    g_auto(Ran) other = run_ulpgate("%s --at=9", words);
    check_exit(&other, 1);
    assert_contains(other.out, "'uint x: rotate(x, 23U)' is wrong");
}

TEST(a_crash_is_shrunk_and_hides_no_other_fault) {
    write_scratch_file("hard.txt", "expression uchar x, y: (popcount(x) + y) * 3  # It crashes.\n"
                                   "expression uchar x: clz(max(x, (uchar)2)) at 1\n"
                                   "expression uchar x: -x\n");
    USE_TEST_ICD("REPLACE=clz(max(", "WITH=1 ^ clz(max(", "FAULTS=segv at=build source=popcount(");
    const char *id = "expression.uchar.strict.buffer.v1";
    g_auto(Ran) ran = run_ulpgate("--hard-cases=hard.txt --chunk=98 %s", id);
    check_exit(&ran, 1);
    assert_int_equal(fault_count(&ran, id), 2);
    assert_string_equal(text_of(example_of(&ran, id, 0), "expression"), "uchar x: popcount(x)");
    assert_string_equal(text_of(example_of(&ran, id, 0), "rule"), "no-result");
    assert_contains(text_of(example_of(&ran, id, 0), "note"), "SIGSEGV");
    assert_string_equal(text_of(example_of(&ran, id, 1), "expression"), "uchar x, y: clz(max(x, y))");

    g_autofree char *part = json_dumps(ran.report, 0);
    write_scratch_file("part.json", part);
    g_auto(Ran) merged = run_shell("ulpgate --merge part.json --json=report.json");
    assert_contains(merged.out, "'uchar x: popcount(x)' gives no result");
    assert_true(json_equal(json_object_get(case_of(&merged, id), "faults"),
                           json_object_get(case_of(&ran, id), "faults")));
}

TEST(an_expression_that_drops_every_store_is_blamed_alone) {
    write_scratch_file("hard.txt",
                       "expression int x: -x\nexpression int x, y: ~rotate(x, y)\nexpression int x: ~x\n");
    USE_TEST_ICD("FAULTS=nothing at=launch source=rotate(");
    const char *id = "expression.int.strict.buffer.v1";
    g_auto(Ran) ran = run_ulpgate("--hard-cases=hard.txt --chunk=98 %s", id);
    assert_int_equal(fault_count(&ran, id), 1);
    assert_string_equal(text_of(example_of(&ran, id, 0), "expression"), "int x, y: rotate(x, y)");
    assert_string_equal(text_of(example_of(&ran, id, 0), "rule"), "unwritten");
}

// The kernel is halved for ctz, whose results look unwritten. clz is wrong only in the whole.
TEST(a_wrong_value_outlives_the_halving_of_its_kernel) {
    write_scratch_file("hard.txt", "expression uint x: clz(x)\nexpression uint x: ctz(x)\n");
    USE_TEST_ICD("REPLACE=uchar *results) {", "WITH=uchar *results) {\n#undef clz\n#define clz(x) 99\n",
                 "REPLACE_2=ctz(", "WITH_2=0xa5a5a5a5 | 0 * ctz(");
    const char *id = "expression.uint.strict.buffer.v1";
    g_auto(Ran) ran = run_ulpgate("--hard-cases=hard.txt --chunk=98 --verbose %s", id);
    assert_int_equal(fault_count(&ran, id), 2);
    assert_contains(ran.out, "only in a kernel with the other expressions");
}

TEST(a_crash_of_the_whole_kernel_is_not_put_down_to_another_kind_of_failure) {
    write_scratch_file("hard.txt", "expression uint x: clz(x)\nexpression uint x: ctz(x)\n");
    USE_TEST_ICD("REPLACE=ctz(", "WITH=0xa5a5a5a5 | 0 * ctz(", "FAULTS=segv at=build source=variables");
    g_auto(Ran) ran =
        run_ulpgate("--hard-cases=hard.txt --chunk=98 --verbose expression.uint.strict.buffer.v1");
    assert_contains(ran.out, "no-result");
}

// Only a kernel of several expressions has that word.
TEST(a_crash_that_no_one_expression_has_keeps_its_whole_kernel) {
    write_scratch_file("hard.txt", "expression int x: -x\nexpression int x: ~x\n");
    USE_TEST_ICD("FAULTS=segv at=build source=variables");
    g_auto(Ran) ran =
        run_ulpgate("--hard-cases=hard.txt --chunk=98 --repro=whole expression.int.strict.buffer.v1");
    check_exit(&ran, 1);
    assert_contains(ran.out, "only in a kernel with the other expressions");
    g_auto(Ran) kernel = run_shell("cat whole/*.cl");
    assert_contains(kernel.out, "-x;");
    assert_contains(kernel.out, "~x;");
}

TEST(a_device_that_admits_one_process_is_tested_in_the_worker) {
    USE_TEST_ICD("FAULTS=error=-2 at=start after=1");
    g_auto(Ran) ran = run_ulpgate(OWN "--at=-63 --jobs=1 expression.v1");
    check_exit(&ran, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_own_expression_runs_on_all_its_inputs_or_one),
        cmocka_unit_test(what_cannot_be_judged_is_refused_by_name),
        cmocka_unit_test(a_real_fault_is_shrunk_and_has_a_replay_and_a_reproducer),
        cmocka_unit_test(an_entry_excuses_only_what_shrinks_to_its_expression),
        cmocka_unit_test(a_known_fault_hides_no_other_in_the_same_expression),
        cmocka_unit_test(a_fault_that_needs_its_literal_does_not_shrink_to_a_known_one),
        cmocka_unit_test(a_crash_is_shrunk_and_hides_no_other_fault),
        cmocka_unit_test(an_expression_that_drops_every_store_is_blamed_alone),
        cmocka_unit_test(a_wrong_value_outlives_the_halving_of_its_kernel),
        cmocka_unit_test(a_crash_of_the_whole_kernel_is_not_put_down_to_another_kind_of_failure),
        cmocka_unit_test(a_crash_that_no_one_expression_has_keeps_its_whole_kernel),
        cmocka_unit_test(a_device_that_admits_one_process_is_tested_in_the_worker)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
