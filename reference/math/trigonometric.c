// The sine, cosine and tangent, of radians and of half turns.
#include "reference/math/define.h"
#include "reference/math/elementary.h"

// Reducing radians leaves out 2^-58, 2^-76 of the part, and rounds at most nine sums, none of which cancels
// later: 2^-49.5, 2^-76. Reducing half turns is exact. A tangent takes two sines of 2^-49, 2^-69, each with
// the reduction's error, and a quotient: 2^-47.2, 2^-67.9.
#define ERRORS WITHIN(0x1p-46, 0x1p-67)

// Adds x times a piece of 2 / pi to the angle (Payne and Hanek). The product is exact. While the angle is
// small enough to cancel against it, both are multiples of the product's last bit, so the sum is exact too.
LANE Quarters with_piece(Format format, Quarters angle, double x, double piece, bool may_carry) {
    const Quarters sum = {angle.whole, plus(format, angle.part, exact_product(x, piece))};
    return may_carry ? carried(format, sum) : sum;
}

// Nine pieces of 24 bits leave out 2^-88 of a quarter turn; no float is within 2^-30 of a whole one
// (tables.h).
LANE Quarters narrow_quarters(Format format, double x) {
    Quarters angle = {0, {0, 0}};
    UNROLLED for (int64_t k = 0; k < 9; k++) {
        const int64_t piece = (int64_t)two_over_pi[k / 2] >> (k % 2 ? 0 : 24) & 0xffffff;
        angle = with_piece(format, angle, x, (double)piece * power_of_two(-24 * (k + 1)), k < 6);
    }
    return angle;
}

// Skipping the pieces that add only whole turns puts x under 2^102. Five more leave out 2^-138 of a quarter
// turn; no double is within 2^-62 of a whole one.
LANE Quarters wide_quarters(Format format, double x) {
    const int64_t skipped =
        (int64_t)((uint64_t)clamp_integer(exponent_of(x) - 54, 0, 1024) * 1366 >> 16); // / 48
    Quarters angle = {0, {0, 0}};
    x *= power_of_two(-48 * skipped);
    UNROLLED for (int64_t k = 0; k < 5; k++) {
        angle = with_piece(format, angle, x, two_over_pi[skipped + k] * power_of_two(-48 * (k + 1)), k < 3);
    }
    return angle;
}

LANE Quarters quarters_of(Format format, double x, AngleUnit unit) {
    return unit == HALF_TURNS ? quarters_of_half_turns(format, x)
           : is_wide(format)  ? wide_quarters(format, x)
                              : narrow_quarters(format, x);
}

// Working on |x| with +0 for every zero of sine() gives each zero and infinity its prescribed sign.
LANE Truth sin_at(Format format, double x, AngleUnit unit) {
    const Lifted a = lifted(format, x);
    return finished_odd(format, sine(format, quarters_of(format, a.size, unit), 0), a);
}

LANE Truth cos_at(Format format, double x, AngleUnit unit) {
    return finished(format, sine(format, quarters_of(format, lifted(format, x).size, unit), 1), 0);
}

LANE Truth tan_at(Format format, double x, AngleUnit unit) {
    const Lifted a = lifted(format, x);
    const Quarters angle = quarters_of(format, a.size, unit);
    return finished_odd(format, over(format, sine(format, angle, 0), sine(format, angle, 1)), a);
}

// OpenCL C, Additional Requirements Beyond C99 TC2. The ones of sinpi and cospi, but for cospi(0), are not
// listed.
PRESCRIBED_WHERE(sinpi_prescription, nearest_whole(x) == x)
PRESCRIBED_WHERE(cospi_prescription, x == 0 || magnitude(x - nearest_whole(x)) == 0.5)
PRESCRIBED_WHERE(tanpi_prescription, nearest_whole(2 * x) == 2 * x)

UNARY(sinpi_definition, mpfr_sinpi, sin_at(format, x, HALF_TURNS), ERRORS, sinpi_prescription);
UNARY(cospi_definition, mpfr_cospi, cos_at(format, x, HALF_TURNS), ERRORS, cospi_prescription);
UNARY(tanpi_definition, mpfr_tanpi, tan_at(format, x, HALF_TURNS), ERRORS, tanpi_prescription);

// OpenCL C, Built-in half_ and native_ Math Functions. The edge cases, infinity among them, bind all the
// same.
OF_ARGUMENTS(static bool, in_half_domain, magnitude(x) <= 0x1p16 || !isfinite(x))

UNARY_REFERENCE(sin_reference, mpfr_sin)
SCREEN(sin_screen, sin_at(format, x, RADIANS), ERRORS);
WITH_SCREEN(sin_definition, sin_reference, sin_screen, ONE_REAL, POWERS_OF_TWO(at_zero));
WITH_SCREEN(half_sin_definition, sin_reference, sin_screen, ONE_REAL, POWERS_OF_TWO(at_zero),
            .defined = in_half_domain);

UNARY_REFERENCE(cos_reference, mpfr_cos)
SCREEN(cos_screen, cos_at(format, x, RADIANS), ERRORS);
WITH_SCREEN(cos_definition, cos_reference, cos_screen, ONE_REAL, POWERS_OF_TWO(at_zero));
WITH_SCREEN(half_cos_definition, cos_reference, cos_screen, ONE_REAL, POWERS_OF_TWO(at_zero),
            .defined = in_half_domain);

UNARY_REFERENCE(tan_reference, mpfr_tan)
SCREEN(tan_screen, tan_at(format, x, RADIANS), ERRORS);
WITH_SCREEN(tan_definition, tan_reference, tan_screen, ONE_REAL, POWERS_OF_TWO(at_zero));
WITH_SCREEN(half_tan_definition, tan_reference, tan_screen, ONE_REAL, POWERS_OF_TWO(at_zero),
            .defined = in_half_domain);
