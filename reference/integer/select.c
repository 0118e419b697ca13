// GMP reads every operand as an integer of its size, and the bits of a negative one as two's complement.
#include "reference/integer/select.h"

#include "reference/convert/rules.h"
#include "reference/integer/integer.h"

static void by_top_bit_reference(mpz_ptr result, const IntegerOperands *in) {
    mpz_set(result, mpz_tstbit(in->z, (mp_bitcnt_t)in->format.bits - 1) ? in->y : in->x);
}

static void by_any_bit_reference(mpz_ptr result, const IntegerOperands *in) {
    mpz_set(result, mpz_sgn(in->z) != 0 ? in->y : in->x);
}

static void bitselect_reference(mpz_ptr result, const IntegerOperands *in) {
    mpz_xor(result, in->x, in->y);
    mpz_and(result, result, in->z);
    mpz_xor(result, result, in->x);
}

LANE uint64_t by_top_bit_lane(Format format, Arguments in) {
    return (in.bits[2] & sign_bit(format)) != 0 ? in.bits[1] : in.bits[0];
}

LANE uint64_t by_any_bit_lane(Format format, Arguments in) {
    return pattern_argument(format, in, 2) != 0 ? in.bits[1] : in.bits[0];
}

LANE uint64_t bitselect_lane(Format format, Arguments in) {
    (void)format;
    return (in.bits[0] & ~in.bits[2]) | (in.bits[1] & in.bits[2]);
}

INTEGER_SCREEN(by_top_bit_screen, by_top_bit_lane, WITH_ANY_FORMAT);
INTEGER_SCREEN(by_any_bit_screen, by_any_bit_lane, WITH_ANY_FORMAT);

// select passes on a value, as an assignment does: it may be flushed where its type may be, and any NaN
// stands for any other.
static Rules select_rules(const Subject *subject, Rules of_argument, Rules of_result) {
    Rules rules = copy_rules(subject, of_argument, of_result);
    rules.may_flush = of_argument.may_flush;
    return rules;
}

static bool is_other_nan(const Mismatch *mismatch) {
    const Format format = mismatch->format;
    return is_real(format) && is_nan_bits(format, mismatch->got) && is_nan_bits(format, mismatch->want);
}

// bitselect can make a value of which the build options promise that there is none, or that its sign is free.
static bool is_freed_by_options(const Mismatch *mismatch) {
    const Format format = mismatch->format;
    return is_real(format) &&
           ((mismatch->rules->finite_only && is_inf_or_nan_bits(format, mismatch->want)) ||
            (mismatch->rules->zeros_unsigned && magnitude_bits(format, mismatch->got | mismatch->want) == 0));
}

#define SELECTS(condition, by)                                                                       \
    ROLE_SAME, {ROLE_SAME, ROLE_SAME, condition}, .integer = by##_reference, .screen = &by##_screen, \
                                                  .copies_bits = true, .join_rules = select_rules,   \
                                                  .tolerates = is_other_nan

// A lane of a vector is chosen by the top bit of its condition, and a scalar by any bit.
#define SELECT(condition)                                                                              \
    {                                                                                                  \
        SELECTS(condition, by_top_bit), .scalar_types = ALL_TYPES, .of_scalars = &(const Definition) { \
            SELECTS(condition, by_any_bit)                                                             \
        }                                                                                              \
    }

const Definition select_definition = SELECT(ROLE_SIGNED);
const Definition select_unsigned_definition = SELECT(ROLE_UNSIGNED);
INTEGER_DEFINITION(bitselect_definition, bitselect_reference, bitselect_lane, THREE_INTEGERS,
                   .copies_bits = true, .join_rules = copy_rules, .tolerates = is_freed_by_options);
