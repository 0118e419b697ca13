// The references and bounds of the geometric functions. A length is the distance from 0.
#include "reference/vector/geometric.h"

#include "reference/math/define.h"
#include "reference/vector/flushed.h"

// Any sum of four products of doubles, or of squares of their differences, is exact in this many bits.
enum { EXACT_BITS = 4400 };

static void sum_products(mpfr_ptr sum, Vectors in, bool of_differences) {
    MPFR_DECL_INIT(term, EXACT_BITS);
    mpfr_set_zero(sum, -1);
    for (uint32_t i = 0; i < in.count; i++) {
        mpfr_set_d(term, in.x[i], MPFR_RNDN);
        (of_differences ? mpfr_sub_d : mpfr_mul_d)(term, term, in.y[i], MPFR_RNDN);
        if (of_differences) {
            mpfr_sqr(term, term, MPFR_RNDN);
        }
        mpfr_add(sum, sum, term, MPFR_RNDN);
    }
}

static int products_reference(mpfr_ptr result, Vectors in, mpfr_rnd_t rounding) {
    MPFR_DECL_INIT(sum, EXACT_BITS);
    sum_products(sum, in, false);
    return mpfr_set(result, sum, rounding);
}

static int dot_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    return products_reference(result, vectors_of(in->subject, in->raw), rounding);
}

static int cross_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    return products_reference(result, factors_of_cross(vectors_of(in->subject, in->raw)), rounding);
}

static int distance_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    MPFR_DECL_INIT(sum, EXACT_BITS);
    sum_products(sum, vectors_of(in->subject, in->raw), true);
    return mpfr_sqrt(result, sum, rounding);
}

// The root of a ratio of squares. Truncating the ratio to twice the result's bits moves it past no result's
// square.
static int normalize_reference(mpfr_ptr result, const RealOperands *operands, mpfr_rnd_t rounding) {
    const Vectors in = operand_of_normalize(vectors_of(operands->subject, operands->raw));
    const double own = in.x[in.own];
    MPFR_DECL_INIT(sum, EXACT_BITS);
    MPFR_DECL_INIT(ratio, 2 * TRUTH_BITS);
    sum_products(sum, in, true);
    if (mpfr_zero_p(sum)) {
        return mpfr_set_d(result, own, rounding);
    }
    mpfr_set_d(ratio, own, MPFR_RNDN);
    mpfr_sqr(ratio, ratio, MPFR_RNDN);
    const bool truncated = mpfr_div(ratio, ratio, sum, MPFR_RNDZ) != 0;
    const bool inexact = mpfr_sqrt(result, ratio, MPFR_RNDZ) != 0 || truncated;
    mpfr_setsign(result, result, signbit(own), rounding);
    return !inexact ? 0 : signbit(own) ? 1 : -1;
}

static const Bound not_judged = {0, 0, UNDEFINED};

LANE double in_table(const Subject *subject, uint32_t lanes) {
    const CallBudget *budget = &subject->outputs[0]->call_budgets[subject->type];
    return budget->constant + budget->per_lane * lanes;
}

// The embedded profile sets no bound, and some build options waive it.
LANE Bound as_the_rules_have_it(const Subject *subject, Bound bound) {
    const Rules *rules = &subject->rules;
    if (rules->ceiling_loosens) {
        return (Bound){rules->ceiling, bound.absolute, BINDING};
    }
    return rules->bound.force == UNBOUNDED ? rules->bound : bound;
}

// What one pass over the operands tells.
typedef struct {
    double largest, least; // Of the operands' lanes that are not zero.
    double sum;            // Of the squares of x - y.
} OperandSizes;

LANE OperandSizes sizes_of(Vectors in) {
    OperandSizes sizes = {.least = DOUBLE_INFINITY};
    UNROLLED for (uint32_t i = 0; i < MOST_DIMENSIONS; i++) {
        const double both[] = {magnitude(in.x[i]), magnitude(in.y[i])};
        UNROLLED for (size_t k = 0; k < 2; k++) {
            const double nonzero = blend(both[k] != 0, both[k], DOUBLE_INFINITY);
            sizes.largest = both[k] > sizes.largest ? both[k] : sizes.largest;
            sizes.least = nonzero < sizes.least ? nonzero : sizes.least;
        }
        sizes.sum += (in.x[i] - in.y[i]) * (in.x[i] - in.y[i]);
    }
    return sizes;
}

LANE bool has_nan(OperandSizes sizes) {
    return is_nan(sizes.sum);
}

