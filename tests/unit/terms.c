// What is asked of devices that we do not have, and under each standard build option.
#include "common/catalog/budget_text.h"
#include "common/catalog/build_options.h"
#include "common/catalog/group_rules.h"
#include "common/catalog/lacking.h"

#include "common/engines/elementwise/layout.h"
#include "tests/support/planning.h"
#include "tests/support/testing.h"

static Settings *settings;
static Capabilities *device;

static void reset(const char *options) {
    settings = made_up_settings();
    device = &settings->device.capabilities;
    g_strlcpy(settings->build_options, options, sizeof settings->build_options);
}

static Group buffer_group(const char *name) {
    g_autofree char *whole = g_strconcat(name, ".buffer", NULL);
    return group_named(whole);
}

// The budget, and a word for each way in which the rules are looser than strict.
static void check_rules(const char *name, const char *expected) {
    const Group group = buffer_group(name);
    const Rules rules = group_rules(group, settings);
    g_autofree char *budget = group_budget_text(group, settings);
    g_autofree char *text = g_strconcat(
        budget, rules.may_flush ? ", flush" : "", rules.edge_cases_bind ? "" : ", no edges",
        rules.finite_only ? ", finite" : "", rules.zeros_unsigned ? ", unsigned" : "",
        rules.may_give_plus_zero ? ", +0" : "", rules.rounding == TOWARD_ZERO ? ", toward zero" : "", NULL);
    if (!g_str_equal(text, expected)) {
        fail_msg("%s with '%s': %s, not %s", name, settings->build_options, text, expected);
    }
}

// NULL if it can be run.
static void check_lacking(const char *name, const char *part) {
    g_autofree char *reason = group_lacking(buffer_group(name), settings);
    if (part ? !reason || !strstr(reason, part) : reason != NULL) {
        fail_msg("%s: %s", name, reason ? reason : "nothing is lacking");
    }
}

static void check_options(const char *name, const char *expected) {
    g_autofree char *options = group_build_options(buffer_group(name), settings);
    assert_string_equal(options, expected);
}

#define RELAXED ", flush, no edges, finite, unsigned"

TEST(budgets_follow_the_profile) {
    reset("");
    check_rules("pow.half.strict", "4 ulp");
    check_rules("exp.float.strict", "3 ulp");
    check_rules("divide.float.strict", "2.5 ulp");
    check_rules("add.float.strict", "correctly rounded");
    check_rules("half_powr.float.strict", "8192 ulp, flush");
    check_rules("native_powr.float.strict", "none, flush, no edges");
    check_rules("lgamma.float.strict", "none");
    device->embedded = true;
    check_rules("pow.half.strict", "5 ulp");
    check_rules("exp.float.strict", "4 ulp");
    check_rules("exp.double.strict", "3 ulp");
    check_rules("divide.float.strict", "3 ulp");
    check_rules("add.float.strict", "correctly rounded, +0");
    check_rules("add.double.strict", "correctly rounded");
}

TEST(a_device_may_lack_only_what_its_profile_leaves_optional) {
    reset("");
    device->reals[TYPE_HALF] = device->reals[TYPE_FLOAT] = device->reals[TYPE_DOUBLE] = (RealSupport){true};
    check_rules("add.half.strict", "correctly rounded, flush, finite, toward zero");
    check_rules("add.float.strict", "correctly rounded, flush");
    check_rules("add.double.strict", "correctly rounded");
    device->embedded = true;
    check_rules("add.float.strict", "correctly rounded, flush, finite, +0, toward zero");
    check_rules("add.double.strict", "correctly rounded");
    check_rules("fma.float.strict", "correctly rounded, flush, toward zero");
    check_rules("ldexp.float.strict", "correctly rounded, flush");
    check_rules("pow.float.strict", "16 ulp, flush");
}

