// The screens of the geometric functions. Half and float have 5 roundings at most, and double is within
// 2^-98.
#include <string.h>

#include "reference/math/split.h"
#include "reference/vector/geometric.h"

LANE void gather(Format format, size_t stride, const Subject *subject, const ArgumentBlock *restrict in,
                 CallBlock *restrict calls) {
    const size_t arity = subject->arity, lanes = calls->lanes;
    const uint64_t moves = -(uint64_t)subject->outputs[0]->reduces;
    calls->count = BLOCK_LANES / stride;
    for (size_t n = 0; n < BLOCK_LANES / stride; n++) {
        uint64_t sizes[MOST_DIMENSIONS];
        UNROLLED for (size_t i = 0; i < MOST_DIMENSIONS; i++) {
            const uint64_t given = -(uint64_t)(i < lanes);
            const uint64_t x = i < stride ? in->bits[0][n * stride + i] & given : 0;
            const uint64_t y = i < stride ? in->bits[1][n * stride + i] & given & -(uint64_t)(arity > 1) : 0;
            calls->x[i][n] = decode_real(format, x);
            calls->y[i][n] = decode_real(format, y);
            sizes[i] = size_of_lane(format, 2, (Arguments){{x, y}});
        }
        calls->first[n] = n * stride + (first_largest(sizes) & moves);
    }
}

// The loads vectorise only for a constant stride.
VECTORISED void gather_calls(const Subject *subject, const ArgumentBlock *in, CallBlock *calls) {
    const uint32_t stride = subject->calls.inputs ? subject->calls.stride : 1;
    calls->lanes = subject->calls.inputs ? subject->calls.lanes : 1;
    calls->results = subject->outputs[0]->reduces ? 1 : calls->lanes;
    UNROLLED for (size_t constant = 1; constant <= MOST_DIMENSIONS; constant++) {
        if (stride == constant) {
            WITH_CONSTANT_FORMAT(subject->format, gather, constant, subject, in, calls)
        }
    }
}

// Exact products times 2^-exponent. For double the largest is then near 1, and any that is under 2^-900 is
// raised to about that.
typedef struct {
    Pair each[MOST_DIMENSIONS];
    int64_t exponent;
    bool raised;
} Products;

LANE Products products_of(Format format, Vectors in, uint32_t most) {
    Products products = {.exponent = is_wide(format) ? -FAR_EXPONENT : 0};
    int64_t exponents[MOST_DIMENSIONS] = {0};
    UNROLLED for (uint32_t i = 0; i < most; i++) {
        const Split x = split(format, in.x[i]), y = split(format, in.y[i]);
        products.each[i] =
            is_wide(format) ? exact_product(x.fraction, y.fraction) : exactly(in.x[i] * in.y[i]);
        exponents[i] = is_wide(format) ? x.exponent + y.exponent : 0;
        products.exponent = exponents[i] > products.exponent ? exponents[i] : products.exponent;
    }
    UNROLLED for (uint32_t i = 0; i < most; i++) {
        const int64_t shift = exponents[i] - products.exponent;
        products.raised |= (shift < -900) & (products.each[i].high != 0);
        products.each[i] = rescaled(products.each[i], power_of_two(clamp_integer(shift, -900, 0)));
    }
    return products;
}

// The products, each as two doubles, are added without error to an expansion whose parts do not overlap
// (Shewchuk, "Adaptive precision floating-point arithmetic", 1997). So the sum of those parts, from the
// smallest, is within 2^-100 however the products cancel, unless it is so small that raising shows. `most` is
// a constant, and no less than in.count.
LANE Truth sum_of_products(Format format, Vectors in, uint32_t most) {
    const Products products = products_of(format, in, most);
    const size_t halves = is_wide(format) ? 2 : 1;
    double parts[2 * MOST_DIMENSIONS] = {0};
    double plain = -0.0; // It has the sign of an exact zero.
    UNROLLED for (uint32_t i = 0; i < most; i++) {
        const Pair product = products.each[i];
        plain += blend(i < in.count, product.high, -0.0);
        UNROLLED for (size_t half = 0; half < halves; half++) {
            double carried = half ? product.low : product.high;
            UNROLLED for (size_t k = 0; k < i * halves + half; k++) {
                const Pair sum = exact_sum(carried, parts[k]);
                parts[k] = sum.low;
                carried = sum.high;
            }
            parts[i * halves + half] = carried;
        }
    }
    Pair total = exactly(0);
    UNROLLED for (size_t k = 0; k < most * halves; k++) {
        total = plus(DOUBLE_FORMAT, total, exactly(parts[k]));
    }
    total = choose(total.high == 0, exactly(blend(plain == 0, plain, 0)), total);
    const int64_t exponent = blend_integers(total.high == 0, 0, products.exponent);
    const bool known = !products.raised | (magnitude(total.high) > 0x1p-700);
    return choose_truth(known, truth_of(total.high, total.low, exponent), unknown_truth());
}

