#include "common/catalog/lacking.h"

#include "common/catalog/build_options.h"
#include "common/catalog/engine.h"

const char *type_lacking(Type type, const Capabilities *capabilities) {
    if (is_real(type_format(type))) {
        return capabilities->reals[type].present ? NULL
               : type == TYPE_HALF               ? "the device has no half (cl_khr_fp16)"
                                                 : "the device has no double (cl_khr_fp64)";
    }
    return type_format(type).bits < 64 || capabilities->int64 ? NULL : "the device has no 64-bit integers";
}

char *group_lacking(Group group, const Settings *settings) {
    return function_lacking(catalog_function(group.function), group, settings);
}

char *function_lacking(const Function *function, Group group, const Settings *settings) {
    const Capabilities *capabilities = &settings->device.capabilities;
    const char *lacking = type_lacking(group.type, capabilities);
    // What a function stores needs no arithmetic.
    if (!lacking && function->result && function->access != STORES) {
        lacking = type_lacking(type_in_role(group.type, function->result->result), capabilities);
    }
    if (!lacking && function_engine(function)->lacking) {
        lacking = function_engine(function)->lacking(group, settings);
    }
    if (!lacking && group.mode == MODE_CR && !capabilities->rounded_divide_sqrt) {
        lacking = "the device has no correctly rounded divide and sqrt";
    }
    // OpenCL API, Optimization Options. Only float on the full profile has a bound for mad.
    if (!lacking && function->contraction && group_enables_mad(group, settings) &&
        (group.type != TYPE_FLOAT || capabilities->embedded)) {
        lacking = "the build options let mad replace a * b + c, and mad has no bound here";
    }
    // SPIR-V Environment, ULP Values for Math Instructions - Embedded Profile.
    if (!lacking && g_strcmp0(function->contraction, "ON") == 0 && settings->route == VIA_SPIRV &&
        capabilities->embedded) {
        lacking = "SPIR-V has mad for a * b + c, and the embedded profile gives mad no accuracy";
    }
    const uint32_t language = build_language(settings);
    if (lacking || settings->impl.given || (!function->extension && !function->language) ||
        (function->language && language >= function->language)) {
        return g_strdup(lacking);
    }
    if (!function->extension) {
        return g_strdup_printf("it needs OpenCL C %u.%u", function->language / 100,
                               function->language / 10 % 10);
    }
    if (!has_word(capabilities->extensions, function->extension)) {
        return g_strdup_printf("the device has no %s", function->extension);
    }
    // OpenCL C, Features: their macros start at 3.0.
    return (function->traits & NEEDS_FEATURE) && language < 300 ? g_strdup("it needs OpenCL C 3.0") : NULL;
}

bool has_generic_pointers(const Settings *settings) {
    const uint32_t language = build_language(settings);
    return language < 300
               ? language >= 200
               : has_word(settings->device.capabilities.extensions, "__opencl_c_generic_address_space");
}
