// The exponential, the logarithm and the sine in working precision, which most screens are built from.
#pragma once

#include "reference/math/tables.h"
#include "reference/math/working.h"

#define PI pair_of(0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53)

// 2^t is value * 2^exponent, and 2^t - 1 is less_one * 2^exponent. `one` is 2^-exponent, or 2^-200 if more.
typedef struct {
    Pair value, less_one;
    double one;
    int64_t exponent;
} Exp2Parts;

// For |t| < 2^12; less_one and one need t > -200. With |r| < 0.347, the narrow series leaves out r^12 / 13!,
// 5.2 u of it, and roundings add 4.1 u: `rise`, e^r - 1, is within 9.3 u, 2^-68.5. It is at most 0.415 of
// `value` and 1.42 times `less_one`, so the first is within 2^-50.5, 2^-69.5 and the second within
// 2^-49, 2^-68.
LANE Exp2Parts exp2_parts(Format format, Pair t) {
    const int64_t exponent = to_integer(t.high);
    const double one = power_of_two(clamp_integer(-exponent, -200, 200));
    const Pair r = times(format, exact_sum(t.high - to_real(exponent), is_wide(format) ? t.low : 0), LN2);
    const Pair rise =
        times(format, r, is_wide(format) ? long_expm1_ratio(r) : exactly(exp_terms(r.high, 1, 12)));
    return (Exp2Parts){plus(format, exactly(1), rise), plus(format, exact_sum(1, -one), rise), one, exponent};
}

// Within 2^-49, 2^-75, as derived beside these two.
LANE Pair binary_log(Format format, Reduced x) {
    return is_wide(format) ? long_log2(x) : exactly(short_log2(x));
}

// For a positive finite x of the format.
LANE Reduced reduced_in(Format format, double x) {
    return is_wide(format) ? reduced_any(x) : reduced_normal(x);
}

// log(x (1 + lost)), for a `lost` of a few ulps. Three roundings more than binary_log: 2^-48.7, 2^-75.
LANE Pair natural_log(Format format, Reduced x, double lost) {
    return plus(format, times(format, binary_log(format, x), LN2), exactly(lost));
}

// log(1 + y) + doublings log(2), for a finite y > -1. What 1 + y loses in rounding is put back to first
// order. That cancels at most half of the logarithm, and only next to 1, where the series leaves nothing out.
// For double it is off by 2^-100 absolute, so a y under 2^-24 takes y - y^2 / 2 + y^3 / 3 instead, which
// leaves out 2^-74 and rounds by 2^-76. Within 2^-48.5, 2^-73.
LANE Pair log_one_plus(Format format, Pair y, double doublings) {
    const Pair sum = exact_sum(1, y.high);
    Reduced parts = reduced_normal(sum.high);
    parts.exponent += doublings;
    const double lost = (is_wide(format) ? sum.low + y.low : sum.low) / sum.high;
    const Pair log = natural_log(format, parts, lost);
    const Pair near_zero = pair_product(y, ordered_sum(1, y.high * fma(y.high, 1.0 / 3, -0.5)));
    return choose(is_wide(format) && magnitude(y.high) < 0x1p-24, near_zero, log);
}

typedef enum { RADIANS, HALF_TURNS } AngleUnit;

// An angle in quarter turns: a whole number, right in its two low bits, and a part within 0.501 of 0.
typedef struct {
    uint64_t whole;
    Pair part;
} Quarters;

// Moves the whole number in angle.part.high, of any size, to angle.whole. Exact.
LANE Quarters carried(Format format, Quarters angle) {
    const double within_turn = fma(-4, rint(angle.part.high * 0.25), angle.part.high);
    const double part = within_turn - rint(within_turn);
    return (Quarters){angle.whole + (uint64_t)to_integer(within_turn),
                      is_wide(format) ? ordered_sum(part, angle.part.low) : exactly(part)};
}

// The angle pi x. Exact, and NaN for an infinity.
LANE Quarters quarters_of_half_turns(Format format, double x) {
    return carried(format, (Quarters){0, exactly(2 * fma(-2, rint(x * 0.5), x))});
}

// The sine of the angle plus `ahead` quarter turns, with +0 for every zero. One series serves up to pi / 2,
// where sin(r) / r is over 0.63, and the sine magnifies no error of r.
// Narrow: r has 3 u, the term left out, r^20 / 21!, 2.3 u, the sum 3 u and the product u: within 2^-49.
// Wide: r^26 / 27! is 2^-75.5, and the plain terms, from r^10 / 11! on, are 2^-18.1 and good to 3 u: within
// 2^-69.
LANE Pair sine(Format format, Quarters angle, uint64_t ahead) {
    const uint64_t quadrant = angle.whole + ahead;
    const Pair to_zero = plus(format, exactly(1), rescaled(angle.part, -with_sign_of(1, angle.part.high)));
    const Pair r = times(format, choose((quadrant & 1) != 0, to_zero, angle.part), rescaled(PI, 0.5));
    const Pair ratio =
        series(format, rescaled(times(format, r, r), -1), sine_divisors, (SeriesLength){10, 13, 5});
    const double sign =
        r.high == 0 ? with_sign_of(1, r.high) : double_of(bits_of(1.0) | (quadrant >> 1 << 63));
    return rescaled(times(format, r, ratio), sign);
}
