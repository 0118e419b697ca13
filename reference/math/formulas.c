// The derivations that the relaxed table permits, each part with its own relaxed bound.
#include <float.h>

#include "reference/interval.h"
#include "reference/math/define.h"
#include "reference/math/exact.h"
#include "reference/math/relaxed.h"

// Defines the Formula `name` as an expression in the names of NAME_ARGUMENTS.
#define FORMULA(name, ...)                       \
    Interval name(Arguments in, bool embedded) { \
        NAME_ARGUMENTS(FLOAT_FORMAT, in);        \
        return __VA_ARGS__;                      \
    }

// The parts. They read `embedded` from their caller.
#define CALL(definition, bound_at, x) interval_call(&(definition), bound_at, x, embedded)
#define EXP(x) CALL(exp_definition, exp_relaxed, x)
#define EXP2(x) CALL(exp2_definition, exp_relaxed, x)
#define LOG(x) CALL(log_definition, log_relaxed, x)
#define LOG2(x) CALL(log2_definition, log_relaxed, x)
#define DIVIDE(x, y) interval_quotient(x, y, divide_relaxed, embedded)

// M_PI_F and M_1_PI_F, and the numbers that they stand for.
#define HALF_TURN rounded_outward(point(M_PI))
#define IN_HALF_TURNS(angle) interval_product(angle, rounded_outward(point(M_1_PI)))

// The table leaves sqrt its usual budget.
static Bound sqrt_bound(Format format, Arguments in, bool embedded) {
    (void)format, (void)in;
    return (Bound){embedded ? 4 : 3, 0, BINDING};
}

static Interval negated_if(bool condition, Interval x) {
    return condition ? negated(x) : x;
}

static Interval halved(Interval x) {
    return interval_product(point(0.5), x);
}

static Interval reciprocal(Interval x, bool embedded) {
    return x.least > 0 || x.most < 0 ? CALL(reciprocal_definition, reciprocal_relaxed, x) : any_result;
}

FORMULA(divide_formula, DIVIDE(point(x), point(y)))
FORMULA(reciprocal_formula, reciprocal(point(x), embedded))
FORMULA(log_formula, LOG(point(x)))
FORMULA(log2_formula, LOG2(point(x)))
FORMULA(log10_formula, CALL(log10_definition, log_relaxed, point(x)))
FORMULA(sin_formula, CALL(sin_definition, sin_cos_relaxed, point(x)))
FORMULA(cos_formula, CALL(cos_definition, sin_cos_relaxed, point(x)))

static Interval power(double x, Interval y, bool odd, bool embedded) {
    return x == 0 ? point(0) : negated_if(x < 0 && odd, EXP2(interval_product(y, LOG2(point(magnitude(x))))));
}

static Interval root(double x, Interval n, bool embedded) {
    return x == 0 ? point(0) : negated_if(x < 0, EXP2(DIVIDE(LOG2(point(magnitude(x))), n)));
}

FORMULA(pow_formula, power(x, point(y), nearest_whole(y / 2) != y / 2, embedded))
FORMULA(pown_formula, power(x, rounded_outward(point(to_real(n))), n % 2 != 0, embedded))
FORMULA(powr_formula, power(x, point(y), false, embedded))
FORMULA(rootn_formula, root(x, rounded_outward(point(to_real(n))), embedded))
FORMULA(cbrt_formula, root(x, point(3), embedded))
FORMULA(exp10_formula, EXP2(interval_product(point(x), LOG2(point(10)))))
FORMULA(expm1_formula, interval_sum(EXP(point(x)), point(-1)))
FORMULA(log1p_formula, LOG(interval_sum(point(x), point(1))))

// There sinh, tanh and atanh may return their argument.
static bool is_small(double x) {
    return magnitude(x) <= 0x1p-10;
}

static Interval hyperbolic_tangent(double x, bool embedded) {
    const Interval rising = EXP(point(x)), falling = EXP(point(-x));
    return DIVIDE(interval_sum(rising, negated(falling)), interval_sum(rising, falling));
}

// log(x + sqrt(x * x + unit)).
static Interval area(double x, double unit, bool embedded) {
    const Interval radicand = interval_sum(interval_product(point(x), point(x)), point(unit));
    return LOG(interval_sum(point(x), CALL(sqrt_definition, sqrt_bound, radicand)));
}

FORMULA(cosh_formula, halved(interval_sum(EXP(point(x)), EXP(point(-x)))))
FORMULA(sinh_formula, is_small(x) ? point(x) : halved(interval_sum(EXP(point(x)), negated(EXP(point(-x))))))
FORMULA(tanh_formula, is_small(x) ? point(x) : hyperbolic_tangent(x, embedded))
FORMULA(acosh_formula, area(x, -1, embedded))
// It may be applied to |x| as well, which from 2^-7 up is within 8192 ulp anyway.
FORMULA(asinh_formula, (x < 0) && (x > -0x1p-7) ? hull(area(x, 1, embedded), negated(area(-x, 1, embedded)))
                                                : area(x, 1, embedded))
FORMULA(atanh_formula,
        is_small(x)
            ? point(x)
            : halved(LOG(DIVIDE(interval_sum(point(1), point(x)), interval_sum(point(1), point(-x))))))

// The absolute errors come to over 2^-10 of the tangent, so this holds a tan that is within 8192 ulp too.
static Interval tangent(Interval x, bool embedded) {
    const Interval secant = reciprocal(CALL(cos_definition, sin_cos_relaxed, x), embedded);
    return is_bounded(secant) ? interval_product(CALL(sin_definition, sin_cos_relaxed, x), secant)
                              : any_result;
}

FORMULA(tan_formula, tangent(point(x), embedded))
FORMULA(tanpi_formula, tangent(interval_product(point(x), HALF_TURN), embedded))

// The table multiplies the first two by M_PI_F, which gives neither function.
FORMULA(asinpi_formula, IN_HALF_TURNS(CALL(asin_definition, arc_relaxed, point(x))))
FORMULA(acospi_formula, IN_HALF_TURNS(CALL(acos_definition, arc_relaxed, point(x))))
FORMULA(atanpi_formula, IN_HALF_TURNS(CALL(atan_definition, arc_relaxed, point(x))))

static Interval angle(double rise, double run, bool embedded) {
    const Interval principal = CALL(atan_definition, arc_relaxed, DIVIDE(point(rise), point(run)));
    return run > 0 ? principal : interval_sum(principal, negated_if(rise < 0, HALF_TURN));
}

FORMULA(atan2_formula, angle(x, y, embedded))
FORMULA(atan2pi_formula,
        IN_HALF_TURNS(hull(angle(x, y, embedded), widened(point(screened_value(&atan2_definition, in)),
                                                          derived_everywhere(FLOAT_FORMAT, in, embedded)))))

// Whatever its quotient is, it is clamped. But a difference may be flushed to a zero divisor, or overflow.
FORMULA(smoothstep_formula, y - x < (double)FLT_MIN || magnitude(z - x) > (double)FLT_MAX
                                ? any_result
                                : widened((Interval){0, 1}, smoothstep_relaxed(FLOAT_FORMAT, in, embedded)))
