// The functions of whole vectors on the real driver, and what becomes of their faults.
#include "tests/support/icd.h"

TEST(each_width_is_judged_by_its_own_calls) {
    use_real_driver();
    g_auto(Ran) ran =
        run_ulpgate("--inputs=20000 'dot|cross|length.float.strict.buffer' any.char.strict.buffer "
                    "shuffle2.short.strict.buffer");
    check_exit(&ran, 0);
    check_status(&ran, "cross.float.strict.buffer.v3", "pass");
    check_status(&ran, "any.char.strict.buffer.v16", "pass");
    check_status(&ran, "shuffle2.short.strict.buffer.v2", "pass");
}

// Both reproducers show their fault, and no longer once the source is mended.
TEST(a_fault_shows_its_whole_call_and_has_a_reproducer) {
    use_real_driver();
    write_scratch_file(
        "vectors.cl",
        "float impl_dot_float3(float3 a, float3 b) { return dot(a, b) * (a.z == 3 ? 1.25f : 1); }\n"
        "int4 impl_shuffle_int4(int4 x, uint4 m) { return shuffle(x, m + (uint4)(0, 0, 0, 1.25f != 1)); }\n");
    g_auto(Ran) ran = run_ulpgate("--impl=vectors.cl --inputs=20000 --repro=vectors '*.strict.buffer'");
    check_exit(&ran, 1);
    assert_contains(ran.out, "of the call on (");
    assert_contains(ran.out, "element 3 of a mask of 4 asks for lane");
    g_auto(Ran) alone =
        run_shell("for f in vectors/dot*budget.c vectors/shuffle*.c; do cc $f -o repro -lOpenCL && ./repro; "
                  "echo -n $? >&2; "
                  "sed 's/1.25f/1.0f/' $f | cc -xc - -o repro -lOpenCL && ./repro; echo -n $? >&2; done");
    assert_string_equal(alone.err, "1010");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_width_is_judged_by_its_own_calls),
                                       cmocka_unit_test(a_fault_shows_its_whole_call_and_has_a_reproducer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