TEST(the_rules_follow_the_standard_options) {
    static const char *const rows[][3] = {
        {"", "pow.float.noopt", "16 ulp"},
        {"", "pow.float.ftz", "16 ulp, flush"},
        {"", "pow.float.relaxed", "8192 ulp or derived" RELAXED},
        {"", "ldexp.float.relaxed", "correctly rounded" RELAXED},
        {"-cl-fast-relaxed-math", "pow.double.strict", "none" RELAXED},
        {"-cl-std=CL1.2", "pow.float.relaxed", "none" RELAXED},
        {"-cl-std=CL1.2 -cl-std=CL2.0", "pow.float.relaxed", "8192 ulp or derived" RELAXED},
        {"-cl-denorms-are-zero", "pow.double.strict", "16 ulp, flush"},
        {"-cl-denorms-are-zero", "pow.half.strict", "4 ulp"},
        {"-w\t-cl-finite-math-only", "pow.float.strict", "none, no edges, finite"},
        {"-cl-finite-math-only", "add.double.strict", "none, no edges, finite"},
        {"-cl-finite-math-only", "pow.half.strict", "4 ulp, no edges, finite"},
        {"-cl-no-signed-zeros -Werror", "pow.float.strict", "16 ulp, unsigned"},
        {"-cl-mad-enable -cl-opt-disable -cl-single-precision-constant", "pow.float.strict", "16 ulp"},
        {"-cl-unsafe-math-optimizations", "pow.float.strict", "8192 ulp or derived" RELAXED},
        {"-cl-fast-relaxed-math", "rotate.int.strict", "exact"},
        {"-DX=-cl-fast-relaxed-math -cl-denorms-are-zeroes", "pow.float.strict", "16 ulp"},
        {"", "sqrt.float.cr", "correctly rounded"},
        {"-cl-fp32-correctly-rounded-divide-sqrt", "divide.float.strict", "correctly rounded"},
        {"-cl-fp32-correctly-rounded-divide-sqrt", "divide.half.strict", "1 ulp"},
        {"-cl-fp32-correctly-rounded-divide-sqrt", "rsqrt.float.strict", "2 ulp"}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        reset(rows[i][0]);
        check_rules(rows[i][1], rows[i][2]);
    }
}

TEST(the_users_budget_shows_where_it_is_tighter) {
    reset("");
    settings->max_ulp = 8;
    check_rules("pow.float.strict", "8 ulp");
    check_rules("pow.half.strict", "4 ulp");
    check_rules("native_powr.float.strict", "8 ulp, flush, no edges");
    check_rules("pow.float.relaxed", "8192 ulp or derived; at most 8 ulp" RELAXED);
    check_rules("sin.float.relaxed", "2^-11 absolute on [-pi, pi]" RELAXED);
}

TEST(programs_get_the_newest_language_unless_the_user_names_one) {
    reset("-DX");
    check_options("pow.float.ftz", "-cl-std=CL3.0 -cl-denorms-are-zero -DX");
    reset("-cl-std=CL1.2");
    check_options("pow.float.strict", "-cl-std=CL1.2");
    check_lacking("ctz.int.strict", "OpenCL C 2.0");
    reset("");
    check_lacking("ctz.int.strict", NULL);
    device->language = 120;
    check_options("pow.float.strict", "");
    check_lacking("ctz.int.strict", "OpenCL C 2.0");
    check_lacking("popcount.int.strict", NULL);
}

TEST(contraction_is_not_judged_where_a_mad_with_no_bound_may_replace_it) {
    reset("-cl-mad-enable");
    check_lacking("contract_off_add.half.strict", "mad");
    check_lacking("contract_off_add.float.strict", NULL);
    device->embedded = true;
    check_lacking("contract_off_add.float.strict", "mad");
    reset("-cl-fast-relaxed-math");
    check_lacking("contract_on_add.double.strict", "mad");
    reset("-cl-no-signed-zeros");
    check_lacking("contract_off_add.float.strict", NULL);
}

TEST(a_name_that_two_rows_have_is_found_in_each_type) {
    reset("");
    static const char *const ids[] = {"max.float.strict.buffer.v1", "max.int.strict.scalar.v4",
                                      "divide.uint.strict.narrow.v2"};
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++) {
        Group group;
        Width width = V1;
        assert_true(case_named(ids[i], &group, &width));
        assert_string_equal(case_name(group, width).text, ids[i]);
    }
}

