#include "test_integer/operator_inputs.h"

#include "reference/integer/operators.h"
#include "test_integer/families.h"

// Each half of the value is varied alone, so that carries and borrows cross the middle, and a long division
// by halves has to correct its guess.
LANE uint64_t varied_halves(Format format, Draw draw, uint64_t position) {
    const Format half = {.bits = format.bits / 2};
    return varied(half, draw, position) << half.bits | (varied(half, draw, position + 2) & all_bits(half));
}

LANE Arguments halves(Format format, Draw draw) {
    return arguments_of(varied_halves(format, draw, 0), varied_halves(format, draw, 1), 0);
}

// The low bits, of any number, cancel in the sum or the difference, or nearly: a carry runs all the way
// through them, or just fails to start.
LANE Arguments long_carries(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 0);
    const uint64_t a = fill_word(draw, 0);
    const uint64_t high = fill_word(draw, 1) << between(shape >> 8, 1, format.bits - 1);
    return arguments_of(a, either_sign(a, shape) + high + nudge(fill_word(draw, 2)), 0);
}

// The operands differ in one bit, or in a few.
LANE Arguments close_operands(Format format, Draw draw) {
    const uint64_t a = varied(format, draw, 0);
    const uint64_t shape = shape_word(draw, 1);
    const uint64_t bit = single_bit((uint64_t)between(shape >> 8, 0, format.bits - 1));
    return arguments_of(a, a ^ pick(shape, bit, varied(format, draw, 2)), 0);
}

// Zeros beside values that have no bit in common, or only high ones.
LANE Arguments truth_values(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 2);
    const uint64_t a = varied(format, draw, 0);
    return arguments_of(pick(shape, a, 0), pick(shape >> 1, varied(format, draw, 1) & ~a, 0), 0);
}

LANE uint64_t size_of(Format format, uint64_t bits) {
    const uint64_t value = (uint64_t)decode_integer(format, bits);
    return either_sign(value, value >> 63 & (uint64_t)format.is_signed);
}

// A reciprocal or a magic multiplier errs most at the largest dividends, so a quarter are moved there.
LANE uint64_t near_multiple(Format format, uint64_t first, uint64_t second, uint64_t word) {
    const uint64_t most = all_bits(format) >> format.is_signed;
    const uint64_t below_most = of_length(first * GOLDEN_STEP, between(word >> 32, 0, format.bits - 2));
    const uint64_t size = pick(word >> 1 | word >> 2, most - below_most, size_of(format, first));
    const uint64_t divisor = size_of(format, second);
    const uint64_t multiple = pick(divisor != 0, size, whole_quotient(size, divisor) * divisor);
    return either_sign(multiple + (uint64_t)between(word >> 8, -1, 1), word & (uint64_t)format.is_signed);
}

uint64_t beside_multiple(Format format, uint64_t first, uint64_t second, uint64_t word) {
    return near_multiple(format, first, second, word);
}

LANE Arguments near_multiples(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 4);
    const uint64_t any_length = of_length(fill_word(draw, 1), between(shape >> 8, 2, format.bits));
    const uint64_t divisor = pick(shape, either_sign(any_length, shape >> 3 & (uint64_t)format.is_signed),
                                  pick(shape >> 1, varied(format, draw, 1), varied_halves(format, draw, 1)));
    const uint64_t dividend = pick(shape >> 2, fill_word(draw, 0), varied(format, draw, 0));
    return arguments_of(near_multiple(format, dividend, divisor, fill_word(draw, 4)), divisor, 0);
}

INTEGER_FAMILY(halves_family, halves);
INTEGER_FAMILY(long_carries_family, long_carries);
INTEGER_FAMILY(close_operands_family, close_operands);
INTEGER_FAMILY(truth_values_family, truth_values);
INTEGER_FAMILY(near_multiples_family, near_multiples);

#define AND_ANY                                                                     \
    {&halves_family, 1}, {&varied_integers_family, 1}, {&uniform_bits_family, 1}, { \
        0                                                                           \
    }

const WeightedFamily carry_inputs[] = {{&long_carries_family, 3}, {&sums_at_limits_family, 2}, AND_ANY};
const WeightedFamily factor_inputs[] = {{&products_at_limits_family, 2}, AND_ANY};
const WeightedFamily quotient_inputs[] = {{&near_multiples_family, 5}, AND_ANY};
const WeightedFamily order_inputs[] = {{&close_operands_family, 3}, {&sums_at_limits_family, 2}, AND_ANY};
const WeightedFamily logic_inputs[] = {{&truth_values_family, 3}, AND_ANY};
