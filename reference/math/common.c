// The common functions that compute: degrees, radians, mix and smoothstep.
#include "reference/math/split.h"

// No product of a double and these constants comes near enough to a rounding boundary for 300 bits to fail.
static int by_degree(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding, bool divide) {
    MPFR_DECL_INIT(degree, 300);
    mpfr_const_pi(degree, MPFR_RNDN);
    mpfr_div_ui(degree, degree, 180, MPFR_RNDN);
    return divide ? mpfr_div(result, x, degree, rounding) : mpfr_mul(result, x, degree, rounding);
}

static int degrees_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    return by_degree(result, in->x, rounding, true);
}

static int radians_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    return by_degree(result, in->x, rounding, false);
}

#define DEGREES_A_RADIAN pair_of(0x1.ca5dc1a63c1f8p+5, -0x1.1e7ab456405f9p-49)
#define RADIANS_A_DEGREE pair_of(0x1.1df46a2529d39p-6, 0x1.5c1d8becdd291p-62)

// The constant and the product are each rounded once: 2 u, 3 u^2.
LANE Truth times_constant(Format format, Arguments in, Pair constant) {
    const Split x = split_argument(format, in, 0);
    return finished(format, pair_times(constant, x.fraction), x.exponent);
}

DEFINITION(degrees_definition, degrees_reference, times_constant(format, in, DEGREES_A_RADIAN),
           WITHIN(0x1p-51, 0x1p-100), ONE_REAL);
DEFINITION(radians_definition, radians_reference, times_constant(format, in, RADIANS_A_DEGREE),
           WITHIN(0x1p-51, 0x1p-100), ONE_REAL);

// Rounds the exact value of a formula that leaves its result in x. A zero is +0.
static int by_rationals(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding,
                        void (*formula)(mpq_ptr x, mpq_ptr y, mpq_ptr z)) {
    mpq_t x, y, z;
    mpq_inits(x, y, z, NULL);
    mpfr_get_q(x, in->x);
    mpfr_get_q(y, in->y);
    mpfr_get_q(z, in->z);
    formula(x, y, z);
    const int ternary = mpfr_set_q(result, x, rounding);
    mpq_clears(x, y, z, NULL);
    return ternary;
}

// mix and smoothstep are defined as formulas in the type under test, which start with this difference.
OF_ARGUMENTS(static double, span_of, y - x)

static bool span_is_finite(Format format, Arguments in) {
    return magnitude(span_of(format, in)) <= decode_real(format, infinity_bits(format) - 1);
}

static void interpolate(mpq_ptr x, mpq_ptr y, mpq_ptr weight) {
    mpq_sub(y, y, x);
    mpq_mul(y, y, weight);
    mpq_add(x, x, y);
}

static int mix_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    return by_rationals(result, in, rounding, interpolate);
}

// x + a y - a x, with exact products. Where the last sum cancels it is exact, and the result is rounded once.
// Elsewhere the low parts are 3 u of the result at most, so their rounding adds 3 u^2: within 2^-52.
LANE Truth narrow_mix(double x, double y, double a) {
    const Pair step = exact_sum(a * y, -a * x);
    const Pair sum = exact_sum(x, step.high);
    return plain_truth(sum.high + (sum.low + step.low) + 0.0);
}

// Only the sum of the four low parts is rounded. Two are u of the result, and two u^2 of the step: within
// 2^-103 of the result plus 2^-155 of the step. MPFR gets results that cancel over 70 bits or underflow,
// which leaves 2^-84.
LANE Truth wide_mix(double x, double y, double a) {
    const int64_t exponent = exponent_of(magnitude(x) > magnitude(y) ? x : y);
    const double start = scaled(x, -exponent);
    const Pair span = exact_sum(scaled(y, -exponent), -start);
    const Pair step = exact_product(span.high, a), fine_step = exact_product(span.low, a);
    const Pair upper = exact_sum(start, step.high), lower = exact_sum(step.low, fine_step.high);
    const Pair sum = exact_sum(upper.high, lower.high);
    const Pair value = exact_sum(sum.high, sum.low + (upper.low + (lower.low + fine_step.low)));
    const bool accurate = magnitude(value.high) > 0x1p-70 * magnitude(step.high) + 0x1p-900;
    return choose_truth(accurate, truth_of(value.high, value.low, exponent), unknown_truth());
}

