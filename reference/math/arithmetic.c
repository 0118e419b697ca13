// The operations of IEEE 754. For half and float, a double has over twice their precision, so their products
// are exact, and rounding a quotient or root to double first changes nothing (Figueroa, "When is double
// rounding innocuous?", 1995). For double, the screens round once and find what that dropped, with the
// exponent kept apart.
#include "reference/math/contraction.h"
#include "reference/math/split.h"

BINARY_REFERENCE(add_reference, mpfr_add)
BINARY_REFERENCE(subtract_reference, mpfr_sub)
BINARY_REFERENCE(multiply_reference, mpfr_mul)
BINARY_REFERENCE(divide_reference, mpfr_div)
BINARY_REFERENCE(fdim_reference, mpfr_dim)
UNARY_REFERENCE(sqrt_reference, mpfr_sqrt)

static int reciprocal_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    return mpfr_ui_div(result, 1, in->x, rounding);
}

static int fma_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    return mpfr_fma(result, in->x, in->y, in->z, rounding);
}

// The neighbour of high on the side of low.
LANE double toward_low(Pair value) {
    return double_of(bits_of(value.high) + 1 - 2 * ((bits_of(value.high) ^ bits_of(value.low)) >> 63));
}

// The low part of a zero, an infinity or a NaN may be NaN.
LANE Pair without_stray_low(Pair value) {
    return pair_of(value.high, blend(is_finite(value.low), value.low, 0));
}

// Rounding a sum to odd keeps its side of every number and tie of half and float.
LANE Truth sum_to_odd(double x, double y) {
    const Pair sum = without_stray_low(exact_sum(x, y));
    const double odd = (bits_of(sum.high) & 1) != 0 ? sum.high : toward_low(sum);
    return plain_truth(sum.low != 0 ? odd : sum.high);
}

// A subnormal result is rounded a second time. Where high is a tie for that and low breaks it, high moves
// off.
LANE Truth rounded_once(Pair raw, int64_t exponent) {
    const Pair value = without_stray_low(raw);
    const int64_t dropped = clamp_integer(-1022 - exponent - exponent_of(value.high), 0, 54);
    const double units =
        double_of((bits_of(value.high) & DOUBLE_FRACTION) | bits_of(1.0)) * power_of_two(52 - dropped);
    const bool broken_tie = (magnitude(units - nearest_whole(units)) == 0.5) & (value.low != 0);
    const double high = blend(broken_tie, toward_low(value), value.high);
    return truth_of(high, blend(broken_tie, value.low - (high - value.high), value.low), exponent);
}

// A sum that is subnormal is exact. Large operands are scaled down; beside one, a tiny one counts only by its
// sign.
LANE Truth sum_of(Format format, double x, double y) {
    if (!is_wide(format)) {
        return sum_to_odd(x, y);
    }
    const bool large = (magnitude(x) > 0x1p1000) | (magnitude(y) > 0x1p1000);

    const Pair sum = without_stray_low(exact_sum(x * blend(large & (magnitude(x) > 1), 0.25, 1),
                                                 y * blend(large & (magnitude(y) > 1), 0.25, 1)));
    return truth_of(sum.high, sum.low, large ? 2 : 0);
}

LANE Truth multiply_lane(Format format, Arguments in) {
    const Split x = split_argument(format, in, 0), y = split_argument(format, in, 1);
    return is_wide(format) ? rounded_once(exact_product(x.fraction, y.fraction), x.exponent + y.exponent)
                           : plain_truth(real_argument(format, in, 0) * real_argument(format, in, 1));
}

LANE Truth quotient_of(Format format, double dividend, double divisor) {
    if (!is_wide(format)) {
        return plain_truth(dividend / divisor);
    }
    const Split x = split(format, dividend), y = split(format, divisor);
    const double high = x.fraction / y.fraction;
    return rounded_once(pair_of(high, fma(-high, y.fraction, x.fraction) / y.fraction),
                        x.exponent - y.exponent);
}

LANE Truth sqrt_lane(Format format, Arguments in) {
    if (!is_wide(format)) {
        return plain_truth(sqrt(real_argument(format, in, 0)));
    }
    const Split x = split_argument(format, in, 0);
    const Pair root =
        without_stray_low(square_root(format, exactly(x.fraction * power_of_two(x.exponent & 1))));
    return truth_of(root.high, root.low, x.exponent >> 1);
}

// The error of an fma is the sum of two doubles (Boldo and Muller, "Exact and approximated error of the FMA",
// 2011). A term that is over 300 binades under the other counts only by its sign.
LANE Truth wide_fma(Split x, Split y, Split z) {
    const int64_t lead = x.exponent + y.exponent - z.exponent;
    const double factor = x.fraction * power_of_two(clamp_integer(lead, -300, 0));
    const double addend = z.fraction * power_of_two(clamp_integer(-lead, -300, 0));
    const double high = fma(factor, y.fraction, addend);
    const Pair product = exact_product(factor, y.fraction);
    const Pair lower = exact_sum(addend, product.low);
    const Pair upper = exact_sum(product.high, lower.high);
    return rounded_once(pair_of(high, ((upper.high - high) + upper.low) + lower.low),
                        z.exponent + (lead > 0 ? lead : 0));
}

LANE Truth fma_lane(Format format, Arguments in) {
    return is_wide(format) ? wide_fma(split_argument(format, in, 0), split_argument(format, in, 1),
                                      split_argument(format, in, 2))
                           : sum_to_odd(real_argument(format, in, 0) * real_argument(format, in, 1),
                                        real_argument(format, in, 2));
}

// The product may be rounded before the sum. Half and double have that bound only through SPIR-V.
static bool mad_tolerates(const Mismatch *mismatch) {
    const bool has_bound =
        mismatch->format.bits == FLOAT_FORMAT.bits || is_rounded_only(mismatch->rules->bound);
    return has_bound && is_unfused_result(mismatch);
}

DEFINITION(add_definition, add_reference, sum_of(format, x, y), ROUNDED_ONCE, TWO_REALS);
DEFINITION(subtract_definition, subtract_reference, sum_of(format, x, -y), ROUNDED_ONCE, TWO_REALS);
DEFINITION(multiply_definition, multiply_reference, multiply_lane(format, in), ROUNDED_ONCE, TWO_REALS);
DEFINITION(divide_definition, divide_reference, quotient_of(format, x, y), ROUNDED_ONCE, TWO_REALS,
           POWERS_OF_TWO(at_either_zero_or_infinity));
DEFINITION(reciprocal_definition, reciprocal_reference, quotient_of(format, 1, x), ROUNDED_ONCE, ONE_REAL,
           POWERS_OF_TWO(at_zero_or_infinity));
DEFINITION(sqrt_definition, sqrt_reference, sqrt_lane(format, in), ROUNDED_ONCE, ONE_REAL,
           POWERS_OF_TWO(at_zero_or_infinity));
DEFINITION(fdim_definition, fdim_reference, choose_truth(x <= y, plain_truth(0), sum_of(format, x, -y)),
           ROUNDED_ONCE, TWO_REALS);

SCREEN(fma_screen, fma_lane(format, in), ROUNDED_ONCE);
WITH_SCREEN(fma_definition, fma_reference, fma_screen, THREE_REALS);
WITH_SCREEN(mad_definition, fma_reference, fma_screen, THREE_REALS, .tolerates = mad_tolerates,
            .also_tolerated = uncontracted_definitions);
