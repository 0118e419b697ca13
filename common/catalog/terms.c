#include "common/catalog/terms.h"

#include "common/run/engine.h"
#include "reference/judge.h"

// The loosest bound that the spec gives. Without one, it tells an error from a flushed result.
enum { NOMINAL_ULPS = 8192 };

// The last blank-separated word of the text that starts with the prefix, or NULL.
static const char *last_word_from(const char *text, const char *prefix, bool whole) {
    const char *last = NULL;
    for (const char *at = strstr(text, prefix); at; at = strstr(at + 1, prefix)) {
        const char after = at[strlen(prefix)];
        if ((at == text || g_ascii_isspace(at[-1])) && (!whole || after == '\0' || g_ascii_isspace(after))) {
            last = at;
        }
    }
    return last;
}

static bool has_word(const char *text, const char *word) {
    return last_word_from(text, word, true) != NULL;
}

static const char *users_language(const Settings *settings) {
    const char *option = last_word_from(settings->build_options, "-cl-std=CL", false);
    return option ? option + strlen("-cl-std=CL") : NULL;
}

uint32_t build_language(const Settings *settings) {
    const char *named = users_language(settings);
    return named && g_ascii_isdigit(*named) ? (uint32_t)lround(g_ascii_strtod(named, NULL) * 100)
                                            : settings->device.capabilities.language;
}

char *group_build_options(Group group, const Settings *settings) {
    const uint32_t language = build_language(settings);
    g_autofree char *standard = users_language(settings) || language < 200
                                    ? g_strdup("")
                                    : g_strdup_printf("-cl-std=CL%u.%u", language / 100, language / 10 % 10);
    return g_strstrip(g_strjoin(" ", standard, mode_options(group.mode), settings->build_options, NULL));
}

bool group_has_option(Group group, const Settings *settings, const char *option) {
    return has_word(mode_options(group.mode), option) || has_word(settings->build_options, option);
}

bool group_is_unsafe_math(Group group, const Settings *settings) {
    return group_has_option(group, settings, "-cl-fast-relaxed-math") ||
           group_has_option(group, settings, "-cl-unsafe-math-optimizations");
}

const char *type_lacking(Type type, const Capabilities *capabilities) {
    if (is_real(type_format(type))) {
        return capabilities->reals[type].present ? NULL
               : type == TYPE_HALF               ? "the device has no half (cl_khr_fp16)"
                                                 : "the device has no double (cl_khr_fp64)";
    }
    return type_format(type).bits < 64 || capabilities->int64 ? NULL : "the device has no 64-bit integers";
}

