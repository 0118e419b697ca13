#include "reference/math/transcendental.h"

// Defines the BoundAt `name` as a Bound with these members, which may use the first argument x.
#define RELAXED(name, ...)                                   \
    Bound name(Format format, Arguments in, bool embedded) { \
        const double x = real_argument(format, in, 0);       \
        (void)x;                                             \
        (void)embedded;                                      \
        return (Bound){__VA_ARGS__};                         \
    }

// A formula that cancels, as log(x + 1) and exp(x) - 1 do near 0, or that overflows on the way, can give
// anything.
RELAXED(any_formula_relaxed, 8192, 0, DERIVED)
RELAXED(signed_formula_relaxed, 8192, 0, DERIVED_SIGNED)

RELAXED(exp_relaxed, (embedded ? 4 : 3) + floor(magnitude(2 * x)), 0, BINDING)
RELAXED(exp10_relaxed, 8192, 0, magnitude(x) <= 64 ? DERIVED_SIGNED : DERIVED)
RELAXED(sinh_cosh_relaxed, 8192, 0, magnitude(x) <= 88 ? DERIVED_SIGNED : UNDEFINED)
RELAXED(tanpi_relaxed, 8192, 0, magnitude(x) <= 1 ? DERIVED : UNDEFINED)
RELAXED(arc_relaxed, 4096, 0, BINDING)

// Relaxed division has a bound only for operands from 2^-62 to 2^62, which e^x leaves just under 43.
RELAXED(tanh_relaxed, 8192, 0, magnitude(x) <= 42 ? DERIVED_SIGNED : DERIVED)

static bool divides_well(double operand) {
    return magnitude(operand) >= 0x1p-62 && magnitude(operand) <= 0x1p62;
}

RELAXED(atan2_relaxed, 8192, 0,
        divides_well(x) && divides_well(real_argument(format, in, 1)) ? DERIVED_SIGNED : DERIVED)

// These results are at most 1, so an ulp is at most 2^-24, and the ulps given never exceed the absolute
// bound.
RELAXED(sin_cos_relaxed, 0x1p13, 0x1p-11, magnitude(x) <= M_PI ? BINDING : UNDEFINED)
RELAXED(sinpi_cospi_relaxed, 0x1p13, 0x1p-11, magnitude(x) <= 1 ? BINDING : UNDEFINED)

Bound log_relaxed(Format format, Arguments in, bool embedded) {
    const double x = real_argument(format, in, 0);
    return x >= 0.5 && x <= 2 ? (Bound){0x1p3, 0x1p-21, BINDING} : (Bound){embedded ? 4 : 3, 0, BINDING};
}

static bool has_root(double x, int64_t n) {
    return x > 0 ? n != 0 : x < 0 ? n % 2 != 0 : n > 0;
}

RELAXED(rootn_relaxed, 8192, 0, has_root(x, int_argument(in, 1)) ? DERIVED_SIGNED : UNDEFINED)
