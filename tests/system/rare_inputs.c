// Hard cases, and the second round. tests/faults/thin.cl has the faults that the other mechanisms must find.
#include "tests/support/gate.h"

#define POINT "--impl=point.cl --inputs=1000 'pow.float.buffer.v1' "

TEST(a_hard_case_runs_in_every_mode_under_any_seed_and_only_from_its_file) {
    plant_pow("point.cl", "if (x == 0x1.234568p0f && y == 0x1.abcdep3f) r = -r");
    write_scratch_file(
        "hard.txt",
        "# A comment.\r\n\r\npow.float 2, 3\r\npow.float\t0x1.234568p0 0x1.abcdep3  # Seen once.\r\n");
    check_says(0, " 0 failed", "ulpgate " POINT "--exclude='*.ftz|relaxed'");
    check_says(1, "0 passed, 4 failed", "ulpgate " POINT "--hard-cases=hard.txt --seed=9 --level=standard");
}

TEST(a_range_keeps_the_hard_cases_inside_it) {
    plant_pow("point.cl", "if (x == 0x1.234568p0f && y == 0x1.abcdep3f) r = -r");
    write_scratch_file("hard.txt", "pow.float 9 9\npow.float 0x1.234568p0 0x1.abcdep3\n");
    check_says(1, "1 failed",
               "ulpgate --impl=point.cl --inputs=1000 --hard-cases=hard.txt --range=x=1:2 " POW_V1);
    check_says(0, "1 passed",
               "ulpgate --impl=point.cl --inputs=1000 --hard-cases=hard.txt --range=y=1:9 " POW_V1);
}

TEST(a_call_of_at_shows_its_values_though_it_passes) {
    check_says(0, "got        0x1p+3", "ulpgate '--at=2,3 beside 4,5' pow.float.v2");
    check_says(0, "written as a literal: argument 2\n", "ulpgate '--at=2,3.7 literal y' pow.float.v1");
    check_says(3, "needs another form or width", "ulpgate '--at=2,3 beside 4,5' pow.float.strict.literal.v2");
}

TEST(the_built_in_cases_can_be_left_out) {
    plant_pow("point.cl", "if (x == 0x1.234568p0f && y == 0x1.abcdep3f) r = -r");
    g_auto(Ran) with = run_ulpgate("--impl=point.cl --inputs=1000 " POW_V1);
    g_auto(Ran) without = run_ulpgate("--impl=point.cl --inputs=1000 --hard-cases=none " POW_V1);
    // Given as a file, each of its lines must name a function and type.
    g_auto(Ran) given =
        run_ulpgate("--impl=point.cl --inputs=1000 --hard-cases=\"$SOURCE_DIR/hard-cases.txt\" " POW_V1);
    assert_true(count_of(case_of(&without, POW_V1), "inputs") < count_of(case_of(&with, POW_V1), "inputs"));
    check_same_cases(&with, &given);
    check_says(1, "", "grep -Ev '^$|^#|  # .' \"$SOURCE_DIR/hard-cases.txt\""); // And have an origin.
}

TEST(a_hard_case_that_needs_its_neighbour_replays) {
    write_scratch_file("pair.cl", "int2 impl_rotate_int2(int2 x, int2 n) {\n"
                                  "    return rotate(x, n) + (x.s0 == 123456789 && x.s1 == 987654321);\n}\n");
    write_scratch_file("hard.txt", "rotate.int 123456789 1 / 987654321 1\n");
    g_auto(Ran) ran =
        run_ulpgate("--impl=pair.cl --inputs=1000 --hard-cases=hard.txt rotate.int.strict.buffer.v2");
    check_exit(&ran, 1);
    g_auto(Ran) replayed =
        run_replay(json_object_get(case_of(&ran, "rotate.int.strict.buffer.v2"), "replay"));
    check_exit(&replayed, 1);
}

TEST(a_wrong_line_is_refused_with_its_place) {
    static const char *const lines[][2] = {
        {"pwo.float 1 2", "hard.txt:2: 'pwo.float' is not a function and its type"},
        {"pow 1 2", "hard.txt:2: 'pow' is not"},
        {"pow.int 1 2", "hard.txt:2: 'pow.int' is not"},
        {"pow.float 1", "hard.txt:2: 1 value where the function takes 2"},
        {"pow.float", "hard.txt:2"},
        {"pow.float 1 two", "hard.txt:2: 'two'"},
        {"pow.float 1 2 literal y", "hard.txt:2: a hard case has only values"},
        {"mul_hi.int 1 2 narrow u24", "hard.txt:2: a hard case has only values"},
        {"xoshiro256p.ulong 1", "takes no arguments"}};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autofree char *text = g_strconcat("sin.float 1\n", lines[i][0], NULL);
        write_scratch_file("hard.txt", text);
        check_says(2, lines[i][1], "ulpgate --hard-cases=hard.txt " POW_V1);
    }
}

// The error grows toward one argument, which at width 2 is another than at width 1.
static const char peaks[] =
    "static float peaked(float x, float at) {\n"
    "    const int off = (int)clamp(-0.4f * log2(fabs(x - at)), 0.0f, 4.0f);\n"
    "    return as_float(as_int((float)exp2((double)x)) + (fabs(x - at) < 0x1p-17f ? 4 : off / 2));\n}\n"
    "float impl_exp2_float(float x) { return peaked(x, 71.37194f); }\n"
    "float2 impl_exp2_float2(float2 x) { return (float2)(peaked(x.s0, -93.8131f), peaked(x.s1, -93.8131f)); "
    "}\n";

#define SEARCH "--impl=peaks.cl --chunk=93 exp2.float.strict.buffer"

TEST(the_second_round_depends_only_on_the_seed_and_its_own_widths_results) {
    write_scratch_file("peaks.cl", peaks);
    g_auto(Ran) together = run_ulpgate(SEARCH ".'v1|v2' --jobs=2");
    static const char *const others[][2] = {{"v1", "--jobs=1"}, {"v2", "--screen=off"}};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        g_autofree char *id = g_strconcat("exp2.float.strict.buffer.", others[i][0], NULL);
        g_auto(Ran) alone = run_ulpgate(SEARCH ".%s %s", others[i][0], others[i][1]);
        check_status(&alone, id, "fail");
        static const char *const members[] = {"inputs", "failures", "worst"};
        for (size_t k = 0; k < G_N_ELEMENTS(members); k++) {
            assert_true(json_equal(json_object_get(case_of(&alone, id), members[k]),
                                   json_object_get(case_of(&together, id), members[k])));
        }
    }
    check_says(0, "exp2.float.strict.buffer.v2",
               "ulpgate " SEARCH ".v2 --repro=repro >/dev/null; ls repro/*.c");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hard_case_runs_in_every_mode_under_any_seed_and_only_from_its_file),
        cmocka_unit_test(a_range_keeps_the_hard_cases_inside_it),
        cmocka_unit_test(a_call_of_at_shows_its_values_though_it_passes),
        cmocka_unit_test(the_built_in_cases_can_be_left_out),
        cmocka_unit_test(a_hard_case_that_needs_its_neighbour_replays),
        cmocka_unit_test(a_wrong_line_is_refused_with_its_place),
        cmocka_unit_test(the_second_round_depends_only_on_the_seed_and_its_own_widths_results)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