OF_ARGUMENTS(LANE Truth, mix_lane, is_wide(format) ? wide_mix(x, y, z) : narrow_mix(x, y, z))

OF_ARGUMENTS(static bool, mix_is_defined, z >= 0 && z <= 1 && span_is_finite(format, in))

// For large operands the spec's own formula misses the absolute bound. Its three roundings come to at most 5
// * 2^-24 of the larger operand.
static bool mix_tolerates(const Mismatch *mismatch) {
    const Format format = mismatch->format;
    const double size = fmax(magnitude(real_argument(format, mismatch->in, 0)),
                             magnitude(real_argument(format, mismatch->in, 1)));
    const double error = magnitude(decode_real(format, mismatch->got) - mix_lane(format, mismatch->in).high);
    return mismatch->rules->bound.absolute > 0 && error <= 5 * 0x1p-24 * size;
}

DEFINITION(mix_definition, mix_reference, mix_lane(format, in), WITHIN(0x1p-50, 0x1p-82), THREE_REALS,
           .defined = mix_is_defined, .tolerates = mix_tolerates);

static void hermite(mpq_ptr low_edge, mpq_ptr high_edge, mpq_ptr t) {
    mpq_sub(t, t, low_edge);
    mpq_sub(high_edge, high_edge, low_edge);
    mpq_div(t, t, high_edge);
    mpq_set_ui(low_edge, 3, 1);
    mpq_sub(low_edge, low_edge, t);
    mpq_sub(low_edge, low_edge, t);
    mpq_mul(low_edge, low_edge, t);
    mpq_mul(low_edge, low_edge, t);
}

static int smoothstep_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    const bool inside = mpfr_less_p(in->x, in->z) && mpfr_less_p(in->z, in->y) && mpfr_number_p(in->x) &&
                        mpfr_number_p(in->y);
    return inside ? by_rationals(result, in, rounding, hermite)
                  : mpfr_set_si(result, mpfr_greater_p(in->z, in->x) != 0, rounding);
}

// The rise is at most the span, so neither overflows where the function is defined.
LANE Pair distance_over_power(Format format, double from, double to, int64_t exponent) {
    const Pair distance = exact_sum(to, -from);
    return is_wide(format) ? pair_of(scaled(distance.high, -exponent), scaled(distance.low, -exponent))
                           : distance;
}

// t is within 3 u, 21 u^2, which t^2 (3 - 2t) at most doubles, and the three last steps add 3 u, 200 u^2:
// within 2^-49.8, 2^-98.
LANE Truth smoothstep_lane(Format format, Arguments in) {
    const double low_edge = real_argument(format, in, 0), high_edge = real_argument(format, in, 1);
    const double x = real_argument(format, in, 2);
    const int64_t rise = is_wide(format) ? exponent_of(x - low_edge) : 0;
    const int64_t span = is_wide(format) ? exponent_of(high_edge - low_edge) : 0;
    const Pair t = over(format, distance_over_power(format, low_edge, x, rise),
                        distance_over_power(format, low_edge, high_edge, span));
    const Pair rest =
        plus(format, exactly(3), rescaled(t, -2 * power_of_two(clamp_integer(rise - span, -300, 0))));
    return choose_truth((low_edge < x) & (x < high_edge),
                        finished(format, times(format, times(format, t, t), rest), 2 * (rise - span)),
                        plain_truth(x > low_edge ? 1 : 0));
}

OF_ARGUMENTS(static bool, smoothstep_is_defined, x < y && !isnan(z) && span_is_finite(format, in))

// The spec's formula may flush its two differences. A flushed rise makes t 0, or NaN, which clamps to 0. A
// flushed span alone makes it infinite, which clamps to 1.
static bool smoothstep_tolerates(const Mismatch *mismatch) {
    const Format format = mismatch->format;
    const double least = power_of_two(emin_of(format));
    const double rise = real_argument(format, mismatch->in, 2) - real_argument(format, mismatch->in, 0);
    const double got = decode_real(format, mismatch->got);
    return mismatch->rules->may_flush &&
           ((got == 0 && rise < least) || (got == 1 && rise > 0 && span_of(format, mismatch->in) < least));
}

DEFINITION(smoothstep_definition, smoothstep_reference, smoothstep_lane(format, in), WITHIN(0x1p-49, 0x1p-96),
           THREE_REALS, .defined = smoothstep_is_defined, .tolerates = smoothstep_tolerates);
