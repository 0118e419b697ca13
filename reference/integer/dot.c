// The dot products of cl_khr_integer_dot_product. The type under test is the result's.
#include "reference/integer/integer.h"

enum { UNSIGNED_BYTES, SIGNED_BYTES };

static int64_t byte_of(mpz_srcptr word, uint32_t place, bool is_signed) {
    const int64_t byte = (int64_t)(mpz_get_ui(word) >> (8 * place)) % 256;
    return is_signed && byte >= 128 ? byte - 256 : byte;
}

// Without an accumulator the third operand is 0, and the sum never saturates.
static void saturated_dot(mpz_ptr result, const IntegerOperands *in, bool first_signed, bool second_signed) {
    mpz_t term;
    mpz_init(term);
    mpz_set(result, in->z);
    for (uint32_t place = 0; place < 4; place++) {
        mpz_set_si(term, byte_of(in->x, place, first_signed));
        mpz_mul_si(term, term, byte_of(in->y, place, second_signed));
        mpz_add(result, result, term);
    }
    mpz_clear(term);
    saturate(result, in->format);
}

LANE int64_t dot_of(Arguments in, int32_t first_signed, int32_t second_signed) {
    int64_t sum = 0;
    UNROLLED for (int32_t shift = 0; shift < 32; shift += 8) {
        sum += decode_integer((Format){.bits = 8, .is_signed = first_signed}, in.bits[0] >> shift) *
               decode_integer((Format){.bits = 8, .is_signed = second_signed}, in.bits[1] >> shift);
    }
    return sum;
}

LANE uint64_t accumulated(Format format, Arguments in, int64_t sum) {
    const int64_t least = -(int64_t)least_bits(format);
    return (uint64_t)clamp_integer(sum + decode_integer(format, in.bits[2]), least, least + UINT32_MAX);
}

// Defines the Definitions `plain` and `accumulating`, for operands whose bytes are `first` and `second`.
#define DOT_PRODUCTS(plain, accumulating, first, second)                                           \
    static void plain##_reference(mpz_ptr result, const IntegerOperands *in) {                     \
        saturated_dot(result, in, first, second);                                                  \
    }                                                                                              \
    LANE uint64_t plain##_lane(Format format, Arguments in) {                                      \
        (void)format;                                                                              \
        return (uint64_t)dot_of(in, first, second);                                                \
    }                                                                                              \
    LANE uint64_t accumulating##_lane(Format format, Arguments in) {                               \
        return accumulated(format, in, dot_of(in, first, second));                                 \
    }                                                                                              \
    INTEGER_DEFINITION(plain, plain##_reference, plain##_lane, ROLE_SAME, {ROLE_UINT, ROLE_UINT}); \
    INTEGER_DEFINITION(accumulating, plain##_reference, accumulating##_lane, ROLE_SAME,            \
                       {ROLE_UINT, ROLE_UINT, ROLE_SAME})

DOT_PRODUCTS(dot_uu_definition, dot_acc_sat_uu_definition, UNSIGNED_BYTES, UNSIGNED_BYTES);
DOT_PRODUCTS(dot_ss_definition, dot_acc_sat_ss_definition, SIGNED_BYTES, SIGNED_BYTES);
DOT_PRODUCTS(dot_us_definition, dot_acc_sat_us_definition, UNSIGNED_BYTES, SIGNED_BYTES);
DOT_PRODUCTS(dot_su_definition, dot_acc_sat_su_definition, SIGNED_BYTES, UNSIGNED_BYTES);
