// fmod, remainder and remquo. The screens are exact, and take the same time for a quotient of any size.
#include "reference/math/split.h"

enum { QUOTIENT_BITS = 7, QUOTIENT_MODULUS = 1 << QUOTIENT_BITS };

BINARY_REFERENCE(fmod_reference, mpfr_fmod)
BINARY_REFERENCE(remainder_reference, mpfr_remainder)

static int remquo_quotient_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    long quotient = 0;
    mpfr_remquo(result, &quotient, in->x, in->y, rounding);
    return mpfr_set_si(result, mpfr_nan_p(result) ? 0 : quotient % QUOTIENT_MODULUS, rounding);
}

// An integer in [2^52, 2^53). Residues are integers of about half its size at most, and of either sign.
typedef struct {
    double size, inverse;
} Modulus;

// The integer nearest value / size, or the next nearest. That must be under 2^51.
LANE double near_quotient(double value, Modulus modulus) {
    return fma(value, modulus.inverse, 0x1.8p52) - 0x1.8p52;
}

LANE double residue(double value, Modulus modulus) {
    return fma(-near_quotient(value, modulus), modulus.size, value);
}

// The rounded product's residue is within 3/4 of the modulus, and its rounding error within 1/4. Both and
// their sum are thus integers under 2^53, and exact.
LANE double residue_product(double a, double b, Modulus modulus) {
    const Pair product = exact_product(a, b);
    return residue(product.high, modulus) + product.low;
}

// 2^power by squaring, for powers up to the span of the format's exponents. It starts at 2^34 or under.
LANE double residue_of_power(Format format, int64_t power, Modulus modulus) {
    const int32_t squarings = format.bits == 64 ? 6 : format.bits == 32 ? 3 : 0;
    double value = power_of_two((int64_t)((uint64_t)power >> squarings));
    UNROLLED for (int32_t place = squarings - 1; place >= 0; place--) {
        const double factor = power_of_two((int64_t)(((uint64_t)power >> place) & 1));
        value = residue(residue_product(value, value, modulus) * factor, modulus);
    }
    return value;
}

// |x| = k |y| + rest * 2^exponent, where k is congruent to `quotient`. The rest is NaN if there is none.
typedef struct {
    double rest, quotient;
    int64_t exponent;
} Division;

// First reduces x modulo 128 y, which keeps the quotient's low bits.
LANE Division divided(Format format, Arguments in, bool to_nearest) {
    const Split x = split_argument(format, in, 0), y = split_argument(format, in, 1);
    const double whole = magnitude(y.fraction) * 0x1p52;
    const Modulus modulus = {whole, 1 / whole};
    const Modulus divisor = {whole / QUOTIENT_MODULUS, modulus.inverse * QUOTIENT_MODULUS};
    const int64_t gap = x.exponent - y.exponent - QUOTIENT_BITS;
    const double dividend = magnitude(x.fraction) * power_of_two(52 + clamp_integer(gap, -60, 0));
    const double power =
        residue_of_power(format, clamp_integer(gap, 0, format.emax - etiny_of(format)), modulus);
    const double reduced = residue_product(residue(dividend, modulus), power, modulus);
    const double near = residue(reduced, divisor);
    const double borrow = blend(near < 0, 1, 0);
    const double rest = fma(borrow, divisor.size, near);
    const double quotient = near_quotient(reduced, divisor) - borrow;
    const bool odd = nearest_whole(quotient / 2) != quotient / 2;
    const double carry =
        to_nearest ? blend((2 * rest > divisor.size) | ((2 * rest == divisor.size) & odd), 1, 0) : 0;
    const bool under_half = gap < -1 - QUOTIENT_BITS;
    const bool valid = is_finite(x.fraction) & (magnitude(y.fraction) > 0);
    const double left = blend(under_half, magnitude(x.fraction), fma(-carry, divisor.size, rest));
    return (Division){blend(valid, left, DOUBLE_NAN), blend(valid & !under_half, quotient + carry, 0),
                      blend_integers(under_half, x.exponent, y.exponent + QUOTIENT_BITS - 52)};
}

// A zero has the sign of x.
LANE Truth rest_of(Format format, Arguments in, bool to_nearest) {
    const Division division = divided(format, in, to_nearest);
    return truth_of(division.rest * with_sign_of(1, real_argument(format, in, 0)), 0, division.exponent);
}

LANE uint64_t quotient_is_negative(Format format, Arguments in) {
    return ((in.bits[0] ^ in.bits[1]) >> (format.bits - 1)) & 1;
}

LANE uint64_t remquo_quotient_lane(Format format, Arguments in) {
    const uint64_t size = (uint64_t)to_integer(divided(format, in, true).quotient) % QUOTIENT_MODULUS;
    return quotient_is_negative(format, in) != 0 ? -size : size;
}

// Seven bits and the sign are owed, and more bits may be given. Where the result is NaN it must be 0.
static bool remquo_tolerates(const Mismatch *mismatch) {
    const int64_t got = (int32_t)mismatch->got, want = (int32_t)mismatch->want;
    const bool negative = quotient_is_negative(mismatch->format, mismatch->in) != 0;
    const double x = real_argument(mismatch->format, mismatch->in, 0);
    const double y = real_argument(mismatch->format, mismatch->in, 1);
    const bool has_more_bits = isfinite(x) && y != 0 && magnitude(x / y) >= QUOTIENT_MODULUS - 1;
    return has_more_bits && (got - want) % QUOTIENT_MODULUS == 0 && (got == 0 || (got < 0) == negative);
}

DEFINITION(fmod_definition, fmod_reference, rest_of(format, in, false), EXACT, TWO_REALS,
           .prescription = at_either_zero_or_infinity);
DEFINITION(remainder_definition, remainder_reference, rest_of(format, in, true), EXACT, TWO_REALS,
           .prescription = at_either_zero_or_infinity);
WHOLE_DEFINITION(remquo_quotient_definition, remquo_quotient_reference, remquo_quotient_lane(format, in),
                 ROLE_INT, TWO_REALS, .tolerates = remquo_tolerates);
