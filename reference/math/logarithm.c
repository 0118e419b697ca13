// The logarithms and the inverse hyperbolic functions.
#include "reference/math/define.h"
#include "reference/math/elementary.h"

// log, log2 and log10 are binary_log and two roundings: 2^-48.8, 2^-75. The rest are log_one_plus,
// 2^-48.5, 2^-73, of the argument itself or of a y >= 0, whose error it does not magnify. y is made of
// positive terms, and has 4.5 u at most, in asinh. In all 2^-48.2, 2^-73.
#define ERRORS WITHIN(0x1p-47, 0x1p-72)

#define LOG10_TWO pair_of(0x1.34413509f79ffp-2, -0x1.9dc1da994fd21p-59)

// For a function that goes from -inf at `pole` to +inf at +inf, and has no value below.
LANE Pair from_pole(double x, double pole, Pair value) {
    const double edge = x == pole ? -DOUBLE_INFINITY : x < pole ? DOUBLE_NAN : x;
    return choose((x > pole) & (x < DOUBLE_INFINITY), value, exactly(edge));
}

LANE Truth log_in_base(Format format, double x, Pair log_of_two) {
    const Pair value = times(format, binary_log(format, reduced_in(format, magnitude(x))), log_of_two);
    return finished(format, from_pole(x, 0, value), 0);
}

LANE Truth log1p_at(Format format, double x) {
    const Lifted a = lifted(format, x);
    const Pair value = choose(x == 0, exactly(x), log_one_plus(format, exactly(a.size * a.sign), 0));
    return finished(format, from_pole(x, -1, value), a.exponent);
}

// log(1 + y). From 2^80 up, before y can overflow, asinh(x) and acosh(x) are both log(2 (1 + x)), to 2^-80.
LANE Pair area(Format format, double x, Pair y) {
    const bool huge = x >= 0x1p80;
    return from_pole(x, -1, log_one_plus(format, choose(huge, exactly(x), y), huge ? 1 : 0));
}

// y = x + x^2 / (1 + sqrt(1 + x^2)).
LANE Truth asinh_at(Format format, double x) {
    const Lifted a = lifted(format, x);
    const Pair square = exact_product(a.size, a.size);
    const Pair divisor = plus(format, exactly(1), square_root(format, plus(format, exactly(1), square)));
    return finished_odd(
        format, area(format, a.size, plus(format, exactly(a.size), over(format, square, divisor))), a);
}

// y = x - 1 + sqrt((x - 1) (x + 1)).
LANE Truth acosh_at(Format format, double x) {
    const Pair above = exact_sum(x, -1);
    const Pair y = plus(format, above, square_root(format, times(format, above, exact_sum(x, 1))));
    return finished(format, choose(x < 1, exactly(DOUBLE_NAN), area(format, x, y)), 0);
}

// log(1 + 2x / (1 - x)) / 2.
LANE Truth atanh_at(Format format, double x) {
    const Lifted a = lifted(format, x);
    const Pair twice = log_one_plus(format, over(format, exactly(2 * a.size), exact_sum(1, -a.size)), 0);
    const double edge = a.size == 1 ? DOUBLE_INFINITY : DOUBLE_NAN;
    return finished_odd(format, choose(a.size < 1, rescaled(twice, 0.5), exactly(edge)), a);
}

PRESCRIBED_WHERE(log1p_prescription, is_zero_or_infinite(x) || x == -1)

UNARY(log_definition, mpfr_log, log_in_base(format, x, LN2), ERRORS, at_zero_unit_or_infinity);
UNARY(log2_definition, mpfr_log2, log_in_base(format, x, exactly(1)), ERRORS, at_zero_unit_or_infinity);
UNARY(log10_definition, mpfr_log10, log_in_base(format, x, LOG10_TWO), ERRORS, at_zero_unit_or_infinity);
UNARY(log1p_definition, mpfr_log1p, log1p_at(format, x), ERRORS, log1p_prescription);
UNARY(asinh_definition, mpfr_asinh, asinh_at(format, x), ERRORS, at_zero_or_infinity);
UNARY(acosh_definition, mpfr_acosh, acosh_at(format, x), ERRORS, at_zero_unit_or_infinity);
UNARY(atanh_definition, mpfr_atanh, atanh_at(format, x), ERRORS, at_zero_unit_or_infinity);
