// Sums, products and comparisons. Screens take the format at run time, so they use masks in place of tests
// of it.
#include "reference/integer/integer.h"

void saturate(mpz_ptr value, Format format) {
    const uint64_t most = all_bits(format) >> format.is_signed;
    const int64_t least = decode_integer(format, least_bits(format));
    if (mpz_cmp_ui(value, most) > 0) {
        mpz_set_ui(value, most);
    } else if (mpz_cmp_si(value, least) < 0) {
        mpz_set_si(value, least);
    }
}

static void abs_reference(mpz_ptr result, const IntegerOperands *in) {
    mpz_abs(result, in->x);
}

static void abs_diff_reference(mpz_ptr result, const IntegerOperands *in) {
    mpz_sub(result, in->x, in->y);
    mpz_abs(result, result);
}

static void add_sat_reference(mpz_ptr result, const IntegerOperands *in) {
    mpz_add(result, in->x, in->y);
    saturate(result, in->format);
}

static void sub_sat_reference(mpz_ptr result, const IntegerOperands *in) {
    mpz_sub(result, in->x, in->y);
    saturate(result, in->format);
}

static void hadd_reference(mpz_ptr result, const IntegerOperands *in) {
    mpz_add(result, in->x, in->y);
    mpz_fdiv_q_2exp(result, result, 1);
}

static void rhadd_reference(mpz_ptr result, const IntegerOperands *in) {
    mpz_add(result, in->x, in->y);
    mpz_cdiv_q_2exp(result, result, 1);
}

static void integer_max_reference(mpz_ptr result, const IntegerOperands *in) {
    mpz_set(result, mpz_cmp(in->x, in->y) < 0 ? in->y : in->x);
}

static void integer_min_reference(mpz_ptr result, const IntegerOperands *in) {
    mpz_set(result, mpz_cmp(in->y, in->x) < 0 ? in->y : in->x);
}

static void integer_clamp_reference(mpz_ptr result, const IntegerOperands *in) {
    mpz_set(result, mpz_cmp(in->x, in->y) < 0 ? in->y : mpz_cmp(in->x, in->z) > 0 ? in->z : in->x);
}

static void mul24_reference(mpz_ptr result, const IntegerOperands *in) {
    mpz_mul(result, in->x, in->y);
}

static void mad24_reference(mpz_ptr result, const IntegerOperands *in) {
    mpz_set(result, in->z);
    mpz_addmul(result, in->x, in->y);
}

static void mad_sat_reference(mpz_ptr result, const IntegerOperands *in) {
    mad24_reference(result, in);
    saturate(result, in->format);
}

static void mul_hi_reference(mpz_ptr result, const IntegerOperands *in) {
    mpz_mul(result, in->x, in->y);
    mpz_fdiv_q_2exp(result, result, (mp_bitcnt_t)in->format.bits);
}

static void mad_hi_reference(mpz_ptr result, const IntegerOperands *in) {
    mul_hi_reference(result, in);
    mpz_add(result, result, in->z);
}

// How far an argument lies above the format's least value: signed and unsigned types are then alike.
LANE uint64_t height(Format format, Arguments in, int32_t position) {
    return pattern_argument(format, in, position) ^ least_bits(format);
}

LANE uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

LANE uint64_t smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

LANE uint64_t distance(uint64_t a, uint64_t b) {
    return larger(a, b) - smaller(a, b);
}

LANE uint64_t abs_lane(Format format, Arguments in) {
    return distance(height(format, in, 0), least_bits(format));
}

LANE uint64_t abs_diff_lane(Format format, Arguments in) {
    return distance(height(format, in, 0), height(format, in, 1));
}

// The first argument, moved up by as much as `up` exceeds `down` or down likewise, as far as there is room.
LANE uint64_t moved(Format format, Arguments in, uint64_t up, uint64_t down) {
    const uint64_t start = height(format, in, 0);
    const uint64_t common = smaller(up, down);
    return in.bits[0] + smaller(up - common, all_bits(format) - start) - smaller(down - common, start);
}

LANE uint64_t add_sat_lane(Format format, Arguments in) {
    return moved(format, in, height(format, in, 1), least_bits(format));
}

LANE uint64_t sub_sat_lane(Format format, Arguments in) {
    return moved(format, in, least_bits(format), height(format, in, 1));
}

LANE uint64_t hadd_lane(Format format, Arguments in) {
    const uint64_t a = height(format, in, 0), b = height(format, in, 1);
    return ((a & b) + ((a ^ b) >> 1)) ^ least_bits(format);
}

LANE uint64_t rhadd_lane(Format format, Arguments in) {
    return hadd_lane(format, in) + ((in.bits[0] ^ in.bits[1]) & 1);
}

LANE uint64_t integer_max_lane(Format format, Arguments in) {
    return larger(height(format, in, 0), height(format, in, 1)) ^ least_bits(format);
}

LANE uint64_t integer_min_lane(Format format, Arguments in) {
    return smaller(height(format, in, 0), height(format, in, 1)) ^ least_bits(format);
}

LANE uint64_t integer_clamp_lane(Format format, Arguments in) {
    return smaller(larger(height(format, in, 0), height(format, in, 1)), height(format, in, 2)) ^
           least_bits(format);
}

LANE uint64_t mul24_lane(Format format, Arguments in) {
    (void)format;
    return in.bits[0] * in.bits[1];
}

LANE uint64_t mad24_lane(Format format, Arguments in) {
    return mul24_lane(format, in) + in.bits[2];
}

LANE uint64_t extended(Format format, Arguments in, int32_t position) {
    return height(format, in, position) - least_bits(format);
}

