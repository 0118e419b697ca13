// The screens of the geometric functions. Half and float have 5 roundings at most, and double is within
// 2^-98.
#include "reference/math/split.h"
#include "reference/vector/geometric.h"

// The products, each as two doubles, are added without error to an expansion whose parts do not overlap
// (Shewchuk, "Adaptive precision floating-point arithmetic", 1997). So the sum of those parts, from the
// smallest, is within 2^-100 however the products cancel.
LANE Truth sum_of_products(Format format, Vectors in) {
    double parts[2 * MOST_DIMENSIONS];
    size_t count = 0;
    double plain = -0.0; // It has the sign of an exact zero.
    for (uint32_t i = 0; i < in.count; i++) {
        const Pair product = exact_product(in.x[i], in.y[i]);
        if (is_wide(format) && in.x[i] != 0 && in.y[i] != 0 &&
            !(magnitude(product.high) > 0x1p-900 && magnitude(product.high) < 0x1p1000)) {
            return unknown_truth();
        }
        plain += product.high;
        for (size_t half = 0; half < (is_wide(format) ? 2 : 1); half++) {
            double carried = half ? product.low : product.high;
            for (size_t k = 0; k < count; k++) {
                const Pair sum = exact_sum(carried, parts[k]);
                parts[k] = sum.low;
                carried = sum.high;
            }
            parts[count++] = carried;
        }
    }
    Pair total = exactly(0);
    for (size_t k = 0; k < count; k++) {
        total = plus(DOUBLE_FORMAT, total, exactly(parts[k]));
    }
    return total.high == 0 ? plain_truth(plain == 0 ? plain : 0) : truth_of(total.high, total.low, 0);
}

// Of x - y, scaled so that its largest lane is in [1, 2). What underflows then is under 2^-1000 of the sum.
// The squares, their sum and its root are within 2^-100.
LANE Truth wide_distance(Vectors in) {
    Pair lanes[MOST_DIMENSIONS];
    double largest = 0, sizes = 0;
    for (uint32_t i = 0; i < in.count; i++) {
        lanes[i] = exact_sum(in.x[i], -in.y[i]);
        if (is_finite(in.x[i]) && is_finite(in.y[i]) && !is_finite(lanes[i].high + lanes[i].low)) {
            return unknown_truth();
        }
        largest = magnitude(lanes[i].high) > largest ? magnitude(lanes[i].high) : largest;
        sizes += magnitude(lanes[i].high);
    }
    if (is_nan(sizes) || is_zero_or_infinite(largest)) {
        return plain_truth(sizes);
    }
    const int64_t exponent = split(DOUBLE_FORMAT, largest).exponent;
    Pair sum = exactly(0);
    for (uint32_t i = 0; i < in.count; i++) {
        const Pair lane = pair_of(scaled(lanes[i].high, -exponent), scaled(lanes[i].low, -exponent));
        sum = plus(DOUBLE_FORMAT, sum, pair_product(lane, lane));
    }
    const Pair root = pair_normalised(square_root(DOUBLE_FORMAT, sum));
    return truth_of(root.high, root.low, exponent);
}

// A double holds the squares of floats. The differences, squares, sums and root add 1 + 1/2 + 3/2 + 1
// roundings.
LANE Truth distance_between(Format format, Vectors in) {
    if (is_wide(format)) {
        return wide_distance(in);
    }
    double sum = 0;
    for (uint32_t i = 0; i < MOST_DIMENSIONS; i++) {
        sum += (in.x[i] - in.y[i]) * (in.x[i] - in.y[i]);
    }
    return plain_truth(sqrt(sum));
}

LANE Truth normalized(Format format, Vectors given) {
    const Vectors in = operand_of_normalize(given);
    const Truth length = distance_between(format, in);
    if (!is_wide(format)) {
        return plain_truth(length.high == 0 ? in.x[in.own] : in.x[in.own] / length.high);
    }
    const Split own = split(DOUBLE_FORMAT, in.x[in.own]);
    if (is_nan(length.high) || own.fraction == 0) {
        return plain_truth(is_nan(length.high) ? length.high : own.fraction);
    }
    const Pair quotient =
        pair_normalised(pair_quotient(exactly(own.fraction), pair_of(length.high, length.low)));
    return truth_of(quotient.high, quotient.low, own.exponent - length.exponent);
}

#define GEOMETRIC_SCREEN(name, truth)                                                            \
    LANE Truth name##_lane(const Subject *subject, Arguments given) {                            \
        if (!holds_the_result(subject, given)) {                                                 \
            return plain_truth(0);                                                               \
        }                                                                                        \
        const Vectors in = vectors_of(subject, given);                                           \
        return truth_for(subject->format, truth);                                                \
    }                                                                                            \
    VECTORISED static Truth name##_one(const Subject *subject, Arguments in) {                   \
        return name##_lane(subject, in);                                                         \
    }                                                                                            \
    static void name##_block(const Subject *subject, const ArgumentBlock *in, TruthBlock *out) { \
        for (size_t i = 0; i < BLOCK_LANES; i++) {                                               \
            store_real_truth(subject->format, out, i, name##_one(subject, arguments_at(in, i))); \
        }                                                                                        \
    }                                                                                            \
    const Screen name = {name##_block, name##_one, WITHIN(0x1p-50, 0x1p-96)}

GEOMETRIC_SCREEN(dot_screen, sum_of_products(subject->format, in));
GEOMETRIC_SCREEN(cross_screen, sum_of_products(subject->format, factors_of_cross(in)));
GEOMETRIC_SCREEN(distance_screen, distance_between(subject->format, in));
GEOMETRIC_SCREEN(normalize_screen, normalized(subject->format, in));
