// erf and erfc. For x >= 0, erfc(x) = e^(-x^2) P(t) / (x + 4) with t = 9/8 - 8 / (x + 4), where P is smooth
// and lies between 0.64 and 4. Under 1/2, where 1 - erfc would cancel, erf takes its own series.
#include "reference/math/define.h"
#include "reference/math/kernels.h"

// P is within 2^-48, 2^-66.7, and e^(-x^2) within 2^-49, 2^-68; the exponent of a float's adds 2^-45.3. erf's
// series is within 2^-50, 2^-67.5.
#define ERRORS 0x1p-42, 0x1p-65

// erfc(10) is under 2^-148, and erfc(28) under 2^-1136.
#define ERF_FAR 10
#define ERFC_FAR 28

#define TWO_OVER_ROOT_PI pair_of(0x1.20dd750429b6dp+0, 0x1.1ae3a914fed80p-56)

// Of the polynomial that meets P at the 28 Chebyshev nodes of [-7/8, 7/8], which is within 2^-70 of it. From
// the thirteenth on, the terms add up to under 2^-16; for x from 1/2 to 10, so do those from the eleventh.
enum { TERMS = 28, ERFC_PAIRED_TERMS = 12, ERF_PAIRED_TERMS = 10 };
static const Pair coefficients[TERMS] = {{0x1.3b35b725c71c9p+0, 0x1.55851bd75c105p-57},
                                         {-0x1.32b1220caf334p+0, -0x1.289cb74e8b300p-56},
                                         {0x1.02bfff5f3fe78p+0, -0x1.7fb1a3258975fp-54},
                                         {-0x1.792f364cf2bb8p-1, -0x1.2cc5ba0a6d113p-55},
                                         {0x1.d671b460d55aap-2, 0x1.2d1492c58bdd7p-56},
                                         {-0x1.eccbcbc66a155p-3, 0x1.8166a67e0205ep-58},
                                         {0x1.a267a162030ffp-4, -0x1.5ea9851d82694p-58},
                                         {-0x1.0a65e66cf4c0fp-5, -0x1.ee3a14403c55cp-60},
                                         {0x1.8c9813f769b52p-8, 0x1.73b7ddc8740ffp-64},
                                         {0x1.cb1666b3b6bd3p-12, 0x1.76cd53cdc5236p-68},
                                         {-0x1.69f6ccee8f003p-11, -0x1.59de780149f94p-65},
                                         {0x1.4840e7f09dd81p-13, 0x1.4fe8663cbf159p-67},
                                         {0x1.0d063a0c0af66p-15},
                                         {-0x1.90cef4eaa5172p-16},
                                         {0x1.5098670917949p-21},
                                         {0x1.737482d45bc31p-19},
                                         {-0x1.b4906e52e1664p-22},
                                         {-0x1.598b5d4cf7ff5p-22},
                                         {0x1.43050a44f3f07p-24},
                                         {0x1.65cb174c9106ap-25},
                                         {-0x1.86ce62b8d31f1p-27},
                                         {-0x1.a7cd80f098498p-28},
                                         {0x1.a527b94a7afa7p-30},
                                         {0x1.0f6dea085ecbcp-30},
                                         {-0x1.786b4d965b7cfp-33},
                                         {-0x1.3e58b34625eddp-33},
                                         {0x1.a125ea6a5dd5bp-37},
                                         {0x1.d4aa8c8d55cf5p-37}};

// Even and odd terms apart, which halves the chain.
LANE double plain_terms(double t, int32_t first) {
    double even = coefficients[TERMS - 2].high;
    double odd = coefficients[TERMS - 1].high;
    UNROLLED for (int32_t k = TERMS - 4; k >= first; k -= 2) {
        even = fma(even, t * t, coefficients[k].high);
        odd = fma(odd, t * t, coefficients[k + 1].high);
    }
    return fma(odd, t, even);
}

// No partial sum reaches 5, so a coefficient raised by 16 outweighs the product, and lowering is exact.
LANE Pair smooth_part(Format format, double t, int32_t paired) {
    Pair sum = exactly(plain_terms(t, paired));
    UNROLLED for (int32_t k = paired - 1; k >= 0; k--) {
        const Pair raised = plus_times(plus(format, exactly(16), coefficients[k]), sum, t);
        sum = is_wide(format) ? pair_of(raised.high - 16, raised.low)
                              : exactly(fma(sum.high, t, coefficients[k].high));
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
    const Growth gaussian = growth(format, times(format, times(format, x, x), rescaled(LOG2_E, -1)));
    const Pair divisor = exact_sum(x.high, 4);
    const double t = 1.125 - 8 / divisor.high;
    const double inverse = (1.125 - t) / 8; // Exact.
    const double off = fma(divisor.low, inverse, fma(divisor.high, inverse, -1)) * divisor.high;
    Pair ratio = pair_times(smooth_part(format, t, paired), inverse);
    ratio.low = fma(off, fma(2 * x.high, ratio.high, -TWO_OVER_ROOT_PI.high), ratio.low);
    return (Tail){times(format, gaussian.whole, ratio), gaussian.exponent};
}

LANE double held(double size, double least, double most) {
    return at_most(blend(size < least, least, size), most);
}

LANE Pair less_tail(Format format, double whole, Tail tail) {
    return plus(format, exactly(whole),
                rescaled(tail.value, -power_of_two(clamp_integer(tail.exponent, -200, 0))));
}

LANE Truth erf_at(Format format, double x) {
    // k! (2k + 1)
    static const double divisors[] = {
        1,      3,       10,       42,          216,           1320,           9360,           75600,
        685440, 6894720, 76204800, 918086400.0, 11975040000.0, 168129561600.0, 2528170444800.0};
    const Pair far_out =
        less_tail(format, 1, tail_at(format, held(magnitude(x), 0.5, ERF_FAR), ERF_PAIRED_TERMS));
    const Lifted a = lifted(format, x);
    const Pair size = exactly(a.size);
    const Pair ratio = series(format, rescaled(times(format, size, size), -1), divisors, (Terms){11, 15, 4});
    const Pair near_zero = times(format, times(format, size, TWO_OVER_ROOT_PI), ratio);
    return finished_odd(format, choose(a.size < 0.5, near_zero, far_out), a);
}

LANE Truth erfc_at(Format format, double x) {
    // Under 2^-100, erfc is 1 to within that, and pairs would underflow.
    const Tail tail = tail_at(format, held(magnitude(x), 0x1p-100, ERFC_FAR), ERFC_PAIRED_TERMS);
    const Pair value = choose(x < 0, less_tail(format, 2, tail), tail.value);
    return finished(format, choose(x == DOUBLE_INFINITY, exactly(0), value), x < 0 ? 0 : tail.exponent);
}

UNARY_DEFINITION(erf, mpfr_erf, at_zero_or_infinity, ERRORS);
UNARY_DEFINITION(erfc, mpfr_erfc, at_infinity, ERRORS);
