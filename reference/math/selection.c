// Functions that return an argument, its neighbour or a constant.
#include "reference/math/split.h"

UNARY_REFERENCE(assignment_reference, mpfr_set)
UNARY_REFERENCE(negation_reference, mpfr_neg)
UNARY_REFERENCE(fabs_reference, mpfr_abs)
BINARY_REFERENCE(copysign_reference, mpfr_copysign)

static int nan_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    (void)in;
    return mpfr_set_d(result, DOUBLE_NAN, rounding);
}

static int sign_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    return mpfr_zero_p(in->x) ? mpfr_set(result, in->x, rounding)
                              : mpfr_set_si(result, mpfr_nan_p(in->x) ? 0 : mpfr_sgn(in->x), rounding);
}

static int step_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    return mpfr_set_si(result, !mpfr_less_p(in->y, in->x), rounding);
}

// Of two equal arguments the spec returns the first, where MPFR orders the zeros.
static int fmax_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    return mpfr_max(result, in->x, mpfr_equal_p(in->x, in->y) ? in->x : in->y, rounding);
}

static int fmin_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    return mpfr_min(result, in->x, mpfr_equal_p(in->x, in->y) ? in->x : in->y, rounding);
}

static int maxmag_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    const int order = mpfr_cmpabs(in->x, in->y); // 0 for a NaN too.
    return order == 0 ? fmax_reference(result, in, rounding)
                      : mpfr_set(result, order > 0 ? in->x : in->y, rounding);
}

static int minmag_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    const int order = mpfr_cmpabs(in->x, in->y);
    return order == 0 ? fmin_reference(result, in, rounding)
                      : mpfr_set(result, order < 0 ? in->x : in->y, rounding);
}

static int clamp_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    fmax_reference(result, in, rounding);
    return fmin_reference(result, &(RealOperands){.x = result, .y = in->z}, rounding);
}

// Starts a hair toward y, with inf standing for 2^(emax + 1), and goes on to the format's next number.
static int nextafter_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    if (!mpfr_lessgreater_p(in->x, in->y)) {
        return mpfr_set(result, mpfr_nan_p(in->x) ? in->x : in->y, rounding);
    }
    const mpfr_exp_t top = in->format.emax + 1, etiny = etiny_of(in->format);
    if (mpfr_inf_p(in->x)) {
        mpfr_set_si_2exp(result, mpfr_sgn(in->x), top, rounding);
    } else {
        mpfr_set(result, in->x, rounding);
    }
    const bool upward = mpfr_less_p(in->x, in->y);
    (upward ? mpfr_nextabove : mpfr_nextbelow)(result);
    const mpfr_exp_t unit = clamp_integer(mpfr_get_exp(result) - in->format.precision, etiny, top);
    mpfr_div_2si(result, result, unit, rounding);
    mpfr_rint(result, result, upward ? MPFR_RNDU : MPFR_RNDD);
    mpfr_mul_2si(result, result, unit, rounding);
    if (!mpfr_zero_p(result) && mpfr_get_exp(result) > top) {
        mpfr_set_inf(result, mpfr_sgn(result));
    }
    return 0;
}

LANE double greater_of(double x, double y) {
    return blend((x < y) | is_nan(x), y, x);
}

LANE double lesser_of(double x, double y) {
    return blend((y < x) | is_nan(x), y, x);
}

// `first` if x is the smaller in magnitude, `second` if y is, and otherwise `tie`.
LANE double by_magnitude(double x, double y, double first, double second, double tie) {
    const double unless_first = magnitude(y) < magnitude(x) ? second : tie;
    return magnitude(x) < magnitude(y) ? first : unless_first;
}

LANE double next_after(Format format, uint64_t bits, double x, double y) {
    const double outward = (x < y) == (x > 0) ? decode_real(format, bits + 1) : decode_real(format, bits - 1);
    const double moved = x == 0 ? with_sign_of(decode_real(format, 1), y) : outward;
    return ((x < y) | (x > y)) ? moved : is_nan(x) ? x : y;
}

static int32_t zeros_among(Format format, Arguments in, int32_t count) {
    int32_t zeros = 0;
    for (int32_t k = 0; k < count; k++) {
        zeros += magnitude_bits(format, in.bits[k]) == 0;
    }
    return zeros;
}

// C99 F.9.9.2 leaves open which of two zeros is the larger.
PRESCRIPTION(either_of_two_zeros, zeros_among(format, in, 2) == 2 ? UNLISTED : BY_BUDGET)

PRESCRIPTION(clamp_prescription, zeros_among(format, in, 3) >= 2 ? UNLISTED : BY_BUDGET)

