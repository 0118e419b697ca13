#include "reference/measure.h"

#include "reference/portable/pair.h"

// How far the true magnitude lies above `units`. The sign is exact.
static double height_above(Target target, double units) {
    return (magnitude(target.high) - units) + target.low * with_sign_of(1, target.high);
}

static Answer is_negative(double value, double slack) {
    return value < -slack ? YES : value >= slack ? NO : UNSURE;
}

static Answer is_positive(double value, double slack) {
    return is_negative(-value, slack);
}

Rounded round_target(Format format, Target target, double slack, Rounding rounding) {
    const uint64_t sign = target.nearest & sign_bit(format);
    const uint64_t size = magnitude_bits(format, target.nearest);
    const double top = power_of_two(format.precision);
    const bool away = rounds_away(rounding, sign != 0);
    const bool toward_zero = rounding != TO_NEAREST_EVEN && !away;
    if (height_above(target, top) > slack) {
        const bool stops_at_largest = toward_zero && !isinf(target.high);
        return (Rounded){target.nearest - (stops_at_largest ? 1 : 0), true};
    }
    const double height = height_above(target, target.whole);
    if (toward_zero) {
        const bool below = height < 0 || size == infinity_bits(format);
        return (Rounded){sign | (size - (below ? 1 : 0)), slack == 0 || magnitude(height) > slack};
    }
    if (away) {
        const bool above = height > 0 && size != infinity_bits(format);
        return (Rounded){sign | (size + (above ? 1 : 0)), slack == 0 || magnitude(height) > slack};
    }
    // `nearest` is right unless high is a tie that low breaks.
    const double past_tie = magnitude(magnitude(target.high) - target.whole) == 0.5 ? target.low * height : 0;
    const bool other_side = past_tie * with_sign_of(1, target.high) > 0;
    const double to_tie = 0.5 - magnitude(height);
    return (Rounded){sign | (other_side ? (height > 0 ? size + 1 : size - 1) : size),
                     slack == 0 || magnitude(to_tie) > slack};
}

Answer subnormal_before_rounding(Format format, Target target, double slack, double ulps) {
    if (target.high == 0) {
        return slack == 0 ? NO : UNSURE;
    }
    if (target.ulp_exponent > etiny_of(format) + 1) {
        return NO;
    }
    const double unit = target.ulp_exponent > etiny_of(format) ? 0.5 : 1;
    const double beyond_budget =
        magnitude(target.high) - power_of_two(format.precision - 1) * unit - ulps * unit;
    return is_negative(beyond_budget + target.low * with_sign_of(1, target.high), slack);
}

// The factors by which the spec's ulp may be finer than the target's. At a power of two it is the gap below.
static Pair ulp_factors(Format format, Target target, double slack) {
    const double bottom = power_of_two(format.precision - 1);
    const bool has_finer = target.ulp_exponent > etiny_of(format);
    const bool has_coarser = target.ulp_exponent < format.emax - (format.precision - 1);
    const Answer above_bottom = has_finer ? is_positive(height_above(target, bottom), slack) : YES;
    const Answer above_top = has_coarser ? is_positive(height_above(target, 2 * bottom), slack) : NO;
    return pair_of(above_bottom == YES ? 1 : 2, above_top != NO ? 0.5 : above_bottom == NO ? 2 : 1);
}

Measurement measure_error(Format format, Target target, double slack, uint64_t got, double ulps,
                          double absolute) {
    const Measurement infinite = {DOUBLE_INFINITY, DOUBLE_INFINITY, NO};
    const Measurement unsure = {0, DOUBLE_INFINITY, UNSURE};
    const double value = decode_real(format, got);
    const Rounded rounded = round_target(format, target, slack, TO_NEAREST_EVEN);
    if (isinf(value) && !rounded.sure && target.whole >= power_of_two(format.precision) - 1) {
        return unsure;
    }
    if (isinf(value) && got == rounded.bits) {
        return (Measurement){0, 0, YES};
    }
    const Answer in_reach =
        isinf(target.high) ? NO
                           : is_negative(height_above(target, power_of_two(format.precision + 1)), 2 * slack);
    if (isnan(value) || in_reach != YES) {
        return in_reach == UNSURE ? unsure : infinite;
    }
    const int stand_in = isinf(value) ? format.emax + 1 : 0;
    const double units =
        ldexp(isinf(value) ? with_sign_of(1, value) : value, stand_in - (int)target.ulp_exponent);
    if (magnitude(units) >= LARGEST_ERROR) {
        const bool near =
            ldexp(absolute, -(int)target.ulp_exponent) > magnitude(units) || magnitude(value) <= absolute;
        return (Measurement){LARGEST_ERROR, LARGEST_ERROR, near ? YES : NO};
    }
    // The distance as an unrounded pair, so that it compares exactly with a budget.
    const Pair gap = exact_sum(units, -target.high);
    const double side = with_sign_of(1, gap.high + (gap.low - target.low));
    const Pair distance = pair_of(side * gap.high, side * (gap.low - target.low));
    const Pair factors = ulp_factors(format, target, slack);
    const double absolute_units = absolute > 0 ? ldexp(absolute, -(int)target.ulp_exponent) : 0;
    const double excess_at_worst = (distance.high - fmax(ulps / factors.high, absolute_units)) + distance.low;
    const double excess_at_best = (distance.high - fmax(ulps / factors.low, absolute_units)) + distance.low;
    const double size = distance.high + distance.low;
    return (Measurement){(size > slack ? size - slack : 0) * factors.low, (size + slack) * factors.high,
                         excess_at_worst <= -slack ? YES
                         : excess_at_best > slack  ? NO
                                                   : UNSURE};
}
