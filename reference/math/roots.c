// rootn, cbrt, rsqrt and hypot.
#include "reference/math/define.h"
#include "reference/math/kernels.h"

// The exponent log2(x) / n is within 2^-48.8, 2^-75 and at most 149, 1074: 2^-42.1, 2^-65.4 in the result.
// growth() adds 2^-49, 2^-68.
#define ROOT_ERRORS 0x1p-42, 0x1p-65

// Four operations at most.
#define SQUARE_ROOT_ERRORS 0x1p-51, 0x1p-98

LANE Truth nth_root(Format format, double x, int64_t n, Pair inverse) {
    const double size = magnitude(x);
    const bool odd = (n & 1) != 0;
    const Growth root = growth(format, times(format, binary_log(format, reduced_in(format, size)), inverse));
    const double edge = n > 0 ? size : 1 / size;
    const Pair value = choose((size > 0) & (size < DOUBLE_INFINITY), root.whole, exactly(edge));
    const double sign = odd ? with_sign_of(1, x) : blend((n == 0) | (x < 0), DOUBLE_NAN, 1);
    return finished(format, rescaled(value, sign), root.exponent);
}

LANE Truth rootn_lane(Format format, Arguments in) {
    const int64_t n = int_argument(in, 1);
    return nth_root(format, real_argument(format, in, 0), n, pair_reciprocal(to_real(n)));
}

LANE Truth cbrt_at(Format format, double x) {
    return nth_root(format, x, 3, pair_reciprocal(3));
}

// An even power of two brings any double to where its pairs do not underflow.
LANE Truth rsqrt_at(Format format, double x) {
    const int64_t shift = !is_wide(format) ? 0 : x < 1 ? 256 : -256;
    const Pair root = square_root(format, exactly(x * power_of_two(2 * shift)));
    return finished(format, over(format, exactly(1), root), shift);
}

LANE Truth hypot_lane(Format format, Arguments in) {
    const Legs legs = legs_of(format, real_argument(format, in, 0), real_argument(format, in, 1));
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
static Prescription rootn_prescription(Format format, Arguments in) {
    const double x = real_argument(format, in, 0);
    return x == 0 ? PRESCRIBED : isinf(x) ? UNLISTED : BY_BUDGET;
}

static Prescription rsqrt_prescription(Format format, Arguments in) {
    return is_zero_or_infinite(real_argument(format, in, 0)) ? UNLISTED : BY_BUDGET;
}

BINARY_DEFINITION(rootn, ROLE_INT, rootn_prescription, ROOT_ERRORS);
UNARY_DEFINITION(cbrt, mpfr_cbrt, at_zero_or_infinity, ROOT_ERRORS);
UNARY_DEFINITION(rsqrt, reciprocal_root, rsqrt_prescription, SQUARE_ROOT_ERRORS);
BINARY_DEFINITION(hypot, ROLE_SAME, at_either_zero_or_infinity, SQUARE_ROOT_ERRORS);
