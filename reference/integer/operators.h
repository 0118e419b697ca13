// The operators on integers: OpenCL C, Operators.
#pragma once

#include "reference/subject.h"

extern const Definition integer_add_definition, integer_subtract_definition, integer_multiply_definition,
    integer_divide_definition, modulo_definition, integer_negation_definition, increment_definition,
    decrement_definition, shift_left_definition, shift_right_definition, bit_and_definition,
    bit_or_definition, bit_xor_definition, bit_not_definition;

extern const Definition equal_definition, not_equal_definition, less_definition, less_equal_definition,
    greater_definition, greater_equal_definition, logical_and_definition, logical_or_definition,
    integer_not_definition;

// C99 6.3.1.1: a scalar of these types is promoted to int. A lane of a vector is not.
#define PROMOTED_TYPES (ONLY(TYPE_INT) - ONLY(TYPE_CHAR))

// The whole int that such scalars give.
extern const Definition promoted_add_definition, promoted_subtract_definition, promoted_multiply_definition,
    promoted_divide_definition, promoted_modulo_definition, promoted_negation_definition,
    promoted_shift_left_definition, promoted_shift_right_definition, promoted_bit_not_definition;

// dividend / divisor, or 0 for no divisor, in a way that vectorises. Four roundings cannot make up for the
// 2^-50, so each estimate is low: the first by under 2^15, and then their sum by 1 at most.
LANE uint64_t whole_quotient(uint64_t dividend, uint64_t divisor) {
    const uint64_t nonzero = divisor | (divisor == 0);
    const double inverse = (1 - 0x1p-50) / (double)nonzero;
    uint64_t whole = (uint64_t)((double)dividend * inverse);
    whole += (uint64_t)((double)(dividend - whole * nonzero) * inverse);
    return (whole + (dividend - whole * nonzero >= nonzero)) & ((nonzero ^ divisor) - 1);
}
