#include "reference/math/contraction.h"

#include "reference/judge.h"
#include "reference/math/split.h"

// The rounding of a * b, which for half and float is exact in a double. Only those may round toward zero.
LANE uint64_t product_bits(Format format, Arguments in, bool toward_zero) {
    const double product = real_argument(format, in, 0) * real_argument(format, in, 1);
    const uint64_t nearest = encode_real(format, product);
    return nearest - (toward_zero & (magnitude(decode_real(format, nearest)) > magnitude(product)));
}

// Rounding a sum to double first changes nothing in rounding to nearest (see arithmetic.c).
static uint64_t sum_bits(Format format, double x, double y, bool toward_zero) {
    const Pair sum = exact_sum(x, y);
    const uint64_t nearest = encode_real(format, sum.high);
    const double excess = (decode_real(format, nearest) - sum.high) - sum.low;
    return nearest - (toward_zero && (sum.high > 0 ? excess > 0 : excess < 0));
}

bool is_unfused_result(const Mismatch *mismatch) {
    const Format format = mismatch->format;
    const Rules *rules = mismatch->rules;
    const bool toward_zero = rules->rounding == TOWARD_ZERO;
    NAME_ARGUMENTS(format, mismatch->in);
    const double least = power_of_two(emin_of(format));
    const double products[] = {decode_real(format, product_bits(format, mismatch->in, toward_zero)), 0.0,
                               -0.0};
    const bool is_subnormal =
        x != 0 && y != 0 && magnitude(x * y) <= least && signbit(fma(magnitude(x), magnitude(y), -least));
    const bool may_vanish =
        (rules->may_flush && is_subnormal) || (rules->may_give_plus_zero && products[0] == 0);
    bool found = false;
    const size_t count = may_vanish ? 3 : 1;
    for (size_t i = 0; i < count; i++) {
        const double sum = products[i] + z;
        const bool any_zero = sum == 0 ? rules->zeros_unsigned : rules->may_flush && magnitude(sum) < least;
        found = found || same_value(format, sum_bits(format, products[i], z, toward_zero), mismatch->got) ||
                (any_zero && magnitude_bits(format, mismatch->got) == 0);
    }
    return found;
}

// The arguments for which a * b + c is the expression with these signs.
LANE Arguments with_signs(Format format, Arguments in, uint32_t signs) {
    return (Arguments){{in.bits[0] ^ (signs & MINUS_PRODUCT ? sign_bit(format) : 0), in.bits[1],
                        in.bits[2] ^ (signs & MINUS_ADDEND ? sign_bit(format) : 0)}};
}

// The note under OpenCL C's table of ULP values for half lets a device compute in float and keep only storage
// in half. The product is then exact, and the sum is rounded to float and to half.
static bool is_result_in_float(const Mismatch *mismatch) {
    const Format format = mismatch->format;
    const Rules *rules = mismatch->rules;
    NAME_ARGUMENTS(format, mismatch->in);
    bool found = false;
    // Only the embedded profile's float may round toward zero.
    for (int toward_zero = 0; toward_zero <= rules->embedded; toward_zero++) {
        const double sum = decode_real(FLOAT_FORMAT, sum_bits(FLOAT_FORMAT, x * y, z, toward_zero));
        const bool any_zero = sum == 0 ? rules->zeros_unsigned
                                       : rules->may_flush && magnitude(sum) < power_of_two(emin_of(format));
        found |=
            same_value(format, sum_bits(format, sum, -0.0, rules->rounding == TOWARD_ZERO), mismatch->got) ||
            (any_zero && magnitude_bits(format, mismatch->got) == 0);
    }
    return found;
}

// Where infinities are not defined, nor is a product that overflows.
static bool tolerates(Mismatch mismatch, uint32_t signs) {
    const Format format = mismatch.format;
    mismatch.in = with_signs(format, mismatch.in, signs);
    NAME_ARGUMENTS(format, mismatch.in);
    return is_unfused_result(&mismatch) || (format.bits == 16 && is_result_in_float(&mismatch)) ||
           (mismatch.rules->finite_only && is_inf_or_nan_bits(format, encode_real(format, x * y)));
}

