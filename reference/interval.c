#include "reference/interval.h"

#include <float.h>

#include "reference/portable/pair.h"

// Above the relative error of every screen that a formula calls, and of the doubles here.
#define MARGIN 0x1p-40

// Unlike fmin and fmax, these are single instructions. No NaN reaches them.
static double lesser(double a, double b) {
    return a < b ? a : b;
}

static double greater(double a, double b) {
    return a > b ? a : b;
}

static double largest_size(Interval x) {
    return greater(magnitude(x.least), magnitude(x.most));
}

static Arguments float_arguments(double x, double y) {
    return (Arguments){{encode_real(FLOAT_FORMAT, x), encode_real(FLOAT_FORMAT, y)}};
}

// An upper end, once a subnormal may be flushed and a value past the largest float may overflow.
static double upper_end(double value) {
    if (magnitude(value) < (double)FLT_MIN) {
        return greater(value, 0);
    }
    return value > (double)FLT_MAX ? DOUBLE_INFINITY : value;
}

// Without a branch, since which way a value rounds cannot be predicted.
static uint64_t float_at_or_over(double value) {
    const FloatBits nearest = {.real = (float)value};
    const uint32_t is_under = (double)nearest.real < value;
    return nearest.bits + is_under * (1 - 2 * (nearest.bits >> 31));
}

static double rounded_up(double value) {
    return decode_real(FLOAT_FORMAT, float_at_or_over(upper_end(value)));
}

static Interval joined(Interval x, Interval y) {
    return (Interval){lesser(x.least, y.least), greater(x.most, y.most)};
}

Interval hull(Interval x, Interval y) {
    return is_bounded(x) && is_bounded(y) ? joined(x, y) : any_result;
}

Interval rounded_outward(Interval x) {
    return is_bounded(x) ? (Interval){-rounded_up(-x.least), rounded_up(x.most)} : any_result;
}

// At or over the exact sum, which a double may not hold.
static double upper_sum(double x, double y) {
    const Pair sum = exact_sum(x, y);
    return sum.high + (sum.low > 0) * magnitude(sum.high) * MARGIN;
}

Interval interval_sum(Interval x, Interval y) {
    return is_bounded(x) && is_bounded(y)
               ? rounded_outward((Interval){-upper_sum(-x.least, -y.least), upper_sum(x.most, y.most)})
               : any_result;
}

static Interval spanning(double a, double b) {
    return (Interval){lesser(a, b), greater(a, b)};
}

// Products of floats are exact in double, and other ends have their margin.
Interval interval_product(Interval x, Interval y) {
    return is_bounded(x) && is_bounded(y)
               ? rounded_outward(joined(spanning(x.least * y.least, x.least * y.most),
                                        spanning(x.most * y.least, x.most * y.most)))
               : any_result;
}

// Values near an end may lie in the next binade, where the ulp is twice as large.
static double error_at(double end, Interval exact, Bound bound) {
    const double size = lesser(largest_size(exact), 2 * magnitude(end)) * (1 + MARGIN);
    const double ulp = power_of_two(narrow_target_of(FLOAT_FORMAT, size).ulp_exponent);
    return greater(bound.ulps * ulp, bound.absolute) + size * MARGIN;
}

Interval widened(Interval exact, Bound bound) {
    return (Interval){-upper_end(error_at(exact.least, exact, bound) - exact.least),
                      upper_end(error_at(exact.most, exact, bound) + exact.most)};
}

static Interval widened_by_looser(Interval exact, Bound first, Bound second) {
    return first.force == UNDEFINED || second.force == UNDEFINED
               ? any_result
               : widened(exact,
                         (Bound){greater(first.ulps, second.ulps), greater(first.absolute, second.absolute)});
}

Interval interval_call(const Definition *function, BoundAt *bound_at, Interval x, bool embedded) {
    if (!is_bounded(x)) {
        return any_result;
    }
    const Arguments first = {{float_at_or_over(-x.least) ^ sign_bit(FLOAT_FORMAT)}};
    const Arguments last = {{float_at_or_over(x.most)}};
    const bool is_point = first.bits[0] == last.bits[0];
    const Bound bound = bound_at(FLOAT_FORMAT, first, embedded);
    if (bound.force == UNDEFINED) {
        return any_result;
    }
    const double start = screened_value(function, first);
    const double end = is_point ? start : screened_value(function, last);
    return isfinite(start + end)
               ? widened_by_looser(spanning(start, end), bound,
                                   is_point ? bound : bound_at(FLOAT_FORMAT, last, embedded))
               : any_result;
}

Interval interval_quotient(Interval x, Interval y, BoundAt *bound_at, bool embedded) {
    if (!is_bounded(x) || !is_bounded(y) || (y.least <= 0 && y.most >= 0)) {
        return any_result;
    }
    return widened_by_looser(
        joined(spanning(x.least / y.least, x.least / y.most), spanning(x.most / y.least, x.most / y.most)),
        bound_at(FLOAT_FORMAT, float_arguments(largest_size(x), y.least), embedded),
        bound_at(FLOAT_FORMAT, float_arguments(largest_size(x), y.most), embedded));
}
