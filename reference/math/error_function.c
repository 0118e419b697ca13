// erf and erfc, by the midpoint rule with step h on erfc's integral over the real line, and a term for its
// pole (Hunter and Regan, "A note on the evaluation of the complementary error function", 1972). For x >= 0,
//     erfc(x) = body(x) + 2 / (1 + e^(2 pi x / h))        erf(x) = tanh(pi x / h) - body(x)
//     body(x) = x e^(-x^2) (2h / pi) sum of e^(-t^2) / (t^2 + x^2) over t = h / 2, 3h / 2, ...
#include "reference/math/define.h"
#include "reference/math/kernels.h"

// The rule, cut to 13 or 16 terms, is within 2^-49, 2^-70. The body and the pole's term are within 2^-47,
// 2^-67.5, and erf magnifies that by 12 at most, near 0, where growth() does 4 bits better. The exponent of a
// float's e^(-x^2) adds 2^-45.3.
#define ERRORS 0x1p-42, 0x1p-65

#define STEP 0.4375

// e^-900 is under 2^-1298.
#define FAR 30

// (2h / pi) e^(-t^2). From the ninth on, the terms are under 2^-20 of the sum.
enum { PAIRED_WEIGHTS = 8 };
static const Pair weights[] = {{0x1.0fe1271c89e0dp-2, 0x1.c104220428491p-56},
                               {0x1.72cfb98dccbf5p-3, -0x1.2b88d84a71869p-58},
                               {0x1.58e2fbcc3ca44p-4, 0x1.82a0d79ea23b0p-58},
                               {0x1.b57f8cc4f7984p-6, -0x1.0628a180d2ab8p-62},
                               {0x1.7a7667c59d232p-8, 0x1.4d4442a25bfdap-65},
                               {0x1.be867ae1795b7p-11, 0x1.bc48c9bd166d8p-67},
                               {0x1.67440e7486944p-14, -0x1.6345623fd8d0fp-69},
                               {0x1.8a3dd7cc78d5ep-18, -0x1.6ff8b5d485babp-72},
                               {0x1.2705d4f3821d8p-22},
                               {0x1.2d1c2f839cb97p-27},
                               {0x1.a326f58a6e2bdp-33},
                               {0x1.8de440e9e6300p-39},
                               {0x1.019351659f8afp-45},
                               {0x1.c6d4f0a223841p-53},
                               {0x1.11d9c5232426ap-60},
                               {0x1.c1c33ee2efdc6p-69}};

LANE double node_squared(int32_t k) {
    return (k + 0.5) * (k + 0.5) * STEP * STEP;
}

// Sums its terms as one fraction, so as to divide once.
LANE Pair midpoint_sum(Format format, Pair square) {
    Pair top = exactly(0);
    Pair bottom = exactly(1);
    UNROLLED for (int32_t k = 15; k >= 0; k--) {
        const Format working = k < PAIRED_WEIGHTS ? format : FLOAT_FORMAT;
        const Pair divisor = plus(working, square, exactly(node_squared(k)));
        if (k < 13 || is_wide(format)) {
            top = plus(working, times(working, top, divisor), times(working, weights[k], bottom));
            bottom = times(working, bottom, divisor);
        }
    }
    return over(format, top, bottom);
}

typedef struct {
    Pair body; // In units of 2^exponent.
    int64_t exponent;
    Growth pole; // e^(2 pi x / h)
    Pair pole_divisor;
} Parts;

LANE Parts parts_at(Format format, double size) {
    const Pair x = exactly(clamp_real(size, 0, FAR));
    const Pair square = times(format, x, x);
    const Growth gaussian = growth(format, times(format, square, rescaled(LOG2_E, -1)));
    const Growth pole =
        growth(format, times(format, x, pair_quotient(pair_product(PI, LOG2_E), exactly(STEP / 2))));
    return (Parts){times(format, times(format, x, gaussian.whole), midpoint_sum(format, square)),
                   gaussian.exponent, pole, plus(format, pole.whole, exactly(pole.unit))};
}

// a - b 2^exponent, for an exponent up to 0.
LANE Pair less_scaled(Format format, Pair a, Pair b, int64_t exponent) {
    return plus(format, a, rescaled(b, -power_of_two(clamp_integer(exponent, -200, 0))));
}

LANE Truth erf_at(Format format, double x) {
    const Lifted a = lifted(format, x);
    const Parts parts = parts_at(format, a.size);
    const Pair tanh = over(format, parts.pole.less_one, parts.pole_divisor);
    return finished_odd(format, less_scaled(format, tanh, parts.body, parts.exponent), a);
}

// The pole counts only while it lies inside the rule's strip, up to about pi / h.
LANE Truth erfc_at(Format format, double x) {
    const Parts parts = parts_at(format, lifted(format, x).size);
    const double scale = magnitude(x) < 7 ? power_of_two(clamp_integer(-parts.exponent, 0, 200)) : 0;
    const Pair tail =
        plus(format, parts.body, over(format, exactly(2 * parts.pole.unit * scale), parts.pole_divisor));
    const Pair value = choose(x < 0, less_scaled(format, exactly(2), tail, parts.exponent), tail);
    return finished(format, choose(x == DOUBLE_INFINITY, exactly(0), value), x < 0 ? 0 : parts.exponent);
}

UNARY_DEFINITION(erf, mpfr_erf, at_zero_or_infinity, ERRORS);
UNARY_DEFINITION(erfc, mpfr_erfc, at_infinity, ERRORS);
