// The exponentials and the hyperbolic functions.
#include "reference/math/define.h"
#include "reference/math/elementary.h"

// The exponent t = x log2(base) is within 2 u, 2^-101, and the result within ln(2) times its absolute error.
// An ulp depends on the value up to |t| = 151, 1076: 2^-45.3, 2^-91. No formula cancels. The longest, sinh
// and tanh, take less_one, value and two roundings: 2^-48.4, 2^-67.5. In all 2^-45.1, 2^-67.5.
#define ERRORS WITHIN(0x1p-44, 0x1p-66)

#define LOG2_TEN pair_of(0x1.a934f0979a371p+1, 0x1.7f2495fb7fa6dp-53)

// base^x, held between 2^-1300 and 2^1300, far outside every format.
LANE Exp2Parts parts_in_base(Format format, double x, Pair log2_base) {
    const double held = with_sign_of(at_most(magnitude(x), 1300 / log2_base.high), x);
    return exp2_parts(format, times(format, exactly(held), log2_base));
}

// For a function that is +inf at +inf.
LANE Truth unbounded(Format format, double x, Pair value, int64_t exponent) {
    return finished(format, choose(x == DOUBLE_INFINITY, exactly(x), value), exponent);
}

LANE Truth power_of_base(Format format, double x, Pair log2_base) {
    const Lifted a = lifted(format, x);
    const Exp2Parts power = parts_in_base(format, a.size * a.sign, log2_base);
    return unbounded(format, x, choose(x == -DOUBLE_INFINITY, exactly(0), power.value), power.exponent);
}

// e^-80 is under 2^-115.
LANE Truth expm1_at(Format format, double x) {
    const Lifted a = lifted(format, blend(x < -80, -80, x));
    const Exp2Parts power = parts_in_base(format, a.size * a.sign, LOG2_E);
    return unbounded(format, x, choose(x == 0, exactly(x), power.less_one), power.exponent + a.exponent);
}

// (E + E / e^x) / 2, with E = e^x - 1.
LANE Truth sinh_at(Format format, double x) {
    const Lifted a = lifted(format, x);
    const Exp2Parts power = parts_in_base(format, a.size, LOG2_E);
    const Pair twice =
        plus(format, power.less_one, rescaled(over(format, power.less_one, power.value), power.one));
    const Pair value = choose(a.size == DOUBLE_INFINITY, exactly(a.size), twice);
    return finished(format, rescaled(value, a.sign), power.exponent - 1 + a.exponent);
}

LANE Truth cosh_at(Format format, double x) {
    const Exp2Parts power = parts_in_base(format, lifted(format, x).size, LOG2_E);
    const Pair twice = plus(format, power.value, over(format, exactly(power.one * power.one), power.value));
    return unbounded(format, magnitude(x), twice, power.exponent - 1);
}

// (e^2x - 1) / (e^2x + 1).
LANE Truth tanh_at(Format format, double x) {
    const Lifted a = lifted(format, x);
    const Exp2Parts power = parts_in_base(format, a.size, rescaled(LOG2_E, 2));
    return finished_odd(format, over(format, power.less_one, plus(format, power.value, exactly(power.one))),
                        a);
}

UNARY(exp_definition, mpfr_exp, power_of_base(format, x, LOG2_E), ERRORS, at_zero_or_infinity);
UNARY(exp2_definition, mpfr_exp2, power_of_base(format, x, exactly(1)), ERRORS, at_zero_or_infinity);
UNARY(exp10_definition, mpfr_exp10, power_of_base(format, x, LOG2_TEN), ERRORS,
      at_zero_or_infinity); // SPIR-V Environment, for 0.
UNARY(expm1_definition, mpfr_expm1, expm1_at(format, x), ERRORS, at_zero_or_infinity);
UNARY(sinh_definition, mpfr_sinh, sinh_at(format, x), ERRORS, at_zero_or_infinity);
UNARY(cosh_definition, mpfr_cosh, cosh_at(format, x), ERRORS, at_zero_or_infinity);
UNARY(tanh_definition, mpfr_tanh, tanh_at(format, x), ERRORS, at_zero_or_infinity);
