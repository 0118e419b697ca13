// tgamma, lgamma, and the sign that lgamma_r stores.
#include "reference/math/define.h"
#include "reference/math/elementary.h"
#include "reference/subject.h"

#define LOG_ROOT_TWO_PI pair_of(0x1.d67f1c864beb5p-1, -0x1.65b5a1b7ff5dfp-55)

// log(gamma(a + 10)) by Stirling's series, which is off by less than the first term left out, here
// 2^-50.5, 2^-71.9. The plain terms of double are 2^-18.5 and good to 3 u, so the series is within
// 2^-50, 2^-69 absolute. The rest is within 2^-48, 2^-74 of `power`: its logarithm's 2^-48.5, 2^-75, and for
// half and float 8 u of roundings.
LANE Pair log_gamma_ten_on(Format format, double a) {
    const Pair z = exact_sum(a, 10);
    const Pair inverse = over(format, exactly(1), z);
    const Pair correction =
        times(format, inverse,
              series(format, times(format, inverse, inverse), stirling_divisors, (SeriesLength){6, 12, 1}));
    const Pair power = times(format, exact_sum(a, 9.5), log_one_plus(format, exact_sum(a, 9), 0));
    return plus(format, plus(format, power, rescaled(z, -1)), plus(format, correction, LOG_ROOT_TWO_PI));
}

// gamma(a + 10) / gamma(a + 1), from the factors a + j and a + 10 - j together. Nothing cancels: 18 u.
LANE Pair rising_product(Format format, double a) {
    const Pair common = times(format, exactly(a), exact_sum(a, 10));
    Pair product = exact_sum(a, 5);
    UNROLLED for (int32_t j = 1; j < 5; j++) {
        product = times(format, product, plus(format, common, exactly(j * (10 - j))));
    }
    return product;
}

LANE bool is_pole(double x) {
    return (x <= 0) & (nearest_whole(x) == x);
}

// gamma(-a) = -pi / (sinpi(a) gamma(a + 1)). Beyond 200 either way, the value is far outside every format.
LANE Truth tgamma_at(Format format, double x) {
    const Lifted a = lifted(format, x);
    const double size = at_most(a.size, 200);
    const Exp2Parts power =
        exp2_parts(format, times(format, log_gamma_ten_on(format, size), rescaled(LOG2_E, a.sign)));
    const Pair product = rising_product(format, size);
    const Pair top =
        times(format, power.value, choose(x < 0, times(format, product, rescaled(PI, -1)), exactly(1)));
    const Pair bottom = choose(x < 0, sine(format, quarters_of_half_turns(format, a.size), 0),
                               times(format, product, exactly(size)));
    const double edge = x < 0 ? DOUBLE_NAN : with_sign_of(DOUBLE_INFINITY, x);
    return finished(format,
                    choose(is_pole(x) | (x == DOUBLE_INFINITY), exactly(edge), over(format, top, bottom)),
                    power.exponent - a.exponent);
}

// Where the result is in range, |x| is under 43, 185, and `power` in log_gamma_ten_on under 220, 1030. The
// result's error is that logarithm's absolute one: 2^-40.2, 2^-64. The product, the sine and the rest add
// 2^-47, 2^-67.5.
UNARY(tgamma_definition, mpfr_gamma, tgamma_at(format, x), WITHIN(0x1p-39, 0x1p-63), at_zero_or_infinity);

// The same formulas as a difference of two logarithms. The first is 12.8 or more, and the power in it at most
// 1.71 times that: it is within 2^-47.2, 2^-71.9. The second is within 2^-48.5, 2^-75 of itself, plus the
// divisor's 2^-47.7, 2^-69 as an absolute error. Where they cancel, that comes to 2^-46, 2^-71 of the first,
// so to 2^-36, 2^-59 of a difference that keeps 2^-10, 2^-12 of it. Elsewhere, which is beside a zero, and
// near overflow, this gives NaN. From 2^80 up the second logarithm is under 2^-76 of the first, and can be
// held.
LANE Truth lgamma_clear_of_zeros_at(Format format, double x) {
    const Lifted a = lifted(format, x);
    const Pair first = log_gamma_ten_on(format, a.size);
    const double held = blend(a.size < 0x1p80, a.size, 0x1p80);
    const Pair wave = sine(format, quarters_of_half_turns(format, a.size), 0);
    const Pair reflection = over(format, PI, rescaled(wave, with_sign_of(1, wave.high)));
    const Pair divisor =
        times(format, rising_product(format, held), choose(x < 0, reflection, exactly(held)));
    Reduced parts = reduced_normal(divisor.high);
    parts.exponent += to_real(a.exponent) * a.sign;
    const Pair second = natural_log(format, parts, is_wide(format) ? divisor.low / divisor.high : 0);
    const Pair value = rescaled(plus(format, first, rescaled(second, -1)), a.sign);
    const bool clear =
        (magnitude(value.high) > first.high * (is_wide(format) ? 0x1p-12 : 0x1p-10)) & (a.size < 0x1p1010);
    return finished(
        format, choose(clear & !is_pole(x), value, exactly(blend(is_pole(x), DOUBLE_INFINITY, DOUBLE_NAN))),
        0);
}