// The spec's bound allows for no overflow or underflow. So a call is not judged where a product or a sum may
// overflow, and each operation may also be off by a subnormal step, or by what flushing drops.
LANE Bound bound_of_products(const Subject *subject, Vectors operands, OperandSizes sizes, Vectors factors) {
    const Format format = subject->format;
    const double epsilon = power_of_two(1 - (format.bits == 16 ? HALF_FORMAT : FLOAT_FORMAT).precision);
    const double normal = power_of_two(emin_of(format));
    const uint32_t operations = 2 * factors.count - 1;
    const double steps = subject->rules.may_flush ? operations * normal : decode_real(format, operations);
    const double flushed = subject->rules.may_flush && sizes.least < normal ? normal * sizes.largest : 0;
    const double absolute = in_table(subject, operands.count) * epsilon * sizes.largest * sizes.largest;
    double reach = 0;
    UNROLLED for (uint32_t i = 0; i < MOST_DIMENSIONS; i++) {
        reach += magnitude(factors.x[i] * factors.y[i]);
    }
    const double top = decode_real(format, infinity_bits(format) - 2 * (uint64_t)MOST_DIMENSIONS);
    if (has_nan(sizes) || !(reach + absolute < top)) {
        return not_judged;
    }
    const double underflow = steps + factors.count * flushed;
    return as_the_rules_have_it(subject, (Bound){0, absolute + underflow, BINDING});
}

LANE Bound dot_bound(const Subject *subject, Vectors in, OperandSizes sizes) {
    return bound_of_products(subject, in, sizes, in);
}

// The fourth lane is 0 whatever the operands are; no other number is within half an ulp.
LANE Bound cross_bound(const Subject *subject, Vectors in, OperandSizes sizes) {
    if (in.own < 3) {
        return bound_of_products(subject, in, sizes, factors_of_cross(in));
    }
    return subject->rules.finite_only && (isinf(sizes.largest) || has_nan(sizes))
               ? not_judged
               : (Bound){0.5, 0, subject->rules.edge_cases_bind ? BINDING : UNBOUNDED};
}

LANE Bound in_ulps_of_table(const Subject *subject, Vectors in) {
    return as_the_rules_have_it(subject, (Bound){in_table(subject, in.count), 0, BINDING});
}

// Whether the plain sum of the squares, of half or float, is surely finite and at least `margin` times the
// least normal number. A length may also have a sum of 0.
LANE bool is_sum_in_range(const Subject *subject, OperandSizes sizes, double margin) {
    const Format format = subject->format;
    const double top = decode_real(format, infinity_bits(format) - 4 * (uint64_t)MOST_DIMENSIONS);
    return (sizes.sum == 0 && subject->outputs[0]->reduces) ||
           (sizes.sum > margin * power_of_two(emin_of(format)) && sizes.sum < top);
}

// Additional Requirements Beyond C99 TC2: the bound holds where the squares overflow or underflow, and
// normalize returns a vector of zeros as it is. Options that waive edge cases waive both. No clause gives the
// length of a vector with a NaN.
LANE Bound careful_bound(const Subject *subject, Vectors in, OperandSizes sizes) {
    const Rules *rules = &subject->rules;
    const bool reduces = subject->outputs[0]->reduces;
    if ((reduces && has_nan(sizes)) || (rules->finite_only && (isinf(sizes.largest) || has_nan(sizes)))) {
        return not_judged;
    }
    // The margin keeps what subnormal squares lose to a small part of an ulp.
    if (!rules->edge_cases_bind && !rules->accuracy_waived && !is_sum_in_range(subject, sizes, 16)) {
        return not_judged;
    }
    if (!reduces && sizes.largest == 0 && !has_nan(sizes) && rules->edge_cases_bind) {
        return (Bound){0, 0, BINDING};
    }
    return in_ulps_of_table(subject, in);
}

// The fast_ functions sum the squares as they are. Only fast_normalize has a rule for a sum that underflows.
LANE Bound fast_bound(const Subject *subject, Vectors in, OperandSizes sizes) {
    const bool may_underflow = !subject->outputs[0]->reduces && subject->rules.edge_cases_bind;
    const bool is_judged =
        is_sum_in_range(subject, sizes, ABOVE_LEAST_SUM) || (may_underflow && sizes.sum < 1);
    return is_judged ? in_ulps_of_table(subject, in) : not_judged;
}

