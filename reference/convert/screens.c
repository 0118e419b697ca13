#include "reference/convert/screens.h"

#include "reference/convert/rules.h"
#include "reference/portable/pair.h"

// Exact, as the sum of the integer's two halves.
LANE Truth integer_as_pair(Format format, uint64_t bits) {
    const uint64_t whole = (uint64_t)decode_integer(format, bits);
    const Format upper = {.bits = 32, .is_signed = format.is_signed};
    const Pair sum = exact_sum(to_real(decode_integer(upper, whole >> 32)) * 0x1p32,
                               to_real((int64_t)(whole & UINT32_MAX)));
    return truth_of(sum.high, sum.low, 0);
}

// One double, rounded to odd: within 2^-52, and on the true value's side of every float and tie.
LANE Truth rounded_to_odd(Truth truth) {
    const uint64_t bits = bits_of(truth.high);
    const uint64_t truncated = bits - ((bits ^ bits_of(truth.low)) >> 63);
    return plain_truth(truth.low != 0 ? double_of(truncated | 1) : truth.high);
}

LANE Truth value_lane(Format source, bool to_double, uint64_t bits) {
    if (is_real(source)) {
        return plain_truth(decode_real(source, bits));
    }
    if (source.bits < 64) {
        return plain_truth(to_real(decode_integer(source, bits)));
    }
    return to_double ? integer_as_pair(source, bits) : rounded_to_odd(integer_as_pair(source, bits));
}

// Each step is exact. 64 bits go in two halves, since to_integer takes 51.
LANE uint64_t real_to_integer(double x, Format result, Rounding rounding, bool wide) {
    const double limit = integer_limit(result);
    const double inside =
        is_nan(x) ? 0 : clamp_real(x, (double)least_integer(result), wide ? limit : limit - 1);
    const double nearest = nearest_whole(inside);
    const double if_positive = rounding == TOWARD_POSITIVE ? 1 : 0;
    const double if_negative = rounding == TOWARD_NEGATIVE ? 1 : 0;
    const double if_zero = rounding == TOWARD_ZERO ? 1 : 0;
    // The step from the nearest integer for a value above it, and for one below it.
    const double up = if_positive + (inside < 0 ? if_zero : 0);
    const double down = if_negative + (inside > 0 ? if_zero : 0);
    const double whole = nearest + (inside > nearest ? up : 0) - (inside < nearest ? down : 0);
    if (!wide) {
        return (uint64_t)to_integer(whole);
    }
    const int64_t upper = to_integer(whole * 0x1p-32);
    const uint64_t bits = ((uint64_t)upper << 32) + (uint64_t)to_integer(whole - to_real(upper) * 0x1p32);
    return whole >= limit ? greatest_integer(result) : bits;
}

// Ranks are in the order of values, so a limit in the source's type clamps whatever its sign.
LANE uint64_t integer_to_integer(Format source, Range kept, uint64_t bits) {
    const uint64_t sign = source.is_signed ? sign_bit(source) : 0;
    const uint64_t rank = bits ^ sign;
    const uint64_t raised = rank < kept.least ? kept.least : rank;
    return (raised > kept.most ? kept.most : raised) - sign;
}

// Runs the statement for each lane i of the block, whose argument is `bits`.
#define EACH_LANE(statement)                                               \
    for (size_t row = 0; row < BLOCK_ROWS; row += 2) {                     \
        look_ahead(&out->ahead, row, 2);                                   \
        for (size_t i = row * ROW_LANES; i < (row + 2) * ROW_LANES; i++) { \
            const uint64_t bits = in->bits[0][i];                          \
            statement;                                                     \
        }                                                                  \
    }

LANE void value_loop(Format source, bool to_double, const ArgumentBlock *restrict in,
                     TruthBlock *restrict out) {
    if (to_double) {
        EACH_LANE(store_real_truth(DOUBLE_FORMAT, out, i, value_lane(source, true, bits)))
    } else {
        EACH_LANE(out->high[i] = value_lane(source, false, bits).high)
    }
}

VECTORISED static void value_block(const Subject *subject, const ArgumentBlock *restrict in,
                                   TruthBlock *restrict out) {
    const Format source = subject->argument_formats[0];
    const bool to_double = subject->output_formats[0].bits == 64;
    if (is_real(source)) {
        WITH_CONSTANT_FORMAT(source, value_loop, to_double, in, out)
    } else if (source.bits < 64) {
        value_loop((Format){source.bits & 63, 0, 0, source.is_signed}, to_double, in, out);
    } else {
        value_loop((Format){64, 0, 0, source.is_signed}, to_double, in, out);
    }
}

static Truth value_one(const Subject *subject, Arguments in) {
    return value_lane(subject->argument_formats[0], subject->output_formats[0].bits == 64, in.bits[0]);
}

const Screen value_screen = {value_block,           value_one, 0x1p-52, 0, .rounds_correctly = true,
                             .rounds_any_way = true};

LANE void real_loop(Format source, Format result, Rounding rounding, const ArgumentBlock *restrict in,
                    TruthBlock *restrict out) {
    if (result.bits == 64) {
        EACH_LANE(out->integer[i] = real_to_integer(decode_real(source, bits), result, rounding, true))
    } else {
        EACH_LANE(out->integer[i] = real_to_integer(decode_real(source, bits), result, rounding, false))
    }
}

static Range ranks_kept(const Subject *subject, bool saturates) {
    return saturates ? integers_in_range(subject->argument_formats[0], subject->output_formats[0])
                     : (Range){.most = UINT64_MAX};
}

VECTORISED static void integer_block(const Subject *subject, bool saturates, const ArgumentBlock *restrict in,
                                     TruthBlock *restrict out) {
    const Format source = subject->argument_formats[0];
    if (is_real(source)) {
        WITH_CONSTANT_FORMAT(source, real_loop, subject->output_formats[0], subject->rules.rounding, in, out)
    } else {
        const Range kept = ranks_kept(subject, saturates);
        EACH_LANE(out->integer[i] = integer_to_integer(source, kept, bits))
    }
}

static Truth integer_one(const Subject *subject, bool saturates, Arguments in) {
    const Format source = subject->argument_formats[0];
    const Format result = subject->output_formats[0];
    return integer_truth(is_real(source)
                             ? real_to_integer(decode_real(source, in.bits[0]), result,
                                               subject->rules.rounding, result.bits == 64)
                             : integer_to_integer(source, ranks_kept(subject, saturates), in.bits[0]));
}

#define TO_INTEGER_SCREEN(name, saturates)                                                       \
    static void name##_block(const Subject *subject, const ArgumentBlock *in, TruthBlock *out) { \
        integer_block(subject, saturates, in, out);                                              \
    }                                                                                            \
    static Truth name##_one(const Subject *subject, Arguments in) {                              \
        return integer_one(subject, saturates, in);                                              \
    }                                                                                            \
    const Screen name##_screen = {name##_block, name##_one, .rounds_correctly = true}

TO_INTEGER_SCREEN(saturated, true);
TO_INTEGER_SCREEN(wrapped, false);

VECTORISED static void bits_block(const Subject *subject, const ArgumentBlock *restrict in,
                                  TruthBlock *restrict out) {
    (void)subject;
    EACH_LANE(out->integer[i] = bits)
}

static Truth bits_one(const Subject *subject, Arguments in) {
    (void)subject;
    return integer_truth(in.bits[0]);
}

const Screen bits_screen = {bits_block, bits_one, .rounds_correctly = true};
