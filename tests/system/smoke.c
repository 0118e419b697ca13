// Level smoke is some of quick's cases, on the same inputs.
#include "tests/support/gate.h"

#define CASES "--inputs=2^12 'fmin|fdim.float'"

// Free it.
static GHashTable *listed(const char *level, size_t parts) {
    g_auto(Ran) ran =
        run_shell("ulpgate --list --level=%s | cut -d ' ' -f 1 | cut -d . -f 1-%zu", level, parts);
    g_auto(GStrv) lines = g_strsplit(ran.out, "\n", -1);
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **line = lines; *line; line++) {
        if (strchr(*line, '.')) {
            g_hash_table_add(names, g_strdup(*line));
        }
    }
    return names;
}

TEST(it_has_every_function_and_type_of_quick_and_no_other_case) {
    g_autoptr(GHashTable) smoke = listed("smoke", 5);
    g_autoptr(GHashTable) quick = listed("quick", 5);
    g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(smoke, NULL);
    for (const char **name = names; *name; name++) {
        assert_true(g_hash_table_contains(quick, *name));
    }
    assert_true(g_hash_table_size(smoke) * 3 < g_hash_table_size(quick));
    assert_true(g_hash_table_contains(smoke, "pown.double.strict.buffer.v3"));
    assert_true(g_hash_table_contains(smoke, "ldexp.float.strict.literal.v4"));
    assert_true(g_hash_table_contains(smoke, "expression.short.strict.buffer.v1"));
    g_autoptr(GHashTable) smoke_types = listed("smoke", 2);
    g_autoptr(GHashTable) quick_types = listed("quick", 2);
    assert_int_equal(g_hash_table_size(smoke_types), g_hash_table_size(quick_types));
}

TEST(a_file_from_quick_gates_it_exactly) {
    USE_TEST_ICD("REPLACE=(fmin(a, b))", "WITH=(fmin(a, b) + (a > 1 && a < 4 ? a : 0))");
    g_auto(Ran) quick = run_ulpgate("--write-expect=known.txt " CASES);
    check_status(&quick, "fmin.float.strict.buffer.v4", "fail");
    g_auto(Ran) smoke = run_ulpgate("--level=smoke --expect=known.txt " CASES);
    check_exit(&smoke, 0);
    assert_int_equal(json_array_size(json_object_get(smoke.report, "cases")), 4);
    USE_TEST_ICD("REPLACE=(fmin(a, b))", "WITH=(fmin(a, b) + (a > 1 && a < 3 ? a : 0))");
    check_says(1, "better", "ulpgate --level=smoke --expect=known.txt " CASES);
}

TEST(it_is_not_recorded) {
    use_real_driver();
    check_says(2, "Record at quick", "ulpgate --level=smoke --write-expect=new.txt " CASES);
    g_auto(Ran) part = run_shell("ulpgate --level=smoke --json=part.json --inputs=2^12 fabs.float");
    check_exit(&part, 0);
    check_says(3, "were run at smoke", "ulpgate --merge part.json --write-expect=new.txt");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_has_every_function_and_type_of_quick_and_no_other_case),
        cmocka_unit_test(a_file_from_quick_gates_it_exactly),
        cmocka_unit_test(it_is_not_recorded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
