// Macros that define a function with a real result in a line, and the usual prescriptions.
#pragma once

#include "reference/math/transcendental.h"

// Defines the prescription `name`: PRESCRIBED where the condition holds for the argument x.
#define PRESCRIBED_WHERE(name, condition)                          \
    static inline Prescription name(Format format, Arguments in) { \
        const double x = real_argument(format, in, 0);             \
        return (condition) ? PRESCRIBED : BY_BUDGET;               \
    }

// C99 F.9, and OpenCL C, Additional Requirements Beyond C99 TC2. Multiples of pi are left to the budget.
PRESCRIBED_WHERE(at_zero, x == 0)
PRESCRIBED_WHERE(at_infinity, isinf(x))
PRESCRIBED_WHERE(at_zero_or_infinity, is_zero_or_infinite(x))
PRESCRIBED_WHERE(at_zero_unit_or_infinity, is_zero_or_infinite(x) || magnitude(x) == 1)
PRESCRIBED_WHERE(at_either_zero_or_infinity,
                 is_zero_or_infinite(x) || is_zero_or_infinite(real_argument(format, in, 1)))

// Defines name_at as function(format, x, constant).
#define WITH_CONSTANT(name, function, constant)     \
    LANE Truth name##_at(Format format, double x) { \
        return function(format, x, constant);       \
    }

// Defines name_screen from `Truth name_at(Format tested, double x)`, with the bounds that follow.
#define UNARY_SCREEN(name, ...)                                 \
    LANE Truth name##_lane(Format format, Arguments in) {       \
        return name##_at(format, real_argument(format, in, 0)); \
    }                                                           \
    REAL_SCREEN(name##_screen, name##_lane, __VA_ARGS__, false)

// Defines name_definition too. `reference` has the signature of an MPFR function.
#define UNARY_DEFINITION(name, reference, prescribed, ...)              \
    UNARY_REFERENCE(name##_reference, reference)                        \
    UNARY_SCREEN(name, __VA_ARGS__);                                    \
    const Definition name##_definition = {ROLE_SAME,                    \
                                          {ROLE_SAME},                  \
                                          .real = name##_reference,     \
                                          .screen = &name##_screen,     \
                                          .prescription = (prescribed), \
                                          .prescribes_only_powers_of_two = true}

// The same with two arguments, from name_reference and name_lane.
#define BINARY_DEFINITION(name, second_role, prescribed, ...)       \
    REAL_SCREEN(name##_screen, name##_lane, __VA_ARGS__, false);    \
    const Definition name##_definition = {ROLE_SAME,                \
                                          {ROLE_SAME, second_role}, \
                                          .real = name##_reference, \
                                          .screen = &name##_screen, \
                                          .prescription = (prescribed)}
