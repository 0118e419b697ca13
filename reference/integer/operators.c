#include "reference/integer/operators.h"

#include "reference/integer/integer.h"

// For the expressions that the macros take: the operands, extended to 64 bits as their type has it.
#define NAME_OPERANDS(format, in)                                                              \
    __attribute__((unused)) const uint64_t a = (uint64_t)decode_integer(format, (in).bits[0]), \
                                           b = (uint64_t)decode_integer(format, (in).bits[1])

#define OF_OPERANDS(type, name, value)       \
    type name(Format format, Arguments in) { \
        NAME_OPERANDS(format, in);           \
        return value;                        \
    }

// Defines the reference and screen that EVALUATED(name) gives to a Definition. `exact` is a statement that
// sets `result` from GMP's in->x and in->y, and `quick` the same value modulo 2^64, from a and b.
#define OPERATION(name, exact, quick)                                         \
    static void name##_reference(mpz_ptr result, const IntegerOperands *in) { \
        exact;                                                                \
    }                                                                         \
    OF_OPERANDS(LANE uint64_t, name##_lane, quick)                            \
    INTEGER_SCREEN(name##_screen, name##_lane, WITH_ANY_FORMAT)
#define EVALUATED(name) .integer = name##_reference, .screen = &name##_screen

// Defines what DEFINED_WHERE(name) gives to a Definition.
#define DOMAIN(name, condition)                                                          \
    OF_OPERANDS(LANE bool, name##_lane, condition)                                       \
    static bool name(Format format, Arguments in) {                                      \
        return name##_lane(format, in);                                                  \
    }                                                                                    \
    VECTORISED static void name##_block(Format format, const ArgumentBlock *restrict in, \
                                        bool *restrict undefined) {                      \
        for (size_t lane = 0; lane < BLOCK_LANES; lane++) {                              \
            undefined[lane] = !name##_lane(format, arguments_at(in, lane));              \
        }                                                                                \
    }
#define DEFINED_WHERE(name) .defined = (name), .mark_undefined = name##_block

// All ones for a negative value, and otherwise 0.
LANE uint64_t sign_fill(Format format, uint64_t value) {
    return -((value >> 63) & (uint64_t)format.is_signed);
}

// C99 6.5.5: toward zero. Where the quotient is unspecified, any value serves.
LANE uint64_t quotient(Format format, uint64_t a, uint64_t b) {
    const uint64_t of_a = sign_fill(format, a), of_b = sign_fill(format, b);
    return (whole_quotient((a ^ of_a) - of_a, (b ^ of_b) - of_b) ^ of_a ^ of_b) - (of_a ^ of_b);
}

static void divide_by(void (*divide)(mpz_ptr, mpz_srcptr, mpz_srcptr), mpz_ptr result, mpz_srcptr x,
                      mpz_srcptr y, mpz_srcptr if_zero) {
    mpz_sgn(y) == 0 ? mpz_set(result, if_zero) : divide(result, x, y);
}

OPERATION(add, mpz_add(result, in->x, in->y), a + b);
OPERATION(subtract, mpz_sub(result, in->x, in->y), a - b);
OPERATION(multiply, mpz_mul(result, in->x, in->y), (a * b));
OPERATION(divide, divide_by(mpz_tdiv_q, result, in->x, in->y, in->y), quotient(format, a, b));
OPERATION(modulo, divide_by(mpz_tdiv_r, result, in->x, in->y, in->x), a - b * quotient(format, a, b));
OPERATION(negation, mpz_neg(result, in->x), -a);
OPERATION(increment, mpz_add_ui(result, in->x, 1), a + 1);
OPERATION(decrement, mpz_sub_ui(result, in->x, 1), a - 1);
OPERATION(bit_and, mpz_and(result, in->x, in->y), (a & b));
OPERATION(bit_or, mpz_ior(result, in->x, in->y), a | b);
OPERATION(bit_xor, mpz_xor(result, in->x, in->y), a ^ b);
OPERATION(bit_not, mpz_com(result, in->x), ~a);

// Shift Operators: the count acts modulo the width of a lane, or of a scalar after promotion. Both shifts are
// defined on the bits, so for negative operands and counts too.
LANE uint64_t count_modulus(Format format, int32_t least) {
    return (uint64_t)(format.bits > least ? format.bits : least);
}

LANE uint64_t shifted_right(Format format, uint64_t value, uint64_t count) {
    const uint64_t fill = sign_fill(format, value);
    return ((value ^ fill) >> count) ^ fill;
}

#define SHIFTS(left, right, least)                                                                         \
    OPERATION(left, mpz_mul_2exp(result, in->x, mpz_fdiv_ui(in->y, count_modulus(in->format, least))),     \
              a << (b & (count_modulus(format, least) - 1)));                                              \
    OPERATION(right, mpz_fdiv_q_2exp(result, in->x, mpz_fdiv_ui(in->y, count_modulus(in->format, least))), \
              shifted_right(format, a, (b & (count_modulus(format, least) - 1))))

SHIFTS(lane_left, lane_right, 8);
SHIFTS(scalar_left, scalar_right, 32);

// An unsigned result wraps. A signed one that does not fit is undefined (C99 6.5), or where it was computed
// as an int, implementation-defined once it is narrowed (C99 6.3.1.3).
LANE bool fits(Format format, uint64_t result, uint64_t wrapped) {
    return (format.is_signed == 0) |
           ((wrapped >> 63 == 0) & ((uint64_t)decode_integer(format, result) == result));
}

// The top bit of the last argument is set where 64 bits wrap.
LANE bool is_sum_in_range(Format format, uint64_t a, uint64_t b) {
    return fits(format, a + b, (a ^ (a + b)) & (b ^ (a + b)));
}

LANE bool is_difference_in_range(Format format, uint64_t a, uint64_t b) {
    return fits(format, a - b, (a ^ b) & (a ^ (a - b)));
}

LANE bool is_product_in_range(Format format, uint64_t a, uint64_t b) {
    int64_t product = 0;
    return format.bits < 64 ? fits(format, a * b, 0)
                            : !format.is_signed || !__builtin_mul_overflow((int64_t)a, (int64_t)b, &product);
}

DOMAIN(sum_fits, is_sum_in_range(format, a, b))
DOMAIN(difference_fits, is_difference_in_range(format, a, b))
DOMAIN(product_fits, is_product_in_range(format, a, b))
DOMAIN(negation_fits, is_difference_in_range(format, 0, a))
DOMAIN(successor_fits, is_sum_in_range(format, a, 1))
DOMAIN(predecessor_fits, is_difference_in_range(format, a, 1))

// Of promoted operands, only two of type ushort can overflow.
DOMAIN(product_fits_int, (int64_t)(a *b) <= INT32_MAX)

// Arithmetic Operators: a zero divisor and a quotient out of range give an unspecified value, and no
// exception. So their lanes are run beside the others, but not judged.
DOMAIN(has_divisor, b != 0)
DOMAIN(quotient_fits, (b != 0) & ((b != UINT64_MAX) | is_difference_in_range(format, 0, a)))

// clang-format off
#define ONE_PROMOTED ROLE_INT, {ROLE_SAME}
#define TWO_PROMOTED ROLE_INT, {ROLE_SAME, ROLE_SAME}
// clang-format on
#define FOR_SCALARS(types, ...)                                  \
    .scalar_types = (types), .of_scalars = &(const Definition) { \
        TWO_INTEGERS, __VA_ARGS__                                \
    }

const Definition integer_add_definition = {TWO_INTEGERS, EVALUATED(add), DEFINED_WHERE(sum_fits)};
const Definition integer_subtract_definition = {TWO_INTEGERS, EVALUATED(subtract),
                                                DEFINED_WHERE(difference_fits)};
const Definition integer_multiply_definition = {
    TWO_INTEGERS, EVALUATED(multiply), DEFINED_WHERE(product_fits),
    FOR_SCALARS(ONLY(TYPE_USHORT), EVALUATED(multiply), DEFINED_WHERE(product_fits_int))};
const Definition integer_divide_definition = {TWO_INTEGERS, EVALUATED(divide), DEFINED_WHERE(quotient_fits)};
const Definition modulo_definition = {TWO_INTEGERS, EVALUATED(modulo), DEFINED_WHERE(quotient_fits)};
const Definition integer_negation_definition = {ONE_INTEGER, EVALUATED(negation),
                                                DEFINED_WHERE(negation_fits)};
const Definition increment_definition = {ONE_INTEGER, EVALUATED(increment), DEFINED_WHERE(successor_fits)};
const Definition decrement_definition = {ONE_INTEGER, EVALUATED(decrement), DEFINED_WHERE(predecessor_fits)};
const Definition shift_left_definition = {TWO_INTEGERS, EVALUATED(lane_left),
                                          FOR_SCALARS(PROMOTED_TYPES, EVALUATED(scalar_left))};
const Definition shift_right_definition = {TWO_INTEGERS, EVALUATED(lane_right),
                                           FOR_SCALARS(PROMOTED_TYPES, EVALUATED(scalar_right))};
const Definition bit_and_definition = {TWO_INTEGERS, EVALUATED(bit_and)};
const Definition bit_or_definition = {TWO_INTEGERS, EVALUATED(bit_or)};
const Definition bit_xor_definition = {TWO_INTEGERS, EVALUATED(bit_xor)};
const Definition bit_not_definition = {ONE_INTEGER, EVALUATED(bit_not)};

const Definition promoted_add_definition = {TWO_PROMOTED, EVALUATED(add)};
const Definition promoted_subtract_definition = {TWO_PROMOTED, EVALUATED(subtract)};
const Definition promoted_multiply_definition = {TWO_PROMOTED, EVALUATED(multiply),
                                                 DEFINED_WHERE(product_fits_int)};
const Definition promoted_divide_definition = {TWO_PROMOTED, EVALUATED(divide), DEFINED_WHERE(has_divisor)};
const Definition promoted_modulo_definition = {TWO_PROMOTED, EVALUATED(modulo), DEFINED_WHERE(has_divisor)};
const Definition promoted_negation_definition = {ONE_PROMOTED, EVALUATED(negation)};
const Definition promoted_shift_left_definition = {TWO_PROMOTED, EVALUATED(scalar_left)};
const Definition promoted_shift_right_definition = {TWO_PROMOTED, EVALUATED(scalar_right)};
const Definition promoted_bit_not_definition = {ONE_PROMOTED, EVALUATED(bit_not)};

LANE bool is_less(Format format, uint64_t a, uint64_t b) {
    return rank_of(format, a & all_bits(format)) < rank_of(format, b & all_bits(format));
}

#define RELATION(name, second_role, exact, quick)                \
    OPERATION(name, mpz_set_ui(result, exact), (quick) ? 1 : 0); \
    const Definition name = {ROLE_BOOLEAN, {ROLE_SAME, second_role}, EVALUATED(name)}

RELATION(equal_definition, ROLE_SAME, mpz_cmp(in->x, in->y) == 0, a == b);
RELATION(not_equal_definition, ROLE_SAME, mpz_cmp(in->x, in->y) != 0, a != b);
RELATION(less_definition, ROLE_SAME, mpz_cmp(in->x, in->y) < 0, is_less(format, a, b));
RELATION(less_equal_definition, ROLE_SAME, mpz_cmp(in->x, in->y) <= 0, !is_less(format, b, a));
RELATION(greater_definition, ROLE_SAME, mpz_cmp(in->x, in->y) > 0, is_less(format, b, a));
RELATION(greater_equal_definition, ROLE_SAME, mpz_cmp(in->x, in->y) >= 0, !is_less(format, a, b));
RELATION(logical_and_definition, ROLE_SAME, mpz_sgn(in->x) && mpz_sgn(in->y), (a != 0) & (b != 0));
RELATION(logical_or_definition, ROLE_SAME, mpz_sgn(in->x) || mpz_sgn(in->y), (a | b) != 0);
RELATION(integer_not_definition, ROLE_NONE, mpz_sgn(in->x) == 0, a == 0);