VECTORISED static void find_sizes(const CallBlock *restrict calls, OperandSizes *restrict sizes) {
    for (size_t n = 0, count = calls->count; n < count; n++) {
        sizes[n] = sizes_of(vectors_at(calls, n, 0));
    }
}

// Defines the bound of one lane, and those of a block.
#define CALL_BOUND(name)                                                                                     \
    static Bound name##_one(const Subject *subject, Arguments given) {                                       \
        const Vectors in = vectors_of(subject, given);                                                       \
        return holds_the_result(subject, given) ? name(subject, in, sizes_of(in)) : not_judged;              \
    }                                                                                                        \
    static void name##_block(const Subject *restrict subject, const ArgumentBlock *in,                       \
                             BoundBlock *restrict out) {                                                     \
        CallBlock calls;                                                                                     \
        OperandSizes sizes[BLOCK_LANES];                                                                     \
        gather_calls(subject, in, &calls);                                                                   \
        find_sizes(&calls, sizes);                                                                           \
        for (size_t lane = 0; lane < BLOCK_LANES; lane++) {                                                  \
            store_bound(out, lane, not_judged);                                                              \
        }                                                                                                    \
        for (uint32_t own = 0; own < calls.results; own++) {                                                 \
            for (size_t n = 0; n < calls.count; n++) {                                                       \
                store_bound(out, calls.first[n] + own, name(subject, vectors_at(&calls, n, own), sizes[n])); \
            }                                                                                                \
        }                                                                                                    \
    }

CALL_BOUND(dot_bound)
CALL_BOUND(cross_bound)
CALL_BOUND(careful_bound)
CALL_BOUND(fast_bound)

// OpenCL C, Relative Error as ULPs, for half, float and double. Its table for double has FLT_EPSILON too.
// clang-format off
#define ULPS(constant, per_lane) {constant, per_lane, #constant " + " #per_lane "n ulp"}
#define PLUS_N(constant) {constant, 1, #constant " + n ulp"}
#define OF_PRODUCTS(constant, per_lane, factor) \
    {{constant, per_lane, factor " max^2 2^-10"}, {constant, per_lane, factor " max^2 2^-23"}, \
     {constant, per_lane, factor " max^2 2^-23"}}
static const CallBudget dot_budgets[] = OF_PRODUCTS(-1, 2, "(2n - 1)");
static const CallBudget cross_budgets[] = OF_PRODUCTS(3, 0, "3");
static const CallBudget length_budgets[] = {ULPS(0.25, 0.5), ULPS(2.75, 0.5), PLUS_N(5.5)};
static const CallBudget distance_budgets[] = {{0, 2, "2n ulp"}, ULPS(2.5, 2), ULPS(5.5, 2)};
static const CallBudget normalize_budgets[] = {PLUS_N(1), PLUS_N(2), PLUS_N(4.5)};
static const CallBudget fast_length_budgets[] = {[TYPE_FLOAT] = PLUS_N(8191.5)};
static const CallBudget fast_distance_budgets[] = {[TYPE_FLOAT] = ULPS(8191.5, 2)};
static const CallBudget fast_normalize_budgets[] = {[TYPE_FLOAT] = PLUS_N(8192)};
// clang-format on

#define GEOMETRIC(name, evaluated_as, bound, also_permitted, to_scalar, ...) \
    const Definition name##_definition = {ROLE_SAME,                         \
                                          __VA_ARGS__,                       \
                                          .real = evaluated_as##_reference,  \
                                          .screen = &evaluated_as##_screen,  \
                                          .tolerates = (also_permitted),     \
                                          .call_bound = bound##_one,         \
                                          .call_bounds = bound##_block,      \
                                          .call_budgets = name##_budgets,    \
                                          .reduces = (to_scalar)}

GEOMETRIC(dot, dot, dot_bound, NULL, true, TWO_REALS);
GEOMETRIC(cross, cross, cross_bound, NULL, false, TWO_REALS);
GEOMETRIC(length, distance, careful_bound, is_careful_result_flushed, true, ONE_REAL);
GEOMETRIC(distance, distance, careful_bound, is_careful_result_flushed, true, TWO_REALS);
GEOMETRIC(normalize, normalize, careful_bound, is_careful_result_flushed, false, ONE_REAL);
GEOMETRIC(fast_length, distance, fast_bound, is_fast_result_flushed, true, ONE_REAL);
GEOMETRIC(fast_distance, distance, fast_bound, is_fast_result_flushed, true, TWO_REALS);
GEOMETRIC(fast_normalize, normalize, fast_bound, is_fast_result_flushed, false, ONE_REAL);
