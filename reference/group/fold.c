#include "reference/group/fold.h"

// Covers the error of the pairs, and the rounding of the bound itself, for up to 2^16 terms.
#define SLACK (1 + 0x1p-30)

bool result_permits(const CollectiveResult *result, Format format, uint64_t got) {
    switch (result->demand) {
    case SAME_BITS:
        return got == result->bits ||
               (is_real(format) && is_nan_bits(format, got) && is_nan_bits(format, result->bits));
    case BITS_OR_ZERO:
        return got == result->bits || magnitude_bits(format, got) == 0;
    case NOT_ZERO:
        return got != 0;
    case WITHIN_BOUND:
        return magnitude(decode_real(format, got) - result->exact.high - result->exact.low) <= result->bound;
    default:
        return true;
    }
}

// OpenCL C gives these for the exclusive scans.
uint64_t identity_of(Operation operation, Format format) {
    switch (operation) {
    case FOLD_MUL:
        return is_real(format) ? one_bits(format) : 1;
    case FOLD_MIN:
        return is_real(format) ? infinity_bits(format) : bits_at_rank(format, all_bits(format));
    case FOLD_MAX:
        return is_real(format) ? infinity_bits(format) | sign_bit(format) : bits_at_rank(format, 0);
    case FOLD_AND:
        return all_bits(format);
    default:
        return operation == LOGICAL_AND;
    }
}

Fold fold_start(Operation operation, Format format, const Rules *rules) {
    const bool multiplies = operation == FOLD_MUL;
    return (Fold){operation,
                  format,
                  rules,
                  .bits = identity_of(operation, format),
                  .reach = {multiplies},
                  .exact = {multiplies},
                  .largest = multiplies,
                  .least = 1,
                  .grain = multiplies ? 1 : DOUBLE_INFINITY};
}

static void add_integer(Fold *fold, uint64_t bits) {
    const int64_t value = decode_integer(fold->format, bits);
    const uint64_t size = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    const bool adds = fold->operation == FOLD_ADD;
    uint64_t *reach = &fold->reach[adds && value < 0];
    if (adds ? __builtin_add_overflow(*reach, size, reach)
             : size && __builtin_mul_overflow(*reach, size, reach)) {
        *reach = UINT64_MAX;
    }
    fold->bits = (adds ? fold->bits + bits : fold->bits * bits) & all_bits(fold->format);
}

static void add_real(Fold *fold, uint64_t bits) {
    const Format format = fold->format;
    const double value = decode_real(format, bits), size = magnitude(value);
    if (is_inf_or_nan_bits(format, bits)) {
        fold->has_infinity[value < 0] = true;
        return;
    }
    const uint64_t leading = size > 0 && !is_subnormal_bits(format, bits) ? smallest_normal_bits(format) : 0;
    const uint64_t significand = (bits & (smallest_normal_bits(format) - 1)) | leading;
    const double odd_part = size > 0 ? (double)(significand >> __builtin_ctzll(significand)) : 1;
    if (fold->operation == FOLD_ADD) {
        const Pair sum = exact_sum(fold->exact.high, value);
        fold->exact = exact_sum(sum.high, sum.low + fold->exact.low);
        fold->largest += size;
        if (size > 0 && size / odd_part < fold->grain) {
            fold->grain = size / odd_part;
        }
    } else {
        const double high = fold->exact.high * value;
        fold->exact = exact_sum(high, fma(fold->exact.high, value, -high) + fold->exact.low * value);
        fold->largest *= size > 1 ? size : 1;
        fold->least *= size > 0 && size < 1 ? size : 1;
        fold->grain *= odd_part;
    }
}

void fold_add(Fold *fold, uint64_t bits) {
    const Format format = fold->format;
    fold->has_nan |= is_real(format) && is_nan_bits(format, bits);
    fold->has_subnormal |= is_real(format) && is_subnormal_bits(format, bits);
    fold->terms++;
    switch (fold->operation) {
    case FOLD_ADD:
    case FOLD_MUL:
        (is_real(format) ? add_real : add_integer)(fold, bits);
        break;
    case FOLD_MIN:
    case FOLD_MAX:
        if ((rank_of(format, bits) < rank_of(format, fold->bits)) == (fold->operation == FOLD_MIN)) {
            fold->bits = bits;
        }
        break;
    case FOLD_AND:
    case LOGICAL_AND:
        fold->bits &= fold->operation == FOLD_AND ? bits : bits != 0;
        break;
    case FOLD_OR:
    case LOGICAL_OR:
        fold->bits |= bits;
        break;
    case FOLD_XOR:
    case LOGICAL_XOR:
        fold->bits ^= fold->operation == FOLD_XOR ? bits : bits != 0;
        break;
    default:
        if (fold->terms == 1) {
            fold->bits = bits;
        }
        fold->differs |=
            bits != fold->bits && !(is_real(format) && !magnitude_bits(format, bits | fold->bits));
    }
}