TEST(an_older_language_is_not_asked_for_the_features_of_a_newer_one) {
    static const char *const rows[][2] = {{"", NULL},
                                          {"-cl-std=CL3.0", NULL},
                                          {"-cl-std=CL2.0", "OpenCL C 3.0"},
                                          {"-cl-std=CL1.2", "OpenCL C 3.0"}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        reset(rows[i][0]);
        strcpy(
            device->extensions,
            "cl_khr_extended_bit_ops cl_khr_integer_dot_product __opencl_c_integer_dot_product_input_4x8bit");
        check_lacking("dot_uu.uint.strict", rows[i][1]);
        check_lacking("dot_4x8packed_ss_int.int.strict", rows[i][1]);
        check_lacking("bit_reverse.int.strict", NULL);
    }
}

TEST(what_a_device_lacks_is_skipped_with_the_reason) {
    reset("");
    device->reals[TYPE_HALF].present = device->reals[TYPE_DOUBLE].present = false;
    device->int64 = device->rounded_divide_sqrt = false;
    check_lacking("pow.half.strict", "cl_khr_fp16");
    check_lacking("pow.double.strict", "cl_khr_fp64");
    check_lacking("pow.float.strict", NULL);
    check_lacking("rotate.ulong.strict", "64-bit");
    check_lacking("upsample.int.strict", "64-bit");
    check_lacking("upsample.short.strict", NULL);
    check_lacking("sqrt.float.cr", "correctly rounded");
    strcpy(device->extensions, "cl_khr_extended_bit_ops_2 x_cl_khr_extended_bit_ops");
    check_lacking("bit_reverse.int.strict", "cl_khr_extended_bit_ops");
    strcpy(device->extensions, "cl_khr_icd cl_khr_extended_bit_ops");
    check_lacking("bit_reverse.int.strict", NULL);
    const Plan *plan = made_up_plan("*", LEVEL_QUICK);
    for (uint32_t i = 0; i < plan->groups->len; i++) {
        const PlannedGroup *planned = plan->groups->pdata[i];
        if (planned->group.type == TYPE_HALF || type_format(planned->group.type).bits == 64) {
            assert_int_equal(planned->ordinals, 0);
            assert_contains(planned->cases[__builtin_ctz(planned->widths)]->reason, "the device has no");
        }
    }
}

// The least that the embedded profile may have.
TEST(every_chunk_fits_a_small_device) {
    reset("");
    device->max_allocation = 1 << 20;
    device->local_memory = 1 << 10;
    Plan *plan = made_up_plan("*.*.strict", LEVEL_STANDARD);
    for (uint32_t i = 0; i < plan->groups->len; i++) {
        const PlannedGroup *planned = plan->groups->pdata[i];
        for (uint32_t k = 0; catalog_function(planned->group.function)->result && k < planned->segments->len;
             k++) {
            const Segment *segment = &g_array_index(planned->segments, Segment, k);
            const Layout layout = layout_of(
                &(Job){planned->group, *segment, segment->widths & planned->widths, .settings = settings});
            assert_in_range(layout.input_bytes, 1, device->max_allocation);
            assert_in_range(layout.output_bytes + layout.scratch_bytes, 0, device->max_allocation);
            assert_true(planned->group.form != FORM_LOCAL ||
                        layout.variant.local_size * sizeof(cl_double16) <= device->local_memory);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(budgets_follow_the_profile),
        cmocka_unit_test(a_device_may_lack_only_what_its_profile_leaves_optional),
        cmocka_unit_test(the_rules_follow_the_standard_options),
        cmocka_unit_test(the_users_budget_shows_where_it_is_tighter),
        cmocka_unit_test(programs_get_the_newest_language_unless_the_user_names_one),
        cmocka_unit_test(contraction_is_not_judged_where_a_mad_with_no_bound_may_replace_it),
        cmocka_unit_test(a_name_that_two_rows_have_is_found_in_each_type),
        cmocka_unit_test(an_older_language_is_not_asked_for_the_features_of_a_newer_one),
        cmocka_unit_test(what_a_device_lacks_is_skipped_with_the_reason),
        cmocka_unit_test(every_chunk_fits_a_small_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