static int reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding, uint32_t signs,
                     bool fused) {
    MPFR_DECL_INIT(product, 128);
    MPFR_DECL_INIT(addend, 64);
    mpfr_mul(product, in->x, in->y, MPFR_RNDN);
    if (!fused) {
        Subject multiply = subject_of(&multiply_definition, NULL, in->subject->type);
        multiply.rules.rounding = in->subject->rules.rounding;
        const Truths exact = subject_truths(&multiply, BY_REFERENCE, in->raw);
        mpfr_set_d(product, decode_real(in->format, judge_wanted(&multiply, &exact, 0)), MPFR_RNDN);
    }
    mpfr_mul_si(product, product, signs & MINUS_PRODUCT ? -1 : 1, MPFR_RNDN);
    mpfr_mul_si(addend, in->z, signs & MINUS_ADDEND ? -1 : 1, MPFR_RNDN);
    return mpfr_add(result, product, addend, rounding);
}

// The screens are those of fma and of addition, on these arguments.
LANE Arguments last_step(Format format, Arguments given, uint32_t signs, bool fused, bool toward_zero) {
    const Arguments in = with_signs(format, given, signs);
    return (Arguments){{fused ? in.bits[0] : product_bits(format, in, toward_zero),
                        fused ? in.bits[1] : in.bits[2], in.bits[2]}};
}

static const Screen *last_screen(bool fused) {
    return (fused ? fma_definition : add_definition).screen;
}

LANE void last_steps(Format format, const ArgumentBlock *restrict in, ArgumentBlock *restrict out,
                     uint32_t signs, bool fused, bool toward_zero) {
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        const Arguments step = last_step(format, arguments_at(in, i), signs, fused, toward_zero);
        UNROLLED for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
            out->bits[k][i] = step.bits[k];
        }
    }
}

VECTORISED static void screen_block(const Subject *subject, const ArgumentBlock *in, TruthBlock *out,
                                    uint32_t signs, bool fused) {
    ArgumentBlock steps;
    WITH_CONSTANT_FORMAT(subject->format, last_steps, in, &steps, signs, fused,
                         subject->rules.rounding == TOWARD_ZERO)
    last_screen(fused)->block(subject, &steps, out);
}

static Truth screen_one(const Subject *subject, Arguments in, uint32_t signs, bool fused) {
    return last_screen(fused)->one(
        subject, last_step(subject->format, in, signs, fused, subject->rules.rounding == TOWARD_ZERO));
}

#define STEPS(name, signs, fused)                                                                \
    static int name##_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {  \
        return reference(result, in, rounding, signs, fused);                                    \
    }                                                                                            \
    static void name##_block(const Subject *subject, const ArgumentBlock *in, TruthBlock *out) { \
        screen_block(subject, in, out, signs, fused);                                            \
    }                                                                                            \
    static Truth name##_one(const Subject *subject, Arguments in) {                              \
        return screen_one(subject, in, signs, fused);                                            \
    }                                                                                            \
    static bool name##_tolerates(const Mismatch *mismatch) {                                     \
        return tolerates(*mismatch, signs);                                                      \
    }                                                                                            \
    static const Screen name##_screen = {name##_block, name##_one, ROUNDED_ONCE};

#define ENTRY(name, signs, fused)             \
    [signs] = {ROLE_SAME,                     \
               THREE_REALS,                   \
               .real = name##_reference,      \
               .screen = &name##_screen,      \
               .tolerates = name##_tolerates, \
               .also_tolerated = &((fused) ? uncontracted_definitions : contracted_definitions)[signs]},

// clang-format off
#define EACH_SIGN(entry, name, fused) \
    entry(name##_0, 0, fused) entry(name##_1, 1, fused) entry(name##_2, 2, fused) entry(name##_3, 3, fused)
// clang-format on

EACH_SIGN(STEPS, unfused, false)
EACH_SIGN(STEPS, fused, true)

// OFF has the unfused result alone. ON has either (C99 6.5 and 7.12.2).
const Definition uncontracted_definitions[SIGN_CHOICES] = {EACH_SIGN(ENTRY, unfused, false)};
const Definition contracted_definitions[SIGN_CHOICES] = {EACH_SIGN(ENTRY, fused, true)};
