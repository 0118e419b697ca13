// Macros that define a function of reals in a line or two, and the usual prescriptions. Each takes whole
// names, so that a search finds them; a name that a macro makes up is used nowhere else.
#pragma once

#include "reference/math/transcendental.h"

// For the expressions that the macros take: the arguments as reals x, y and z, the second as an int n.
#define NAME_ARGUMENTS(format, in)                                                                           \
    __attribute__((unused)) const double x = real_argument(format, in, 0), y = real_argument(format, in, 1), \
                                         z = real_argument(format, in, 2);                                   \
    __attribute__((unused)) const int64_t n = int_argument(in, 1)

// Defines `type name(Format format, Arguments in)` as an expression.
#define OF_ARGUMENTS(type, name, ...)        \
    type name(Format format, Arguments in) { \
        NAME_ARGUMENTS(format, in);          \
        return __VA_ARGS__;                  \
    }

#define PRESCRIPTION(name, ...) OF_ARGUMENTS(static inline Prescription, name, __VA_ARGS__)
#define PRESCRIBED_WHERE(name, condition) PRESCRIPTION(name, (condition) ? PRESCRIBED : BY_BUDGET)

// C99 F.9, and OpenCL C, Additional Requirements Beyond C99 TC2. Multiples of pi are left to the budget.
PRESCRIBED_WHERE(at_zero, x == 0)
PRESCRIBED_WHERE(at_infinity, isinf(x))
PRESCRIBED_WHERE(at_zero_or_infinity, is_zero_or_infinite(x))
PRESCRIBED_WHERE(at_zero_unit_or_infinity, is_zero_or_infinite(x) || magnitude(x) == 1)
PRESCRIBED_WHERE(at_either_zero_or_infinity, is_zero_or_infinite(x) || is_zero_or_infinite(y))

// The last three fields of a Screen. A screen that is ROUNDED_ONCE is within an ulp of a double for half and
// float, and for double within 4 u^2 (reference/portable/pair.h), the roundings of its low part.
#define WITHIN(narrow_error, wide_error) narrow_error, wide_error, false
#define EXACT 0, 0, true
#define ROUNDED_ONCE 0x1p-52, 0x1p-100, true

// The roles of a Definition's arguments.
// clang-format off
#define ONE_REAL {ROLE_SAME}
#define TWO_REALS {ROLE_SAME, ROLE_SAME}
#define THREE_REALS {ROLE_SAME, ROLE_SAME, ROLE_SAME}
#define REAL_AND_INT {ROLE_SAME, ROLE_INT}
// clang-format on

// Defines the Screen `name` from an expression for its Truth, and its bounds.
#define SCREEN(name, truth, ...)                 \
    OF_ARGUMENTS(LANE Truth, name##_lane, truth) \
    REAL_SCREEN(name, name##_lane, __VA_ARGS__)

// Defines the Definition `name`, with a real result, from a Screen. The roles and any other fields come last.
#define WITH_SCREEN(name, reference, its_screen, ...) \
    const Definition name = {ROLE_SAME, __VA_ARGS__, .real = (reference), .screen = &(its_screen)}

// The same with a screen of its own.
#define DEFINITION(name, reference, truth, bounds, ...) \
    SCREEN(name##_screen, truth, bounds);               \
    WITH_SCREEN(name, reference, name##_screen, __VA_ARGS__)

// The same from an MPFR function of one argument. All that is prescribed must be zeros and powers of two.
#define UNARY(name, mpfr_function, truth, bounds, prescribed) \
    UNARY_REFERENCE(name##_reference, mpfr_function)          \
    SCREEN(name##_screen, truth, bounds);                     \
    WITH_SCREEN(name, name##_reference, name##_screen, ONE_REAL, POWERS_OF_TWO(prescribed))
#define POWERS_OF_TWO(prescribed) .prescription = (prescribed), .prescribes_only_powers_of_two = true

// For an exact integer result. The roles of the result and the arguments, and any other fields, come last.
#define WHOLE_DEFINITION(name, reference, value, ...)                 \
    OF_ARGUMENTS(LANE uint64_t, name##_lane, (uint64_t)(value))       \
    INTEGER_SCREEN(name##_screen, name##_lane, WITH_CONSTANT_FORMAT); \
    const Definition name = {__VA_ARGS__, .real = (reference), .screen = &name##_screen}