// "The order of floating-point operations is not guaranteed", and the spec sets no bound. So this is the
// bound of every order: k terms take k - 1 roundings, which give a relative error of at most (k - 1)u / (1 -
// (k - 1)u).
static CollectiveResult real_result(const Fold *fold) {
    const Format format = fold->format;
    const bool adds = fold->operation == FOLD_ADD;
    const double unit = power_of_two((fold->rules->rounding == TOWARD_ZERO) - format.precision);
    const double roundings = fold->terms ? (fold->terms - 1) * unit : 0, growth = roundings / (1 - roundings);
    const double least_normal = power_of_two(emin_of(format)), steps = power_of_two(format.precision);
    if (fold->has_nan) {
        return bits_result(quiet_nan_bits(format));
    }
    const bool may_overflow =
        fold->largest * (1 + growth) * SLACK > decode_real(format, infinity_bits(format) - 1);
    // Under 2^-900, the low part of a pair would underflow.
    const bool may_underflow = fold->least < 4 * least_normal || fold->least < 0x1p-900;
    const bool has_infinity = fold->has_infinity[0] || fold->has_infinity[1];
    if (roundings > 0.5 || may_overflow || may_underflow || (has_infinity && !adds)) {
        return NOT_JUDGED;
    }
    if (has_infinity) {
        return bits_result(encode_real(format, (fold->has_infinity[0] ? DOUBLE_INFINITY : 0) -
                                                   (fold->has_infinity[1] ? DOUBLE_INFINITY : 0)));
    }
    // No order rounds if every partial result fits the significand.
    const bool is_exact = (adds ? fold->largest / fold->grain : fold->grain) < steps;
    const double rounded = is_exact ? 0 : growth * (adds ? fold->largest : magnitude(fold->exact.high));
    // Each term and each partial sum may be flushed.
    const bool may_flush = adds && fold->rules->may_flush && fold->grain < least_normal;
    const double flushed = may_flush ? 2 * fold->terms * least_normal * (1 + growth) : 0;
    return (CollectiveResult){WITHIN_BOUND, encode_real(format, fold->exact.high), fold->exact,
                              (rounded + flushed) * SLACK};
}

// The spec says nothing of NaNs, or of which zero is less. A device that flushes takes subnormals for zeros.
static CollectiveResult real_extreme(const Fold *fold, bool may_flush) {
    const uint64_t least_normal = smallest_normal_bits(fold->format);
    if (may_flush && magnitude_bits(fold->format, fold->bits) < least_normal && !fold->has_nan) {
        return (CollectiveResult){WITHIN_BOUND, fold->bits,
                                  .bound = decode_real(fold->format, least_normal - 1)};
    }
    return fold->has_nan                              ? NOT_JUDGED
           : magnitude_bits(fold->format, fold->bits) ? bits_result(fold->bits)
                                                      : (CollectiveResult){WITHIN_BOUND, fold->bits};
}

CollectiveResult fold_result(const Fold *fold) {
    const Format format = fold->format;
    const bool may_flush = fold->has_subnormal && fold->rules->may_flush;
    switch (fold->operation) {
    case FOLD_ADD:
    case FOLD_MUL:
        // Signed overflow is undefined (C99, 6.5), so no order may have one.
        return is_real(format) ? real_result(fold)
               : format.is_signed && (fold->reach[0] >= sign_bit(format) || fold->reach[1] > sign_bit(format))
                   ? NOT_JUDGED
                   : bits_result(fold->bits);
    case FOLD_MIN:
    case FOLD_MAX:
        return is_real(format) ? real_extreme(fold, may_flush) : bits_result(fold->bits);
    case ALL_EQUAL: // The test is ordered, but a lone NaN need not be compared with itself.
        return may_flush || (fold->has_nan && fold->terms == 1)
                   ? NOT_JUDGED
                   : truth_result(!fold->differs && !fold->has_nan);
    default:
        return fold->operation >= LOGICAL_AND ? truth_result(fold->bits != 0) : bits_result(fold->bits);
    }
}
