#include "reference/requirements.h"

// The loosest bound that the spec gives. Without one, it tells an error from a flushed result.
enum { NOMINAL_ULPS = 8192 };

// OpenCL C, Relative Error as ULPs; SPIR-V Environment, ULP Values for Math Instructions.
static double strict_ulps(const Accuracy *function, Type type, const Conditions *conditions) {
    const Budget *budget = &function->budget;
    if (conditions->embedded) {
        if (type == TYPE_DOUBLE && !conditions->is_spirv) {
            return budget->f64;
        }
        return type == TYPE_HALF ? budget->embedded.f16 : budget->embedded.f32;
    }
    if (type == TYPE_FLOAT || (conditions->is_spirv && (function->traits & SPIRV_BOUNDS_ALL_TYPES))) {
        return budget->f32;
    }
    return type == TYPE_HALF ? budget->f16 : budget->f64;
}

static Bound strict_bound(const Accuracy *function, Type type, const Conditions *conditions) {
    if (type == TYPE_FLOAT && !conditions->embedded && function->absolute_budget > 0) {
        return (Bound){0, function->absolute_budget, BINDING};
    }
    const double ulps = strict_ulps(function, type, conditions);
    return isinf(ulps) ? (Bound){NOMINAL_ULPS, 0, UNBOUNDED} : (Bound){ulps, 0, BINDING};
}

// SPIR-V Environment, Rounding Modes for Conversions.
static bool follows_rounding_mode(uint32_t traits, const Conditions *conditions) {
    return (traits & FOLLOWS_ROUNDING_MODE) && !(conditions->is_spirv && (traits & SPIRV_ROUNDS_TO_NEAREST));
}

// A device that disowns what its profile requires is held to it all the same (OpenCL API, device queries).
static RealSupport owed_support(Type type, const Conditions *conditions) {
    RealSupport support = conditions->reals[type];
    const bool has_choice = type == TYPE_HALF || (type == TYPE_FLOAT && conditions->embedded);
    support.subnormals |= type == TYPE_DOUBLE;
    support.inf_nan |= !has_choice;
    support.rounds_to_nearest |= !has_choice;
    return support;
}

// OpenCL API, Math Intrinsics Options, Optimization Options and OpenCL Embedded Profile.
static Rules rules_of_type(const Accuracy *function, Type type, const Conditions *conditions) {
    Rules rules = {.ceiling = conditions->ceiling, .edge_cases_bind = true};
    if (!is_real(type_format(type))) {
        return rules;
    }
    const uint32_t traits = function->traits;
    const RealSupport support = owed_support(type, conditions);
    const bool unsafe = conditions->unsafe_math;
    const bool single = type == TYPE_FLOAT;
    rules.embedded = conditions->embedded;
    rules.bound = strict_bound(function, type, conditions);
    const bool finite = conditions->finite_math_only;
    // Unsafe math has bounds for float, from OpenCL C 2.0 or through SPIR-V, and a function that is not in
    // their table keeps its own. Finite math alone waives those of float and double. Neither touches a
    // relation, which has no accuracy.
    const bool is_relation = function->result && function->result->result == ROLE_BOOLEAN;
    const bool has_relaxed_bound = single && (conditions->language >= 200 || conditions->is_spirv);
    rules.accuracy_waived = !is_relation && (unsafe ? !has_relaxed_bound : finite && type != TYPE_HALF);
    if (rules.accuracy_waived) {
        rules.bound = (Bound){NOMINAL_ULPS, 0, UNBOUNDED};
    } else if (unsafe) {
        rules.bound_at = function->relaxed.at;
        rules.formula = function->relaxed.formula;
        rules.formula_is_borrowed = function->relaxed.borrowed;
    } else if (single && (traits & HAS_ROUNDED_MODE) && conditions->rounded_divide_sqrt) {
        rules.bound = (Bound){0, 0, BINDING};
    }
    // The option speaks of single and double precision alone.
    const bool told_to_flush = type != TYPE_HALF && conditions->denorms_are_zero;
    rules.may_flush = (traits & ALWAYS_MAY_FLUSH) || unsafe || told_to_flush || !support.subnormals;
    rules.edge_cases_bind =
        !unsafe && !finite && !((traits & NO_EDGE_CASES) && rules.bound.force == UNBOUNDED);
    rules.finite_only = unsafe || finite || (!support.inf_nan && (traits & NEEDS_INF_NAN));
    rules.zeros_unsigned = unsafe || conditions->no_signed_zeros;
    rules.may_give_plus_zero = single && rules.embedded && (traits & EMBEDDED_PLUS_ZERO);
    // Out-of-Range Behavior and Saturated Conversions said "should" until OpenCL 3.1. SPIR-V's
    // SaturatedConversion has always required 0.
    rules.nan_saturates_freely = (traits & SATURATES) && conditions->version < 310 && !conditions->is_spirv;
    rules.rounding = !support.rounds_to_nearest && follows_rounding_mode(traits, conditions)
                         ? TOWARD_ZERO
                         : TO_NEAREST_EVEN;
    return rules;
}

Rules required_rules(const Accuracy *function, Type type, const Conditions *conditions) {
    if (!function->result) {
        return rules_of_type(function, type, conditions);
    }
    const Subject subject = subject_of(function->result, NULL, type);
    Rules rules = function->result->join_rules
                      ? function->result->join_rules(
                            &subject, rules_of_type(function, subject.argument_types[0], conditions),
                            rules_of_type(function, subject.output_types[0], conditions))
                      : rules_of_type(function, type, conditions);
    // Edge cases stay prescribed, and integer results exact.
    if (conditions->ceiling_loosens && is_real(subject.output_formats[0])) {
        rules.bound = (Bound){conditions->ceiling, 0, BINDING};
        rules.ceiling_loosens = rules.bound_at || takes_whole_vectors(function->result);
    }
    return rules;
}
