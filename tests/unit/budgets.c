// Holds the catalog to the tables of OpenCL C, Relative Error as ULPs.
#include "common/catalog/group_rules.h"
#include "common/text/value_text.h"
#include "tests/support/planning.h"
#include "tests/support/testing.h"

#define NONE DOUBLE_INFINITY

typedef struct {
    double single, single_embedded, wide, half, half_embedded; // 0 for one permitted value.
    const char *functions;
    double absolute; // For full-profile float.
} Row;

static const Row table[] = {
    {0, 0, 0, 0, 0,
     "add subtract multiply ceil clamp copysign fabs fdim floor fma fmax fmin fmod fract frexp ilogb ldexp "
     "logb max maxmag min minmag modf nan nextafter remainder remquo rint round sign step trunc"},
    {0, 0, 0, 0, 0,
     "negation assignment not isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater "
     "isordered isunordered isfinite isinf isnan isnormal signbit"},
    {0, 0, 0, 0, 0,
     "contract_off_add contract_off_subtract contract_off_negated_add contract_off_negated_subtract "
     "contract_on_add contract_on_subtract contract_on_negated_add contract_on_negated_subtract"},
    {2, 2, 2, 2, 2, "degrees radians"},
    {2, 4, 2, 1, 1, "rsqrt"},
    {2, 4, 2, 2, 2, "cbrt"},
    {2, 4, 2, 2, 3, "log1p"},
    {2.5, 3, 0, 1, 1, "divide reciprocal"},
    {3, 4, 0, 1.5, 1.5, "sqrt"},
    {3, 4, 3, 2, 3, "exp exp2 exp10 expm1 log log2 log10"},
    {4, 4, 4, 2, 2, "cos cospi sin sincos sinpi"},
    {4, 4, 4, 2, 3, "acos acosh asin asinh cosh hypot sinh"},
    {5, 5, 5, 2, 3, "acospi asinpi atan atanh atanpi tanh"},
    {5, 5, 5, 2.5, 3, "tan"},
    {6, 6, 6, 2, 3, "atan2 atan2pi tanpi"},
    {16, 16, 16, 4, 4, "erf erfc tgamma"},
    {16, 16, 16, 4, 5, "pow pown powr rootn"},
    {8192, 8192, NONE, NONE, NONE,
     "half_cos half_divide half_exp half_exp2 half_exp10 half_log half_log2 half_log10 half_powr half_recip "
     "half_rsqrt half_sin half_sqrt half_tan"},
    {NONE, NONE, NONE, NONE, NONE,
     "lgamma lgamma_r native_cos native_divide native_exp native_exp2 native_exp10 native_log native_log2 "
     "native_log10 native_powr native_recip native_rsqrt native_sin native_sqrt native_tan"},
    {0, NONE, NONE, NONE, NONE, "mad"},
    {0, NONE, NONE, NONE, NONE, "mix", 1e-3},
    {0, NONE, NONE, NONE, NONE, "smoothstep", 1e-5}};

static const Row *row_of(const char *function) {
    for (const Row *row = table; row < table + G_N_ELEMENTS(table); row++) {
        g_auto(GStrv) names = g_strsplit(row->functions, " ", -1);
        if (g_strv_contains((const char *const *)names, function)) {
            return row;
        }
    }
    fail_msg("the table has no %s", function);
    return table;
}

static void check_budget(Group group, const Settings *settings) {
    const Row *row = row_of(catalog_function(group.function)->name);
    const bool embedded = settings->device.capabilities.embedded;
    const double ulps = group.mode == MODE_CR       ? 0
                        : group.type == TYPE_DOUBLE ? row->wide
                        : group.type == TYPE_FLOAT  ? (embedded ? row->single_embedded : row->single)
                                                    : (embedded ? row->half_embedded : row->half);
    const Bound bound = group_rules(group, settings).bound;
    if ((bound.force == BINDING ? bound.ulps : NONE) != ulps ||
        bound.absolute != (group.type == TYPE_FLOAT && !embedded ? row->absolute : 0)) {
        fail_msg("%s has %s", case_name(group, V1).text, bound_text(bound).text);
    }
}

TEST(every_case_has_the_budget_of_its_type_and_profile) {
    Settings *settings = made_up_settings();
    for (int embedded = 0; embedded < 2; embedded++) {
        settings->device.capabilities.embedded = embedded;
        for (Group group = BEFORE_FIRST_GROUP; group_next(&group);) {
            const Definition *result = catalog_function(group.function)->result;
            // Conversions have no budget, and geometric.c has those that depend on the width.
            if (is_real(type_format(group.type)) && result && !result->join_rules &&
                !takes_whole_vectors(result)) {
                check_budget(group, settings);
            }
        }
    }
}

TEST(every_function_of_the_table_has_cases_in_each_of_its_types) {
    made_up_settings();
    for (const Row *row = table; row < table + G_N_ELEMENTS(table); row++) {
        g_auto(GStrv) names = g_strsplit(row->functions, " ", -1);
        for (char **name = names; *name; name++) {
            const bool float_only = g_str_has_prefix(*name, "half_") || g_str_has_prefix(*name, "native_");
            for (Type type = TYPE_HALF; type <= TYPE_DOUBLE; type++) {
                g_autofree char *id =
                    g_strdup_printf("%s.%s.strict.buffer", *name, float_only ? "float" : type_name(type));
                assert_int_equal(group_widths(group_named(id)), ALL_WIDTHS);
            }
        }
    }
}

TEST(only_the_functions_of_the_relaxed_table_have_other_bounds_there) {
    g_auto(GStrv) listed = g_strsplit(
        "divide reciprocal acos acosh acospi asin asinh asinpi atan atan2 atan2pi atanh atanpi "
        "cbrt cos cosh cospi exp exp2 exp10 expm1 log log2 log10 log1p pow pown powr rootn sin "
        "sincos sinh sinpi tan tanh tanpi "
        "smoothstep " // It divides. The rest may do as their namesakes do.
        "half_cos half_divide half_log half_log2 half_log10 half_powr half_recip half_sin half_tan",
        " ", -1);
    const Settings *settings = made_up_settings();
    for (Group group = BEFORE_FIRST_GROUP; group_next(&group);) {
        const char *name = catalog_function(group.function)->name;
        assert_int_equal(group_rules(group, settings).bound_at != NULL,
                         group.mode == MODE_RELAXED && g_strv_contains((const char *const *)listed, name));
    }
}

TEST(every_function_has_a_screen_in_every_type) {
    made_up_settings();
    for (Group group = BEFORE_FIRST_GROUP; group_next(&group);) {
        const Function *function = catalog_function(group.function);
        if (function->result) {
            const Subject subject = subject_of(function->result, function->stored, group.type);
            const double most = isinf(function->budget.f64) ? 0x1p-5 : 0x1p-10;
            assert_true(fmax(subject.slack[0], subject.slack[1]) <= most);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_case_has_the_budget_of_its_type_and_profile),
        cmocka_unit_test(every_function_of_the_table_has_cases_in_each_of_its_types),
        cmocka_unit_test(only_the_functions_of_the_relaxed_table_have_other_bounds_there),
        cmocka_unit_test(every_function_has_a_screen_in_every_type)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