// Of x - y, scaled so that its largest lane is in [1, 2). What underflows then is under 2^-1000 of the sum.
// The squares, their sum and its root are within 2^-100.
LANE Truth wide_distance(Vectors in) {
    Pair lanes[MOST_DIMENSIONS];
    double largest = 0, sizes = 0;
    double lost = 0; // NaN once a difference overflows.
    UNROLLED for (uint32_t i = 0; i < MOST_DIMENSIONS; i++) {
        lanes[i] = exact_sum(in.x[i], -in.y[i]);
        lost += blend(is_finite(in.x[i]) & is_finite(in.y[i]), 0 * (lanes[i].high + lanes[i].low), 0);
        largest = blend(magnitude(lanes[i].high) > largest, magnitude(lanes[i].high), largest);
        sizes += magnitude(lanes[i].high);
    }
    const bool regular = (sizes > 0) & is_finite(largest);
    const int64_t exponent = blend_integers(regular, split(DOUBLE_FORMAT, largest).exponent, 0);
    Pair sum = exactly(0);
    UNROLLED for (uint32_t i = 0; i < MOST_DIMENSIONS; i++) {
        const Pair lane = pair_of(scaled(lanes[i].high, -exponent), scaled(lanes[i].low, -exponent));
        sum = plus(DOUBLE_FORMAT, sum, pair_product(lane, lane));
    }
    const Pair root = choose(regular, pair_normalised(square_root(DOUBLE_FORMAT, sum)), exactly(sizes));
    return choose_truth(is_nan(lost), unknown_truth(), truth_of(root.high, root.low, exponent));
}

// A double holds the squares of floats. The differences, squares, sums and root add 1 + 1/2 + 3/2 + 1
// roundings.
LANE Truth distance_between(Format format, Vectors in) {
    if (is_wide(format)) {
        return wide_distance(in);
    }
    double sum = 0;
    UNROLLED for (uint32_t i = 0; i < MOST_DIMENSIONS; i++) {
        sum += (in.x[i] - in.y[i]) * (in.x[i] - in.y[i]);
    }
    return plain_truth(sqrt(sum));
}

LANE Truth over_distance(Format format, Vectors in, double lane) {
    const Truth length = distance_between(format, in);
    const double divisor = blend(length.high == 0, 1, length.high); // Zeros come back as they are.
    if (!is_wide(format)) {
        return plain_truth(lane / divisor);
    }
    const Split own = split(DOUBLE_FORMAT, lane);
    return finished(format, pair_quotient(exactly(own.fraction), pair_of(divisor, length.low)),
                    own.exponent - length.exponent);
}

LANE Truth normalized(Format format, Vectors given) {
    const Vectors in = operand_of_normalize(given);
    return over_distance(format, in, lane_at(in.x, in.own));
}

VECTORISED Truth screened_distance(Format format, Vectors in) {
    return truth_for(format, distance_between(format, in));
}

VECTORISED Truth screened_over_distance(Format format, Vectors in, double lane) {
    return truth_for(format, over_distance(format, in, lane));
}

// Finds result `own` of each call, in the calls' order.
typedef void CallLoop(Format format, const CallBlock *calls, uint32_t own, TruthBlock *out);

// A lane that holds no result gets 0.
static void screen_calls(CallLoop *loop, const Subject *subject, const ArgumentBlock *in, TruthBlock *out) {
    const Format format = subject->format;
    CallBlock calls;
    TruthBlock found;
    gather_calls(subject, in, &calls);
    memset(out, 0, offsetof(TruthBlock, integer));
    for (uint32_t own = 0; own < calls.results; own++) {
        loop(format, &calls, own, &found);
        for (size_t n = 0; n < calls.count; n++) {
            store_real_truth(format, out, calls.first[n] + own, real_truth_at(format, &found, n));
        }
    }
}

#define GEOMETRIC_SCREEN(name, truth)                                                                \
    LANE Truth name##_lane(Format format, Vectors in) {                                              \
        return truth_for(format, truth);                                                             \
    }                                                                                                \
    VECTORISED static Truth name##_one(const Subject *subject, Arguments in) {                       \
        return holds_the_result(subject, in) ? name##_lane(subject->format, vectors_of(subject, in)) \
                                             : plain_truth(0);                                       \
    }                                                                                                \
    LANE void name##_each(Format format, const CallBlock *restrict calls, uint32_t own,              \
                          TruthBlock *restrict out) {                                                \
        for (size_t n = 0, count = calls->count; n < count; n++) {                                   \
            store_real_truth(format, out, n, name##_lane(format, vectors_at(calls, n, own)));        \
        }                                                                                            \
    }                                                                                                \
    VECTORISED static void name##_loop(Format format, const CallBlock *calls, uint32_t own,          \
                                       TruthBlock *out) {                                            \
        WITH_CONSTANT_FORMAT(format, name##_each, calls, own, out)                                   \
    }                                                                                                \
    static void name##_block(const Subject *subject, const ArgumentBlock *in, TruthBlock *out) {     \
        screen_calls(name##_loop, subject, in, out);                                                 \
    }                                                                                                \
    const Screen name = {name##_block, name##_one, WITHIN(0x1p-50, 0x1p-96)}

GEOMETRIC_SCREEN(dot_screen, sum_of_products(format, in, MOST_DIMENSIONS));
GEOMETRIC_SCREEN(cross_screen, sum_of_products(format, factors_of_cross(in), 2));
GEOMETRIC_SCREEN(distance_screen, distance_between(format, in));
GEOMETRIC_SCREEN(normalize_screen, normalized(format, in));
