// rootn, cbrt, rsqrt and hypot.
#include "reference/math/define.h"
#include "reference/math/elementary.h"

// The exponent log2(x) / n is within 2^-48.8, 2^-75 and at most 149, 1074, and the result within ln(2) times
// its absolute error: 2^-42.11, 2^-65.4. exp2_parts adds 2^-50.5, 2^-69.5: 2^-42.1, 2^-65.3 in all.
#define ROOT_ERRORS WITHIN(0x1p-42, 0x1p-65)

// rsqrt is a root and a quotient: 2 u, 26 u^2. hypot's squares are exact, and its root halves the error of
// their sum: 1.5 u, 8 u^2.
#define SQUARE_ROOT_ERRORS WITHIN(0x1p-51, 0x1p-98)

LANE Truth nth_root(Format format, double x, int64_t n) {
    const Pair inverse = pair_reciprocal(to_real(n));
    const double size = magnitude(x);
    const bool odd = (n & 1) != 0;
    const Exp2Parts root =
        exp2_parts(format, times(format, binary_log(format, reduced_in(format, size)), inverse));
    const double edge = n > 0 ? size : 1 / size;
    const Pair value = choose((size > 0) & (size < DOUBLE_INFINITY), root.value, exactly(edge));
    const double sign = odd ? with_sign_of(1, x) : blend((n == 0) | (x < 0), DOUBLE_NAN, 1);
    return finished(format, rescaled(value, sign), root.exponent);
}

// An even power of two brings any double to where its pairs do not underflow.
LANE Truth rsqrt_at(Format format, double x) {
    const int64_t shift = !is_wide(format) ? 0 : x < 1 ? 256 : -256;
    const Pair root = square_root(format, exactly(x * power_of_two(2 * shift)));
    return finished(format, over(format, exactly(1), root), shift);
}

LANE Truth hypot_at(Format format, double x, double y) {
    const Legs legs = legs_of(format, x, y);
    const Pair squares = plus(format, exact_product(legs.y, legs.y), exact_product(legs.x, legs.x));
    const bool infinite = (legs.y == DOUBLE_INFINITY) | (legs.x == DOUBLE_INFINITY);
    return finished(format, choose(infinite, exactly(DOUBLE_INFINITY), square_root(format, squares)),
                    legs.exponent);
}

static int rootn_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    return mpfr_rootn_si(result, in->x, mpfr_get_si(in->y, MPFR_RNDN), rounding);
}

// 1 / sqrt(-0) is -inf, as in IEEE 754, where MPFR gives +inf.
static int reciprocal_root(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    return mpfr_zero_p(x) ? mpfr_ui_div(result, 1, x, rounding) : mpfr_rec_sqrt(result, x, rounding);
}

BINARY_REFERENCE(hypot_reference, mpfr_hypot)

// OpenCL C, Additional Requirements Beyond C99 TC2.
PRESCRIPTION(rootn_prescription, x == 0 ? PRESCRIBED : isinf(x) ? UNLISTED : BY_BUDGET)
PRESCRIPTION(rsqrt_prescription, is_zero_or_infinite(x) ? UNLISTED : BY_BUDGET)

DEFINITION(rootn_definition, rootn_reference, nth_root(format, x, n), ROOT_ERRORS, REAL_AND_INT,
           .prescription = rootn_prescription);
UNARY(cbrt_definition, mpfr_cbrt, nth_root(format, x, 3), ROOT_ERRORS, at_zero_or_infinity);
UNARY(rsqrt_definition, reciprocal_root, rsqrt_at(format, x), SQUARE_ROOT_ERRORS, rsqrt_prescription);
DEFINITION(hypot_definition, hypot_reference, hypot_at(format, x, y), SQUARE_ROOT_ERRORS, TWO_REALS,
           .prescription = at_either_zero_or_infinity);
