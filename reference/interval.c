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

static bool is_bounded(Interval x) {
    return isfinite(x.most - x.least);
}

static double largest_size(Interval x) {
    return greater(magnitude(x.least), magnitude(x.most));
}

static Arguments float_arguments(double x, double y) {
    return (Arguments){{encode_real(FLOAT_FORMAT, x), encode_real(FLOAT_FORMAT, y)}};
}

// An upper end, once a subnormal may be flushed and a value past the largest float may overflow.
static double upper_end(double value) {
    return value > (double)FLT_MAX                  ? DOUBLE_INFINITY
           : value < 0 && value > -(double)FLT_MIN ? 0
                                                    : greater(value, -(double)FLT_MAX);
}

static double rounded_up(double value) {
    const double end = upper_end(value);
    const uint64_t nearest = encode_real(FLOAT_FORMAT, end);
    const uint64_t next = end > 0 ? nearest + 1 : nearest - 1;
    return decode_real(FLOAT_FORMAT, decode_real(FLOAT_FORMAT, nearest) < end ? next : nearest);
}

Interval hull(Interval x, Interval y) {
    return isnan(x.least) || isnan(y.least) ? any_result
                                            : (Interval){lesser(x.least, y.least), greater(x.most, y.most)};
}

Interval rounded_outward(Interval x) {
    return isnan(x.least) ? any_result : (Interval){-rounded_up(-x.least), rounded_up(x.most)};
}

// At or over the exact sum, which a double may not hold.
static double upper_sum(double x, double y) {
    const Pair sum = exact_sum(x, y);
    return sum.low > 0 ? sum.high + magnitude(sum.high) * MARGIN : sum.high;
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
    return is_bounded(x) && is_bounded(y) ? rounded_outward(hull(spanning(x.least * y.least, x.least * y.most),
                                                                 spanning(x.most * y.least, x.most * y.most)))
                                          : any_result;
}

// Values near an end may lie in the next binade, where the ulp is twice as large.
static double error_at(double end, Interval exact, Bound bound) {
    const double size = lesser(largest_size(exact), 2 * magnitude(end)) * (1 + MARGIN);
    const double ulp = power_of_two(narrow_target_of(FLOAT_FORMAT, size).ulp_exponent);
    return greater(bound.ulps * ulp, bound.absolute) + lesser(size, FLT_MAX) * MARGIN;
}

Interval widened(Interval exact, Bound bound) {
    return (Interval){-upper_end(error_at(exact.least, exact, bound) - exact.least),
                      upper_end(error_at(exact.most, exact, bound) + exact.most)};
}

static Interval widened_by_looser(Interval exact, Bound first, Bound second) {
    return first.force == UNDEFINED || second.force == UNDEFINED
               ? any_result
               : widened(exact, (Bound){greater(first.ulps, second.ulps), greater(first.absolute, second.absolute)});
}

Interval interval_call(const Definition *function, BoundAt *bound_at, Interval x, bool embedded) {
    if (!is_bounded(x)) {
        return any_result;
    }
    const Interval floats = x.least == x.most ? x : rounded_outward(x);
    const Arguments first = float_arguments(floats.least, 0), last = float_arguments(floats.most, 0);
    const double start = screened_value(function, first);
    const double end = x.least == x.most ? start : screened_value(function, last);
    // Outside the function's domain, or at the pole of a logarithm.
    if (!(start > -DOUBLE_INFINITY && end > -DOUBLE_INFINITY)) {
        return any_result;
    }
    return widened_by_looser(spanning(start, end), bound_at(FLOAT_FORMAT, first, embedded),
                             bound_at(FLOAT_FORMAT, last, embedded));
}

Interval interval_quotient(Interval x, Interval y, BoundAt *bound_at, bool embedded) {
    if (!is_bounded(x) || !is_bounded(y) || (y.least <= 0 && y.most >= 0)) {
        return any_result;
    }
    return widened_by_looser(
        hull(spanning(x.least / y.least, x.least / y.most), spanning(x.most / y.least, x.most / y.most)),
        bound_at(FLOAT_FORMAT, float_arguments(largest_size(x), y.least), embedded),
        bound_at(FLOAT_FORMAT, float_arguments(largest_size(x), y.most), embedded));
}
