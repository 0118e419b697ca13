// Rounding to an integer, and taking a number apart.
#include "reference/math/split.h"

LANE double floor_of(double x) {
    const double nearest = nearest_whole(x);
    return nearest > x ? nearest - 1 : nearest;
}

LANE double ceil_of(double x) {
    return -floor_of(-x);
}

LANE double trunc_of(double x) {
    return with_sign_of(floor_of(magnitude(x)), x);
}

LANE double round_of(double x) {
    const double below = floor_of(magnitude(x));
    return with_sign_of(magnitude(x) - below >= 0.5 ? below + 1 : below, x);
}

// OpenCL C, Additional Requirements Beyond C99 TC2: a negative number that rounds to zero gives -0.
#define ROUNDING(name, mpfr_function, rounded)                                                  \
    UNARY_REFERENCE(name##_reference, mpfr_function)                                            \
    PRESCRIBED_WHERE(name##_prescription, is_zero_or_infinite(x) || (x < 0 && rounded(x) == 0)) \
    DEFINITION(name, name##_reference, plain_truth(rounded(x)), EXACT, ONE_REAL,                \
               .prescription = name##_prescription)

ROUNDING(ceil_definition, mpfr_rint_ceil, ceil_of);
ROUNDING(floor_definition, mpfr_rint_floor, floor_of);
ROUNDING(rint_definition, mpfr_rint_roundeven, nearest_whole);
ROUNDING(round_definition, mpfr_rint_round, round_of);
ROUNDING(trunc_definition, mpfr_rint_trunc, trunc_of);

// The same clause, and Changes to C99 TC2 Behavior: both give a zero with the sign of an infinite argument.
UNARY_REFERENCE(modf_reference, mpfr_frac)

static int fract_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    if (!mpfr_regular_p(in->x)) {
        return modf_reference(result, in, rounding);
    }
    MPFR_DECL_INIT(whole, 64);
    mpfr_floor(whole, in->x);
    const int ternary = mpfr_sub(result, in->x, whole, rounding);
    const double cap = decode_real(in->format, one_bits(in->format) - 1);
    return mpfr_cmp_d(result, cap) >= 0 ? mpfr_set_d(result, cap, rounding) : ternary;
}

LANE Truth modf_lane(Format format, Arguments in) {
    const double x = real_argument(format, in, 0);
    return plain_truth(with_sign_of(magnitude(x) == DOUBLE_INFINITY ? 0 : x - trunc_of(x), x));
}

// For half and float the difference is exact wherever it is under the cap.
LANE Truth fract_lane(Format format, Arguments in) {
    const double x = real_argument(format, in, 0);
    const double cap = 1 - power_of_two(-format.precision);
    const Pair rest = exact_sum(x, -floor_of(x));
    const Pair capped = choose((rest.high - cap) + rest.low >= 0, exactly(cap), rest);
    const bool edge = (x == 0) | (magnitude(x) == DOUBLE_INFINITY);
    return truth_of(edge ? with_sign_of(0, x) : capped.high, edge ? 0 : capped.low, 0);
}

DEFINITION(modf_definition, modf_reference, modf_lane(format, in), EXACT, ONE_REAL,
           .prescription = at_zero_or_infinity);
DEFINITION(fract_definition, fract_reference, fract_lane(format, in), ROUNDED_ONCE, ONE_REAL,
           .prescription = at_zero_or_infinity);

static int frexp_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    mpfr_exp_t exponent = 0;
    return mpfr_frexp(&exponent, result, in->x, rounding);
}

static int frexp_exponent_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    return mpfr_set_si(result, mpfr_regular_p(in->x) ? mpfr_get_exp(in->x) : 0, rounding);
}

static int logb_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    if (mpfr_regular_p(in->x)) {
        return mpfr_set_si(result, mpfr_get_exp(in->x) - 1, rounding);
    }
    mpfr_abs(result, in->x, rounding);
    return mpfr_log2(result, result, rounding);
}

static int ilogb_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    return mpfr_regular_p(in->x) ? logb_reference(result, in, rounding)
                                 : mpfr_set_si(result, mpfr_zero_p(in->x) ? INT32_MIN : INT32_MAX, rounding);
}

// The exponent, or one of the given values for a zero and for inf and NaN.
LANE int64_t exponent_or(Format format, Arguments in, int64_t for_zero, int64_t for_infinite) {
    const int64_t exponent = split_argument(format, in, 0).exponent;
    const int64_t finite = exponent <= -FAR_EXPONENT ? for_zero : exponent;
    return exponent >= FAR_EXPONENT ? for_infinite : finite;
}

LANE Truth logb_lane(Format format, Arguments in) {
    const Split x = split_argument(format, in, 0);
    const double size = magnitude(x.fraction);
    const double finite = size == 0 ? -DOUBLE_INFINITY : to_real(x.exponent);
    return plain_truth(size < 2 ? finite : size);
}

// OpenCL C, Floating-point Macros and Pragmas: FP_ILOGB0 is INT_MIN or -INT_MAX, FP_ILOGBNAN INT_MAX or
// INT_MIN.
static bool ilogb_tolerates(const Mismatch *mismatch) {
    const double x = real_argument(mismatch->format, mismatch->in, 0);
    return (x == 0 && mismatch->got == (uint32_t)-INT32_MAX) ||
           (isnan(x) && mismatch->got == (uint32_t)INT32_MIN);
}

static int ilogb_macros_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    return mpfr_set_si(result, !mpfr_zero_p(in->x) || !mpfr_nan_p(in->y), rounding);
}

static bool is_zero_and_nan(Format format, Arguments in) {
    return magnitude_bits(format, in.bits[0]) == 0 &&
           magnitude_bits(format, in.bits[1]) >= quiet_nan_bits(format);
}

DEFINITION(frexp_definition, frexp_reference, plain_truth(split(format, x).fraction / 2), EXACT, ONE_REAL,
           .prescription = at_zero_or_infinity);
WHOLE_DEFINITION(frexp_exponent_definition, frexp_exponent_reference, exponent_or(format, in, -1, -1) + 1,
                 ROLE_INT, ONE_REAL);
DEFINITION(logb_definition, logb_reference, logb_lane(format, in), EXACT, ONE_REAL,
           .prescription = at_zero_or_infinity);
WHOLE_DEFINITION(ilogb_definition, ilogb_reference, exponent_or(format, in, INT32_MIN, INT32_MAX), ROLE_INT,
                 ONE_REAL, .tolerates = ilogb_tolerates);
WHOLE_DEFINITION(ilogb_macros_definition, ilogb_macros_reference, ((x == 0) & is_nan(y)) ? 0 : 1, ROLE_INT,
                 TWO_REALS, .defined = is_zero_and_nan);
