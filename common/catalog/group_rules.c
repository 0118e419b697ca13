#include "common/catalog/group_rules.h"

#include "common/catalog/build_options.h"
#include "reference/requirements.h"

Rules group_rules(Group group, const Settings *settings) {
    return function_rules(catalog_function(group.function), group, settings);
}

Rules function_rules(const Function *function, Group group, const Settings *settings) {
    const Accuracy accuracy = {function->result, function->budget, function->absolute_budget,
                               function->relaxed, function->traits};
    const Conditions conditions = {
        .reals = settings->device.capabilities.reals,
        .embedded = settings->device.capabilities.embedded,
        .is_spirv = settings->route == VIA_SPIRV,
        .language = build_language(settings),
        .version = settings->device.capabilities.version,
        .unsafe_math = group_is_unsafe_math(group, settings),
        .finite_math_only = group_has_option(group, settings, "-cl-finite-math-only"),
        .no_signed_zeros = group_has_option(group, settings, "-cl-no-signed-zeros"),
        .denorms_are_zero = group_has_option(group, settings, mode_options(MODE_FTZ)),
        .rounded_divide_sqrt = group_has_option(group, settings, mode_options(MODE_CR)),
        .ceiling = settings->max_ulp,
        .ceiling_loosens = settings->has_own_budget};
    return required_rules(&accuracy, group.type, &conditions);
}

Format group_result_format(Group group) {
    const Function *function = catalog_function(group.function);
    return function->result ? subject_of(function->result, NULL, group.type).output_formats[0] : (Format){0};
}

Subjects group_subjects(Group group) {
    const Function *function = catalog_function(group.function);
    Subjects subjects = {function->name, .scalar_positions = function->always_scalar};
    if (function->result) {
        subjects.all[subjects.count++] = subject_of(function->result, function->stored, group.type);
    }
    for (const Composition *next = function->compositions; next && next->expression; next++) {
        g_assert(subjects.count <= MOST_COMPOSITIONS);
        subjects.all[subjects.count++] = subject_of(next->definition, NULL, group.type);
    }
    return subjects;
}
