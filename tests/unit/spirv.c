// What differs through SPIR-V: the rules, and the modules that clang and llvm-spirv make. It needs no driver.
#include "common/catalog/build_options.h"
#include "common/catalog/group_rules.h"
#include "common/engines/elementwise/variant.h"
#include "common/opencl/source.h"
#include "common/opencl/translator.h"
#include "common/support/filter.h"
#include "tests/support/judging.h"
#include "tests/support/planning.h"
#include "tests/support/testing.h"

// The call is "ARGUMENTS = RESULTS", and its verdicts by each route are as verdict_name gives them.
typedef struct {
    const char *group, *call, *verdicts[ROUTE_COUNT];
} Call;

static void check_calls(Settings *settings, const Call *calls) {
    for (; calls->group; calls++) {
        for (Route route = 0; route < ROUTE_COUNT; route++) {
            settings->route = route;
            const Subject subject = variant_of(group_named(calls->group), PROGRAM_PLAIN, settings).subject;
            Arguments in = {{0}};
            uint64_t got[MAX_OUTPUTS] = {0};
            read_call(&subject, calls->call, &in, got);
            const Truths exact = subject_truths(&subject, BY_REFERENCE, in);
            const char *verdict = verdict_name(judge_every_way(&subject, in, &exact, got));
            if (!g_str_equal(verdict, calls->verdicts[route])) {
                fail_msg("%s %s via %s: %s", calls->group, calls->call, route_names[route], verdict);
            }
        }
    }
}
#define CHECK_CALLS(settings, ...) check_calls(settings, (const Call[]){__VA_ARGS__, {0}})

TEST(embedded_double_has_the_bounds_of_embedded_float) {
    Settings *settings = made_up_settings();
    CHECK_CALLS(
        settings,
        {"divide.double.strict", "3 2 = 0x1.8000000000001p0", {"correct-rounding", "correct-rounding"}});
    settings->device.capabilities.embedded = true;
    CHECK_CALLS(settings, {"divide.double.strict", "3 2 = 0x1.8000000000003p0", {"correct-rounding", "pass"}},
                {"divide.double.strict", "3 2 = 0x1.8000000000004p0", {"correct-rounding", "ulp-budget"}},
                {"sqrt.double.strict", "9 = 0x1.8000000000004p1", {"correct-rounding", "pass"}},
                {"sqrt.double.strict", "9 = 0x1.8000000000005p1", {"correct-rounding", "ulp-budget"}},
                {"log2.double.strict", "8 = 0x1.8000000000004p1", {"ulp-budget", "pass"}},
                {"mad.double.strict", "1 2 1 = 0x1.8000000000004p1", {"pass", "pass"}});
    settings->route = VIA_SPIRV;
    assert_int_equal(group_rules(group_named("length.double.strict"), settings).bound.force, UNBOUNDED);
}

// The products are 1 + 2^-26 + 2^-54, and in half 1 + 2^-5 + 2^-12.
TEST(mad_is_fused_or_rounded_twice_in_every_type) {
#define WIDE "0x1.0000002p0 0x1.0000002p0 -1 = "
    CHECK_CALLS(made_up_settings(), {"mad.double.strict", WIDE "0x1.0000001p-26", {"pass", "pass"}},
                {"mad.double.strict", WIDE "0x1p-26", {"pass", "pass"}},
                {"mad.double.strict", WIDE "0x1.0000002p-26", {"pass", "correct-rounding"}},
                {"mad.half.strict", "0x1.04p0 0x1.04p0 -1 = 0x1.02p-5", {"pass", "pass"}},
                {"mad.half.strict", "0x1.04p0 0x1.04p0 -1 = 0x1p-5", {"pass", "pass"}},
                {"mad.half.strict", "0x1.04p0 0x1.04p0 -1 = 0x1.04p-5", {"pass", "correct-rounding"}});
}

TEST(a_conversion_rounds_to_nearest_on_a_device_whose_default_is_toward_zero) {
    Settings *settings = made_up_settings();
    settings->device.capabilities.reals[TYPE_HALF].rounds_to_nearest = false;
    CHECK_CALLS(settings, {"convert_half.int.strict", "2051 = 2052", {"correct-rounding", "pass"}},
                {"cast_half.float.strict", "2051 = 2050", {"pass", "correct-rounding"}},
                {"convert_half_rtz.int.strict", "2051 = 2050", {"pass", "pass"}},
                {"add.half.strict", "2050 1 = 2050", {"pass", "pass"}});
}

TEST(relaxed_bounds_do_not_depend_on_the_version_of_opencl_c) {
    Settings *settings = made_up_settings();
    settings->device.capabilities.language = 120;
    CHECK_CALLS(settings, {"exp2.float.relaxed", "1 = 3", {"pass", "ulp-budget"}});
}

