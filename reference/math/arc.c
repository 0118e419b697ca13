// The inverse trigonometric functions, in radians and in half turns. Each is the angle of a point.
#include "reference/math/define.h"
#include "reference/math/elementary.h"

// With |z| < 0.199, atan(z) leaves out z^20 / 21, z^28 / 29: 4 u, 2^-70.
// Narrow: with its roundings it is within 7.1 u. Turning puts z off by 1.5 u absolute; with atan(z)'s 1.2 u
// and the turn's 0.8 u, that is 18 u of an angle over 0.196. other_leg has 2.5 u, which the angle does not
// magnify, and the last steps 3 u: 2^-48.4 in all.
// Wide: the plain terms, from z^6 / 7 on, are 2^-16.8 and good to 2 u, and atan(z) is no more than the angle:
// 2^-68.2.
#define ERRORS WITHIN(0x1p-47, 0x1p-67)

#define ONE_OVER_PI pair_of(0x1.45f306dc9c883p-2, -0x1.6b01ec5417056p-56)
#define TAN_EIGHTH_PI pair_of(0x1.a827999fcef32p-2, 0x1.08b2fb1366ea9p-56)

// The angle of (x, y), or of (-x, y) if `behind`. x and y are finite, not negative and not both 0. The point
// is mirrored into the first octant, and turned back by 0, pi / 8 or pi / 4 to a slope z.
LANE Pair angle_of(Format format, Pair y, Pair x, bool behind, AngleUnit unit) {
    const bool steep = y.high > x.high;
    const Pair rise = choose(steep, x, y);
    const Pair run = choose(steep, y, x);
    const bool turned = rise.high > 0.1989 * run.high;
    const bool turned_twice = rise.high > 0.6682 * run.high;
    const Pair slope = choose(turned_twice, exactly(1), choose(turned, TAN_EIGHTH_PI, exactly(0)));
    const Pair z = over(format, plus(format, rise, rescaled(times(format, slope, run), -1)),
                        plus(format, run, times(format, slope, rise)));
    const Pair ratio =
        series(format, rescaled(times(format, z, z), -1), atan_divisors, (SeriesLength){10, 14, 3});
    const double mirror = behind ? -1 : 1;
    const Pair rest = rescaled(times(format, z, ratio), steep ? -mirror : mirror);
    const double in_octant = turned_twice ? 0.25 : turned ? 0.125 : 0;
    const Pair turn = exactly(fma(mirror, (steep ? 0.5 - in_octant : in_octant) - 0.5, 0.5));
    return unit == RADIANS ? plus(format, times(format, turn, PI), rest)
                           : plus(format, turn, times(format, rest, ONE_OVER_PI));
}

// sqrt(1 - x^2), NaN beyond 1.
LANE Pair other_leg(Format format, double x) {
    return square_root(format, times(format, exact_sum(1, -x), exact_sum(1, x)));
}

LANE Truth arc_sine(Format format, double x, AngleUnit unit) {
    const Lifted a = lifted(format, x);
    return finished_odd(format, angle_of(format, exactly(a.size), other_leg(format, a.size), false, unit), a);
}

LANE Truth arc_cosine(Format format, double x, AngleUnit unit) {
    const double size = lifted(format, x).size;
    return finished(format, angle_of(format, other_leg(format, size), exactly(size), x < 0, unit), 0);
}

// Beside an infinity, which counts as 1, a finite number counts as 0.
LANE double finite_leg(double leg, double other) {
    return blend(leg == DOUBLE_INFINITY, 1, blend(other == DOUBLE_INFINITY, leg * 0, leg));
}

LANE Truth arc_tangent(Format format, double y, double x, AngleUnit unit) {
    const Legs legs = legs_of(format, y, x);
    const bool behind = with_sign_of(1, x) < 0;
    const double run = blend((y == 0) & (x == 0), 1, finite_leg(legs.x, legs.y));
    const Pair angle = angle_of(format, exactly(finite_leg(legs.y, legs.x)), exactly(run), behind, unit);
    return finished(format, rescaled(angle, with_sign_of(1, y)), behind ? 0 : legs.lift);
}

BINARY_REFERENCE(atan2_reference, mpfr_atan2)
BINARY_REFERENCE(atan2pi_reference, mpfr_atan2pi)

PRESCRIBED_WHERE(at_one, x == 1)

// C99 F.9.1.4: the rows whose result is a zero. Its atan2(y, x) is atan2(x, y) here.
PRESCRIBED_WHERE(atan2_prescription, !signbit(y) && (x == 0 || (isinf(y) && isfinite(x))))

UNARY(asin_definition, mpfr_asin, arc_sine(format, x, RADIANS), ERRORS, at_zero);
UNARY(acos_definition, mpfr_acos, arc_cosine(format, x, RADIANS), ERRORS, at_one);
UNARY(atan_definition, mpfr_atan, arc_tangent(format, x, 1, RADIANS), ERRORS, at_zero);
DEFINITION(atan2_definition, atan2_reference, arc_tangent(format, x, y, RADIANS), ERRORS, TWO_REALS,
           .prescription = atan2_prescription);
UNARY(asinpi_definition, mpfr_asinpi, arc_sine(format, x, HALF_TURNS), ERRORS, at_zero);
UNARY(acospi_definition, mpfr_acospi, arc_cosine(format, x, HALF_TURNS), ERRORS, at_one);
UNARY(atanpi_definition, mpfr_atanpi, arc_tangent(format, x, 1, HALF_TURNS), ERRORS, at_zero_or_infinity);
DEFINITION(atan2pi_definition, atan2pi_reference, arc_tangent(format, x, y, HALF_TURNS), ERRORS, TWO_REALS,
           .prescription = at_either_zero_or_infinity);