// The upper word of a 64-bit value that is extended to 128.
LANE uint64_t sign_fill(Format format, uint64_t value) {
    return -((value >> 63) & (uint64_t)format.is_signed);
}

// The upper word of a 128-bit product, from 32-bit pieces, which vectorise.
LANE uint64_t upper_product(Format format, uint64_t a, uint64_t b) {
    const uint64_t a_low = a & UINT32_MAX, b_low = b & UINT32_MAX;
    const uint64_t first = (a >> 32) * b_low + ((a_low * b_low) >> 32);
    const uint64_t second = a_low * (b >> 32) + (first & UINT32_MAX);
    return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32) - (sign_fill(format, a) & b) -
           (sign_fill(format, b) & a);
}

LANE uint64_t mul_hi_lane(Format format, Arguments in) {
    return upper_product(format, in.bits[0] << (64 - format.bits), extended(format, in, 1));
}

LANE uint64_t mad_hi_lane(Format format, Arguments in) {
    return mul_hi_lane(format, in) + in.bits[2];
}

// Adding the third argument's height gives the sum's height, in 128 bits.
LANE uint64_t mad_sat_lane(Format format, Arguments in) {
    const uint64_t a = extended(format, in, 0), b = extended(format, in, 1), c = height(format, in, 2);
    const uint64_t lower = a * b + c;
    const uint64_t upper = upper_product(format, a, b) + (lower < c ? 1 : 0);
    const uint64_t limited = smaller(upper == 0 ? lower : UINT64_MAX, all_bits(format));
    return (limited & ~sign_fill(format, upper)) ^ least_bits(format);
}

static bool has_ordered_bounds(Format format, Arguments in) {
    return height(format, in, 1) <= height(format, in, 2);
}

// Beyond 24 bits the product is implementation-defined.
static bool has_24_bit_factors(Format format, Arguments in) {
    const uint64_t bias = (uint64_t)format.is_signed << 23;
    return ((extended(format, in, 0) + bias) | (extended(format, in, 1) + bias)) < 1 << 24;
}

// Of a product and the third argument. An unsigned sum wraps by definition.
static bool sum_overflows(Format format, Arguments in, uint64_t product) {
    const uint64_t sum = product + in.bits[2];
    return ((product ^ sum) & (in.bits[2] ^ sum) & least_bits(format)) != 0;
}

// Signed overflow is undefined (C99 6.5), and the spec gives these three as plain products and sums.
static bool mad_hi_is_defined(Format format, Arguments in) {
    return !sum_overflows(format, in, mul_hi_lane(format, in));
}

static bool mul24_is_defined(Format format, Arguments in) {
    const uint64_t product = extended(format, in, 0) * extended(format, in, 1);
    return has_24_bit_factors(format, in) &&
           (!format.is_signed || product + least_bits(format) <= all_bits(format));
}

static bool mad24_is_defined(Format format, Arguments in) {
    return mul24_is_defined(format, in) && !sum_overflows(format, in, mul24_lane(format, in));
}

// As INTEGER_DEFINITION, for a function that the Khronos CTS requires to wrap on all of `domain`.
#define WRAPS_IN_THE_CTS(name, reference, lane, roles, domain, domain_by_spec)                             \
    INTEGER_SCREEN(name##_screen, lane, WITH_ANY_FORMAT);                                                  \
    static const Definition name##_by_spec = {roles, .integer = (reference), .screen = &name##_screen,     \
                                              .defined = (domain_by_spec)};                                \
    const Definition name = {roles, .integer = (reference), .screen = &name##_screen, .defined = (domain), \
                             .by_spec_alone = &name##_by_spec}

INTEGER_DEFINITION(abs_definition, abs_reference, abs_lane, ROLE_UNSIGNED, {ROLE_SAME});
INTEGER_DEFINITION(abs_diff_definition, abs_diff_reference, abs_diff_lane, ROLE_UNSIGNED,
                   {ROLE_SAME, ROLE_SAME});
INTEGER_DEFINITION(add_sat_definition, add_sat_reference, add_sat_lane, TWO_INTEGERS);
INTEGER_DEFINITION(sub_sat_definition, sub_sat_reference, sub_sat_lane, TWO_INTEGERS);
INTEGER_DEFINITION(hadd_definition, hadd_reference, hadd_lane, TWO_INTEGERS);
INTEGER_DEFINITION(rhadd_definition, rhadd_reference, rhadd_lane, TWO_INTEGERS);
INTEGER_DEFINITION(integer_max_definition, integer_max_reference, integer_max_lane, TWO_INTEGERS);
INTEGER_DEFINITION(integer_min_definition, integer_min_reference, integer_min_lane, TWO_INTEGERS);
INTEGER_DEFINITION(integer_clamp_definition, integer_clamp_reference, integer_clamp_lane, THREE_INTEGERS,
                   .defined = has_ordered_bounds);
INTEGER_DEFINITION(mul_hi_definition, mul_hi_reference, mul_hi_lane, TWO_INTEGERS);
WRAPS_IN_THE_CTS(mad_hi_definition, mad_hi_reference, mad_hi_lane, THREE_INTEGERS, NULL, mad_hi_is_defined);
INTEGER_DEFINITION(mad_sat_definition, mad_sat_reference, mad_sat_lane, THREE_INTEGERS);
WRAPS_IN_THE_CTS(mul24_definition, mul24_reference, mul24_lane, TWO_INTEGERS, has_24_bit_factors,
                 mul24_is_defined);
WRAPS_IN_THE_CTS(mad24_definition, mad24_reference, mad24_lane, THREE_INTEGERS, has_24_bit_factors,
                 mad24_is_defined);