static Settings *translating_settings(uint32_t spirv_version) {
    Settings *settings = made_up_settings();
    Capabilities *device = &settings->device.capabilities;
    settings->route = VIA_SPIRV;
    settings->translator = (Translator){0};
    g_strlcpy(settings->translator.suffix, translator_suffix(), sizeof settings->translator.suffix);
    device->version = 300;
    device->spirv_version = spirv_version;
    g_strlcpy(
        device->extensions,
        "cl_khr_fp16 cl_khr_fp64 __opencl_c_fp64 __opencl_c_int64 cl_khr_subgroups __opencl_c_subgroups "
        "cl_khr_subgroup_ballot",
        sizeof device->extensions);
    return settings;
}

// The module as spirv-dis prints it, or why there is none. Free it.
static char *translated(const Settings *settings, const char *source) {
    char *problem = NULL;
    g_autoptr(GBytes) module = translate(settings, source, "-cl-std=CL3.0", NULL, &problem);
    if (!module) {
        return problem;
    }
    g_autoptr(GBytes) text =
        run_filter((const char *const[]){"spirv-dis", "-", NULL}, module, (FilterOptions){0}, &problem);
    assert_null(problem);
    return g_strndup(g_bytes_get_data(text, NULL), g_bytes_get_size(text));
}

static char *translated_case(const Settings *settings, const char *group, uint32_t program) {
    const Job job = {group_named(group), {.program = program}, ONLY(V1), .settings = settings};
    g_autofree char *source = job_source(&job);
    return translated(settings, source);
}

static size_t occurrences(const char *text, const char *part) {
    g_auto(GStrv) pieces = g_strsplit(text, part, -1);
    return g_strv_length(pieces) - 1;
}

TEST(every_call_on_literals_reaches_the_driver) {
    const Settings *settings = translating_settings(140);
    g_autofree char *cast = translated_case(settings, "cast_float.int.strict.literal", PROGRAM_FIRST_PAGE);
    assert_int_equal(occurrences(cast, "OpConvertSToF"), BLOCK_ROWS);
    g_autofree char *quotient =
        translated_case(settings, "reciprocal.float.strict.literal", PROGRAM_FIRST_PAGE);
    assert_int_equal(occurrences(quotient, "OpFDiv"), BLOCK_ROWS);
    g_autofree char *logic = translated_case(settings, "logical_and.int.strict.literal", PROGRAM_FIRST_PAGE);
    assert_int_equal(occurrences(logic, "OpINotEqual"), 2 * BLOCK_ROWS);
}

TEST(the_macros_of_ilogb_are_the_drivers) {
    g_autofree char *text =
        translated_case(translating_settings(140), "ilogb.float.strict.nested", PROGRAM_FIRST_COMPOSITION);
    assert_int_equal(occurrences(text, " ilogb "), 4);
}

TEST(arithmetic_on_half_declares_its_capability) {
    Settings *settings = translating_settings(120);
    g_autofree char *sum = translated_case(settings, "add.half.strict.buffer", PROGRAM_PLAIN);
    assert_int_equal(occurrences(sum, "OpCapability Float16\n"), 1);
    settings->device.capabilities.reals[TYPE_HALF].present = false;
    g_autofree char *load = translated_case(settings, "vload_half.float.strict.buffer", PROGRAM_PLAIN);
    assert_contains(load, "OpCapability Float16Buffer");
    assert_int_equal(occurrences(load, "OpCapability Float16\n"), 0);
}

TEST(a_broadcast_has_a_run_time_id_only_in_version_1_5) {
    const char *const group = "sub_group_non_uniform_broadcast.int.strict.buffer";
    g_autofree char *newer = translated_case(translating_settings(160), group, 0);
    assert_contains(newer, "; Version: 1.5");
    assert_int_equal(occurrences(newer, "OpGroupNonUniformBroadcast "), 1);
    g_autofree char *older = translated_case(translating_settings(140), group, 0);
    assert_int_equal(occurrences(older, "OpGroupNonUniformBroadcast "), 8);
    g_autofree char *refused =
        translated(translating_settings(140),
                   "kernel void k(global uint *p) { *p = sub_group_non_uniform_broadcast(1U, *p); }");
    assert_contains(refused, "needs SPIR-V 1.5");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(embedded_double_has_the_bounds_of_embedded_float),
        cmocka_unit_test(mad_is_fused_or_rounded_twice_in_every_type),
        cmocka_unit_test(a_conversion_rounds_to_nearest_on_a_device_whose_default_is_toward_zero),
        cmocka_unit_test(relaxed_bounds_do_not_depend_on_the_version_of_opencl_c),
        cmocka_unit_test(every_call_on_literals_reaches_the_driver),
        cmocka_unit_test(the_macros_of_ilogb_are_the_drivers),
        cmocka_unit_test(arithmetic_on_half_declares_its_capability),
        cmocka_unit_test(a_broadcast_has_a_run_time_id_only_in_version_1_5)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