// The spec writes +0.0 for a zero argument, but only 0.0 for a NaN.
PRESCRIPTION(sign_prescription, isnan(x) ? UNLISTED : BY_BUDGET)

// No clause gives the sign of the zero that follows the smallest subnormal.
static Prescription nextafter_prescription(Format format, Arguments in) {
    const uint64_t size = magnitude_bits(format, in.bits[0]);
    return size == 0 ? PRESCRIBED : size == 1 ? UNLISTED : BY_BUDGET;
}

// OpenCL C, Edge Case Behavior in Flush to Zero Mode: the step from zero may pass over the subnormals.
static bool nextafter_tolerates(const Mismatch *mismatch) {
    const Format format = mismatch->format;
    return mismatch->rules->may_flush && zeros_among(format, mismatch->in, 1) == 1 &&
           magnitude_bits(format, mismatch->want) == 1 &&
           mismatch->got == mismatch->want - 1 + smallest_normal_bits(format);
}

// The inner fmax may make a quiet NaN of a signaling one, and fmin then gives the upper bound.
static bool clamp_tolerates(const Mismatch *mismatch) {
    const uint64_t *bits = mismatch->in.bits;
    return (is_signaling(mismatch->format, bits[0]) || is_signaling(mismatch->format, bits[1])) &&
           mismatch->got == bits[2];
}

// OpenCL C, Common Functions.
OF_ARGUMENTS(static bool, both_are_finite, isfinite(x) && isfinite(y))
OF_ARGUMENTS(static bool, bounds_are_not_crossed, !(y > z))

DEFINITION(assignment_definition, assignment_reference, plain_truth(x), EXACT, ONE_REAL);
DEFINITION(negation_definition, negation_reference, plain_truth(-x), EXACT, ONE_REAL);
// C99 7.12.11.1 and F.9.8.1 give a NaN from copysign the sign of y. F.9.4.2 says nothing of one from fabs.
DEFINITION(fabs_definition, fabs_reference, plain_truth(magnitude(x)), EXACT, ONE_REAL,
           POWERS_OF_TWO(at_zero_or_infinity), .nan_sign = NAN_SIGN_OBSERVED);
DEFINITION(copysign_definition, copysign_reference, plain_truth(with_sign_of(x, y)), EXACT, TWO_REALS,
           .nan_sign = NAN_SIGN_REQUIRED);
DEFINITION(nan_definition, nan_reference, plain_truth(DOUBLE_NAN), EXACT, {ROLE_UNSIGNED},
           .nan_must_be_quiet = true);
DEFINITION(sign_definition, sign_reference, plain_truth(is_nan(x) ? 0 : with_sign_of(x == 0 ? 0 : 1, x)),
           EXACT, ONE_REAL, .prescription = sign_prescription);
DEFINITION(step_definition, step_reference, plain_truth(y < x ? 0 : 1), EXACT, TWO_REALS);
DEFINITION(maxmag_definition, maxmag_reference, plain_truth(by_magnitude(x, y, y, x, greater_of(x, y))),
           EXACT, TWO_REALS, .prescription = either_of_two_zeros);
DEFINITION(minmag_definition, minmag_reference, plain_truth(by_magnitude(x, y, x, y, lesser_of(x, y))), EXACT,
           TWO_REALS, .prescription = either_of_two_zeros);
DEFINITION(clamp_definition, clamp_reference, plain_truth(lesser_of(greater_of(x, y), z)), EXACT, THREE_REALS,
           .prescription = clamp_prescription, .defined = bounds_are_not_crossed,
           .tolerates = clamp_tolerates);
DEFINITION(nextafter_definition, nextafter_reference, plain_truth(next_after(format, in.bits[0], x, y)),
           EXACT, TWO_REALS, .prescription = nextafter_prescription, .tolerates = nextafter_tolerates);

SCREEN(fmax_screen, plain_truth(greater_of(x, y)), EXACT);
WITH_SCREEN(fmax_definition, fmax_reference, fmax_screen, TWO_REALS, .prescription = either_of_two_zeros);
WITH_SCREEN(max_definition, fmax_reference, fmax_screen, TWO_REALS, .prescription = either_of_two_zeros,
            .defined = both_are_finite);
SCREEN(fmin_screen, plain_truth(lesser_of(x, y)), EXACT);
WITH_SCREEN(fmin_definition, fmin_reference, fmin_screen, TWO_REALS, .prescription = either_of_two_zeros);
WITH_SCREEN(min_definition, fmin_reference, fmin_screen, TWO_REALS, .prescription = either_of_two_zeros,
            .defined = both_are_finite);