SCREEN(lgamma_clear_of_zeros_screen, lgamma_clear_of_zeros_at(format, x), WITHIN(0x1p-36, 0x1p-59));

static int lgamma_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    int sign = 0;
    return mpfr_lgamma(result, &sign, in->x, rounding);
}

// What lgamma_clear_of_zeros leaves. From 2^1010 up, lgamma is x (log(x) - 1) to within 2^-1000:
// 2^-48, 2^-74.
// Beside a zero of the table, d is exact and the series, as tables.py measures it, within 2^-43, 2^-61.1. For
// double, the higher terms are 2^-6.1 of the sum and good to 1.1 u, the rounding of the first of them:
// 2^-58.7 in all. `value` is at most half of slope d, and cancels against it only where d is a few ulps and
// those errors vanish.
// The other zeros lie so near poles that MPFR can take the few inputs beside them.
VECTORISED static Truth lgamma_elsewhere(Format format, double x) {
    if (!(x < 0x1p1010)) {
        const Pair factor = plus(format, natural_log(format, reduced_normal(x), 0), exactly(-1));
        return truth_for(format, finished(format, times(format, exactly(x * 0x1p-64), factor), 64));
    }
    for (size_t i = 0; i < sizeof lgamma_zeros / sizeof *lgamma_zeros; i++) {
        const double d = x - lgamma_zeros[i].at, *higher = lgamma_zeros[i].higher;
        if (magnitude(d * lgamma_zeros[i].slope.high) < 0x1p-5) {
            double rest = 0;
            UNROLLED for (int32_t k = LGAMMA_HIGHER_TERMS - 1; k > 0; k--) {
                rest = fma(rest, d, higher[k]);
            }
            const Pair slope = plus_times(lgamma_zeros[i].slope, ordered_sum(higher[0], d * rest), d);
            return finished(format, plus(DOUBLE_FORMAT, lgamma_zeros[i].value, pair_times(slope, d)), 0);
        }
    }
    MPFR_DECL_INIT(value, 64);
    mpfr_set_d(value, x, MPFR_RNDN);
    lgamma_reference(value, &(RealOperands){.x = value}, MPFR_RNDN);
    return truth_for(format, truth_rounded_to_odd(value, false));
}

static Truth lgamma_one(const Subject *subject, Arguments in) {
    const Format format = subject->format;
    const Truth truth = lgamma_clear_of_zeros_screen.one(subject, in);
    return isnan(truth.high) ? lgamma_elsewhere(format, real_argument(format, in, 0)) : truth;
}

static void lgamma_block(const Subject *subject, const ArgumentBlock *in, TruthBlock *out) {
    const Format format = subject->format;
    lgamma_clear_of_zeros_screen.block(subject, in, out);
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        if (isnan(out->high[i])) {
            store_real_truth(format, out, i, lgamma_elsewhere(format, decode_real(format, in->bits[0][i])));
        }
    }
}

static const Screen lgamma_screen = {lgamma_block, lgamma_one, WITHIN(0x1p-36, 0x1p-58)};

// C99 F.9.5.3.
PRESCRIBED_WHERE(lgamma_prescription, is_pole(x) || x == 1 || x == 2 || isinf(x))

WITH_SCREEN(lgamma_definition, lgamma_reference, lgamma_screen, ONE_REAL,
            .prescription = lgamma_prescription);

// OpenCL C, Additional Requirements Beyond C99 TC2: 0 at zero and the negative integers.
static int gamma_sign_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    MPFR_DECL_INIT(rough, 8);
    int sign = 0;
    mpfr_lgamma(rough, &sign, in->x, rounding);
    const bool signless = mpfr_nan_p(in->x) || (mpfr_sgn(in->x) <= 0 && mpfr_inf_p(rough));
    return mpfr_set_si(result, signless ? 0 : sign, rounding);
}

// Negative from each odd negative integer up to the next integer.
LANE int64_t gamma_sign_at(double x) {
    const bool negative = x < 0 && fma(-2, rint(x * 0.5), x) < 0;
    return is_pole(x) || is_nan(x) ? 0 : negative ? -1 : 1;
}

// Nothing gives gamma a sign at -inf or NaN, so any of the three will do.
static bool gamma_sign_tolerates(const Mismatch *mismatch) {
    const int32_t got = (int32_t)mismatch->got;
    return !(real_argument(mismatch->format, mismatch->in, 0) > -DOUBLE_INFINITY) && got >= -1 && got <= 1;
}

// What lgamma_r stores.
WHOLE_DEFINITION(gamma_sign_definition, gamma_sign_reference, gamma_sign_at(x), ROLE_INT, ONE_REAL,
                 .tolerates = gamma_sign_tolerates);
