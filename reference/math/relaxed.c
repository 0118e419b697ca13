#include "reference/math/relaxed.h"

#include "reference/math/define.h"

// Defines the BoundAt `name` as an expression in the names of NAME_ARGUMENTS, and a vector loop of it.
#define RELAXED(name, ...)                                                                       \
    LANE Bound name##_lane(Format format, Arguments in, __attribute__((unused)) bool embedded) { \
        NAME_ARGUMENTS(format, in);                                                              \
        return __VA_ARGS__;                                                                      \
    }                                                                                            \
    Bound name(Format format, Arguments in, bool embedded) {                                     \
        return name##_lane(format, in, embedded);                                                \
    }                                                                                            \
    VECTORISED static void name##_block(const ArgumentBlock *restrict in, bool embedded,         \
                                        BoundBlock *restrict out) {                              \
        for (size_t i = 0; i < BLOCK_LANES; i++) {                                               \
            store_bound(out, i, name##_lane(FLOAT_FORMAT, arguments_at(in, i), embedded));       \
        }                                                                                        \
    }

LANE Bound ulps_if(bool in_domain, double ulps) {
    return (Bound){ulps, 0, in_domain ? BINDING : UNDEFINED};
}

LANE Bound absolute_if(bool in_domain, double absolute) {
    return (Bound){0, absolute, in_domain ? BINDING : UNDEFINED};
}

LANE Bound derived_if(bool in_domain) {
    return (Bound){8192, 0, in_domain ? DERIVED : UNDEFINED};
}

// The domains of division are read as ranges of magnitude.
LANE bool within_binades(double value, int64_t reach) {
    return magnitude(value) >= power_of_two(-reach) && magnitude(value) <= power_of_two(reach);
}

RELAXED(divide_relaxed, ulps_if(within_binades(x, 62) && within_binades(y, 62), embedded ? 3 : 2.5))
RELAXED(reciprocal_relaxed, ulps_if(within_binades(x, 126), embedded ? 3 : 2.5))
// For exp and exp2.
RELAXED(exp_relaxed, ulps_if(true, (embedded ? 4 : 3) + floor(magnitude(2 * x))))
// For log, log2 and log10.
RELAXED(log_relaxed, x >= 0.5 && x <= 2 ? absolute_if(true, 0x1p-21) : ulps_if(true, embedded ? 4 : 3))
RELAXED(sin_cos_relaxed, absolute_if(magnitude(x) <= M_PI, 0x1p-11))
RELAXED(sinpi_cospi_relaxed, absolute_if(magnitude(x) <= 1, 0x1p-11))
// For asin, acos and atan.
RELAXED(arc_relaxed, ulps_if(true, 4096))

// The table omits smoothstep, but the formula that defines it divides by y - x.
RELAXED(smoothstep_relaxed, embedded ? (Bound){8192, 0, UNBOUNDED}
                                     : (Bound){0, 1e-5, within_binades(y - x, 62) ? BINDING : DERIVED})

RELAXED(derived_everywhere, derived_if(true))
RELAXED(sinh_cosh_relaxed, derived_if(magnitude(x) <= 88))
RELAXED(tanpi_relaxed, derived_if(magnitude(x) <= 1))

// A power of 0 has a finite value only for a positive exponent.
RELAXED(pow_relaxed, derived_if(x > 0 || (x == 0 ? y > 0 : nearest_whole(y) == y && magnitude(y) <= 0x1p24)))
RELAXED(pown_relaxed, derived_if(x != 0 || n > 0))
RELAXED(powr_relaxed, derived_if(x > 0 || (x == 0 && y > 0)))
RELAXED(rootn_relaxed, derived_if(x > 0 ? n != 0 : x < 0 ? n % 2 != 0 : n > 0))

// A bound that is missing from the list is found lane by lane.
#define WITH_BLOCK(name) \
    { name, name##_block }

bool relaxed_bounds(BoundAt *bound_at, const ArgumentBlock *in, bool embedded, BoundBlock *out) {
    static const struct {
        BoundAt *one;
        void (*block)(const ArgumentBlock *in, bool embedded, BoundBlock *out);
    } loops[] = {
        WITH_BLOCK(divide_relaxed),    WITH_BLOCK(reciprocal_relaxed), WITH_BLOCK(exp_relaxed),
        WITH_BLOCK(log_relaxed),       WITH_BLOCK(sin_cos_relaxed),    WITH_BLOCK(sinpi_cospi_relaxed),
        WITH_BLOCK(arc_relaxed),       WITH_BLOCK(smoothstep_relaxed), WITH_BLOCK(derived_everywhere),
        WITH_BLOCK(sinh_cosh_relaxed), WITH_BLOCK(tanpi_relaxed),      WITH_BLOCK(pow_relaxed),
        WITH_BLOCK(pown_relaxed),      WITH_BLOCK(powr_relaxed),       WITH_BLOCK(rootn_relaxed)};
    for (size_t i = 0; i < sizeof loops / sizeof *loops; i++) {
        if (loops[i].one == bound_at) {
            loops[i].block(in, embedded, out);
            return true;
        }
    }
    return false;
}