char *group_lacking(Group group, const Settings *settings) {
    const Function *function = catalog_function(group.function);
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

static Bound strict_bound(const Function *function, Type type, bool embedded) {
    if (type == TYPE_FLOAT && !embedded && function->absolute_budget > 0) {
        return (Bound){0, function->absolute_budget, BINDING};
    }
    const Budget *budget = &function->budget;
    const double ulps = type == TYPE_DOUBLE  ? budget->f64
                        : type == TYPE_FLOAT ? (embedded ? budget->embedded.f32 : budget->f32)
                                             : (embedded ? budget->embedded.f16 : budget->f16);
    return isinf(ulps) ? (Bound){NOMINAL_ULPS, 0, UNBOUNDED} : (Bound){ulps, 0, BINDING};
}

// A device that disowns what its profile requires is held to it all the same (OpenCL API, device queries).
static RealSupport owed_support(Type type, const Capabilities *capabilities) {
    RealSupport support = capabilities->reals[type];
    const bool has_choice = type == TYPE_HALF || (type == TYPE_FLOAT && capabilities->embedded);
    support.subnormals |= type == TYPE_DOUBLE;
    support.inf_nan |= !has_choice;
    support.rounds_to_nearest |= !has_choice;
    return support;
}

// OpenCL API, Math Intrinsics Options, Optimization Options and OpenCL Embedded Profile.
static Rules rules_of_type(Group group, const Settings *settings) {
    Rules rules = {.ceiling = settings->max_ulp, .edge_cases_bind = true};
    if (!is_real(type_format(group.type))) {
        return rules;
    }
    const Function *function = catalog_function(group.function);
    const uint32_t traits = function->traits;
    const RealSupport support = owed_support(group.type, &settings->device.capabilities);
    const bool unsafe = group_is_unsafe_math(group, settings);
    const bool single = group.type == TYPE_FLOAT;
    rules.embedded = settings->device.capabilities.embedded;
    rules.bound = strict_bound(function, group.type, rules.embedded);
    const bool finite = group_has_option(group, settings, "-cl-finite-math-only");
    // Unsafe math has bounds for float, from OpenCL C 2.0. Finite math alone waives those of float and
    // double. Neither touches a relation, which has no accuracy.
    const bool is_relation = function->result && function->result->result == ROLE_BOOLEAN;
    rules.accuracy_waived = !is_relation && (unsafe ? !(single && build_language(settings) >= 200)
                                                    : finite && group.type != TYPE_HALF);
    if (rules.accuracy_waived) {
        rules.bound = (Bound){NOMINAL_ULPS, 0, UNBOUNDED};
    } else if (unsafe) {
        rules.bound_at = function->relaxed.at;
        rules.formula = function->relaxed.formula;
        rules.formula_is_borrowed = function->relaxed.borrowed;
    } else if (single && (traits & HAS_ROUNDED_MODE) &&
               group_has_option(group, settings, mode_options(MODE_CR))) {
        rules.bound = (Bound){0, 0, BINDING};
    }
    // The option speaks of single and double precision alone.
    const bool told_to_flush =
        group.type != TYPE_HALF && group_has_option(group, settings, mode_options(MODE_FTZ));
    rules.may_flush = (traits & ALWAYS_MAY_FLUSH) || unsafe || told_to_flush || !support.subnormals;
    rules.edge_cases_bind =
        !unsafe && !finite && !((traits & NO_EDGE_CASES) && rules.bound.force == UNBOUNDED);
    rules.finite_only = unsafe || finite || (!support.inf_nan && (traits & NEEDS_INF_NAN));
    rules.zeros_unsigned = unsafe || group_has_option(group, settings, "-cl-no-signed-zeros");
    rules.may_give_plus_zero = single && rules.embedded && (traits & EMBEDDED_PLUS_ZERO);
    rules.rounding =
        !support.rounds_to_nearest && (traits & FOLLOWS_ROUNDING_MODE) ? TOWARD_ZERO : TO_NEAREST_EVEN;
    return rules;
}

Rules group_rules(Group group, const Settings *settings) {
    const Function *function = catalog_function(group.function);
    if (!function->result || !function->result->join_rules) {
        return rules_of_type(group, settings);
    }
    const Subject subject = subject_of(function->result, function->stored, group.type);
    const Group of_argument = {group.function, subject.argument_types[0], group.mode, group.form};
    const Group of_result = {group.function, subject.output_types[0], group.mode, group.form};
    return function->result->join_rules(&subject, rules_of_type(of_argument, settings),
                                        rules_of_type(of_result, settings));
}

Format group_result_format(Group group) {
    const Function *function = catalog_function(group.function);
    return function->result ? subject_of(function->result, NULL, group.type).output_formats[0] : (Format){0};
}

bool has_generic_pointers(const Settings *settings) {
    const uint32_t language = build_language(settings);
    return language < 300
               ? language >= 200
               : has_word(settings->device.capabilities.extensions, "__opencl_c_generic_address_space");
}

char *bound_text(Bound bound) {
    if (bound.force == UNBOUNDED) {
        return g_strdup("none");
    }
    return bound.absolute > 0 ? g_strdup_printf("%g absolute", bound.absolute)
           : bound.ulps > 0
               ? g_strdup_printf("%g ulp%s", bound.ulps, bound.force == BINDING ? "" : " or derived")
               : g_strdup("correctly rounded");
}

char *group_budget_text(Group group, const Settings *settings) {
    const Function *function = catalog_function(group.function);
    const Rules rules = group_rules(group, settings);
    if (!is_real(group_result_format(group))) {
        return g_strdup(rules.accuracy_waived && isinf(rules.ceiling) ? "none" : "exact");
    }
    if (!rules.bound_at) {
        return bound_text(bound_under_ceiling(rules.bound, rules.ceiling));
    }
    return isfinite(rules.ceiling) && strstr(function->relaxed.text, " ulp")
               ? g_strdup_printf("%s; at most %g ulp", function->relaxed.text, rules.ceiling)
               : g_strdup(function->relaxed.text);
}

void explain_failure(const Subject *subject, Arguments in, GString *note) {
    const Definition *by_spec = subject->outputs[0]->by_spec_alone;
    const char *separator = note->len ? "; " : "";
    if (by_spec && !by_spec->defined(subject->format, in)) {
        g_string_append_printf(note, "%sonly the Khronos CTS demands that this signed overflow wraps",
                               separator);
    } else if (judge_bound(subject, in).force == DERIVED) {
        const Interval permitted = subject->rules.formula(in, subject->rules.embedded);
        if (is_bounded(permitted)) {
            g_string_append_printf(note, "%sthe permitted formula gives %.9g to %.9g", separator,
                                   permitted.least, permitted.most);
        }
    }
}
