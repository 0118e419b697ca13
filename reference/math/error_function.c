// erf and erfc. For x >= 0, erfc(x) = e^(-x^2) P(t) / (x + 4) with t = 9/8 - 8 / (x + 4), where P is smooth
// and lies between 0.64 and 4. Under 1/2, where 1 - erfc would cancel, erf takes its own series.
#include "reference/math/define.h"
#include "reference/math/elementary.h"

// The figures for P are those that tables.py measures; they are not proved.
// Narrow: P's roundings come to 10 u. x + 4 is off by 4 u, which F magnifies 4.6 times at most. e^(-x^2) is
// within 2^-50.5, and its exponent, up to 151 and within 2 u, adds 2^-45.3: 2^-44.9 in all.
// Wide: P is within 2^-70.2, its plain terms are 2^-15.8 and good to 4 u, and e^(-x^2) is within 2^-69.5:
// 2^-66.4.
// 1 - erfc from 1/2 up and 2 - erfc magnify nothing. erf's series leaves out 2^-51.6, 2^-75, and its
// roundings add 4.3 u, or 2 u of the 2^-15.6 from x^8 / 216 on: 2^-50, 2^-67.5.
#define ERRORS WITHIN(0x1p-42, 0x1p-65)

// erfc(10) is under 2^-148, and erfc(28) under 2^-1136.
#define ERF_FAR 10
#define ERFC_FAR 28

#define TWO_OVER_ROOT_PI pair_of(0x1.20dd750429b6dp+0, 0x1.1ae3a914fed80p-56)

// Even and odd terms apart, which halves the chain.
LANE double plain_terms(double t, int32_t first) {
    double even = erfc_highs[ERFC_TERMS - 2];
    double odd = erfc_highs[ERFC_TERMS - 1];
    UNROLLED for (int32_t k = ERFC_TERMS - 4; k >= first; k -= 2) {
        even = fma(even, t * t, erfc_highs[k]);
        odd = fma(odd, t * t, erfc_highs[k + 1]);
    }
    return fma(odd, t, even);
}

// No partial sum reaches 5, so a coefficient raised by 16 outweighs the product, and lowering is exact. Each
// step is within 2^-97 absolute.
LANE Pair smooth_part(Format format, double t, int32_t paired) {
    Pair sum = exactly(plain_terms(t, paired));
    UNROLLED for (int32_t k = paired - 1; k >= 0; k--) {
        const Pair raised =
            plus_times(plus(format, exactly(16), pair_of(erfc_highs[k], erfc_lows[k])), sum, t);
        sum = is_wide(format) ? pair_of(raised.high - 16, raised.low)
                              : exactly(fma(sum.high, t, erfc_highs[k]));
    }
    return sum;
}

// erfc(size) = value * 2^exponent.
typedef struct {
    Pair value;
    int64_t exponent;
} Tail;

// F(x) = P(t) / (x + 4) is taken at a t that is a double, and so at an x that is off by under 2^-46. The
// slope F' = 2 x F - 2 / sqrt(pi) makes up for that, to 2^-88.
LANE Tail tail_at(Format format, double size, int32_t paired) {
    const Pair x = exactly(size);
    const Exp2Parts gaussian = exp2_parts(format, times(format, times(format, x, x), rescaled(LOG2_E, -1)));
    const Pair divisor = exact_sum(x.high, 4);
    const double t = 1.125 - 8 / divisor.high;
    const double inverse = (1.125 - t) / 8; // Exact.
    const double off = fma(divisor.low, inverse, fma(divisor.high, inverse, -1)) * divisor.high;
    Pair ratio = pair_times(smooth_part(format, t, paired), inverse);
    ratio.low = fma(off, fma(2 * x.high, ratio.high, -TWO_OVER_ROOT_PI.high), ratio.low);
    return (Tail){times(format, gaussian.value, ratio), gaussian.exponent};
}

LANE double held(double size, double least, double most) {
    return at_most(blend(size < least, least, size), most);
}

LANE Pair less_tail(Format format, double whole, Tail tail) {
    return plus(format, exactly(whole),
                rescaled(tail.value, -power_of_two(clamp_integer(tail.exponent, -200, 0))));
}

LANE Truth erf_at(Format format, double x) {
    const Pair far_out =
        less_tail(format, 1, tail_at(format, held(magnitude(x), 0.5, ERF_FAR), ERF_PAIRED_TERMS));
    const Lifted a = lifted(format, x);
    const Pair size = exactly(a.size);
    const Pair ratio =
        series(format, rescaled(times(format, size, size), -1), erf_divisors, (SeriesLength){11, 15, 4});
    const Pair near_zero = times(format, times(format, size, TWO_OVER_ROOT_PI), ratio);
    return finished_odd(format, choose(a.size < 0.5, near_zero, far_out), a);
}

LANE Truth erfc_at(Format format, double x) {
    // Under 2^-100, erfc is 1 to within that, and pairs would underflow.
    const Tail tail = tail_at(format, held(magnitude(x), 0x1p-100, ERFC_FAR), ERFC_PAIRED_TERMS);
    const Pair value = choose(x < 0, less_tail(format, 2, tail), tail.value);
    return finished(format, choose(x == DOUBLE_INFINITY, exactly(0), value), x < 0 ? 0 : tail.exponent);
}

UNARY(erf_definition, mpfr_erf, erf_at(format, x), ERRORS, at_zero_or_infinity);
UNARY(erfc_definition, mpfr_erfc, erfc_at(format, x), ERRORS, at_infinity);
