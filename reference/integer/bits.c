// Counting and moving bits. GMP reads the bits of a negative number as two's complement.
#include "reference/integer/integer.h"

static mp_bitcnt_t width_of(const IntegerOperands *in) {
    return (mp_bitcnt_t)in->format.bits;
}

static void clz_reference(mpz_ptr result, const IntegerOperands *in) {
    mpz_fdiv_r_2exp(result, in->x, width_of(in));
    mpz_set_ui(result, width_of(in) - (mpz_sgn(result) == 0 ? 0 : mpz_sizeinbase(result, 2)));
}

static void ctz_reference(mpz_ptr result, const IntegerOperands *in) {
    mpz_set_ui(result, mpz_sgn(in->x) == 0 ? width_of(in) : mpz_scan1(in->x, 0));
}

static void popcount_reference(mpz_ptr result, const IntegerOperands *in) {
    mpz_fdiv_r_2exp(result, in->x, width_of(in));
    mpz_set_ui(result, mpz_popcount(result));
}

static void upsample_reference(mpz_ptr result, const IntegerOperands *in) {
    mpz_mul_2exp(result, in->x, width_of(in));
    mpz_add(result, result, in->y);
}

static void copy_bit(mpz_ptr to, mp_bitcnt_t place, mpz_srcptr from, mp_bitcnt_t source) {
    (mpz_tstbit(from, source) ? mpz_setbit : mpz_clrbit)(to, place);
}

static void bit_reverse_reference(mpz_ptr result, const IntegerOperands *in) {
    mpz_set_ui(result, 0);
    for (mp_bitcnt_t j = 0; j < width_of(in); j++) {
        copy_bit(result, width_of(in) - 1 - j, in->x, j);
    }
}

static void insert_reference(mpz_ptr result, const IntegerOperands *in) {
    mpz_set(result, in->x);
    for (mp_bitcnt_t j = 0; j < mpz_get_ui(in->z) % 256; j++) {
        copy_bit(result, mpz_get_ui(in->z) / 256 % 256 + j, in->y, j);
    }
}

// The count is limited so that an undefined input costs no memory.
static mp_bitcnt_t field_length(const IntegerOperands *in) {
    return mpz_get_ui(in->z) % 256;
}

static void extract_unsigned_reference(mpz_ptr result, const IntegerOperands *in) {
    mpz_fdiv_q_2exp(result, in->x, mpz_get_ui(in->y));
    mpz_fdiv_r_2exp(result, result, field_length(in));
}

static void extract_signed_reference(mpz_ptr result, const IntegerOperands *in) {
    extract_unsigned_reference(result, in);
    if (field_length(in) > 0 && mpz_tstbit(result, field_length(in) - 1)) {
        mpz_cdiv_r_2exp(result, result, field_length(in));
    }
}

// The lower half of every group of 2 * size bits.
LANE uint64_t lower_halves(int32_t size) {
    return UINT64_MAX / ((UINT64_C(1) << size) + 1);
}

// Few hosts have a vector instruction for it.
LANE uint64_t ones_in(uint64_t bits) {
    UNROLLED for (int32_t level = 0; level < 6; level++) {
        bits = (bits & lower_halves(1 << level)) + ((bits >> (1 << level)) & lower_halves(1 << level));
    }
    return bits;
}

LANE uint64_t clz_lane(Format format, Arguments in) {
    uint64_t smeared = pattern_argument(format, in, 0);
    UNROLLED for (int32_t level = 0; level < 6; level++) {
        smeared |= smeared >> (1 << level);
    }
    return (uint64_t)format.bits - ones_in(smeared);
}

LANE uint64_t ctz_lane(Format format, Arguments in) {
    return ones_in(~in.bits[0] & (in.bits[0] - 1) & all_bits(format));
}

LANE uint64_t popcount_lane(Format format, Arguments in) {
    return ones_in(pattern_argument(format, in, 0));
}

LANE uint64_t upsample_lane(Format format, Arguments in) {
    return (in.bits[0] << (format.bits & 63)) | pattern_argument(format, in, 1);
}

LANE uint64_t bit_reverse_lane(Format format, Arguments in) {
    uint64_t bits = in.bits[0];
    UNROLLED for (int32_t level = 0; level < 6; level++) {
        const int32_t size = 1 << level;
        bits = ((bits & lower_halves(size)) << size) | ((bits >> size) & lower_halves(size));
    }
    return bits >> (64 - format.bits);
}

// The low `count` bits, from 0 to 64.
LANE uint64_t low_bits(uint64_t bits, uint64_t count) {
    return count == 0 ? 0 : (bits << (-count & 63)) >> (-count & 63);
}

LANE uint64_t insert_lane(Format format, Arguments in) {
    (void)format;
    const uint64_t offset = (in.bits[2] >> 8) & 63;
    return in.bits[0] ^ (low_bits((in.bits[0] >> offset) ^ in.bits[1], in.bits[2] & 255) << offset);
}

LANE uint64_t extract_unsigned_lane(Format format, Arguments in) {
    (void)format;
    return low_bits(in.bits[0] >> (in.bits[1] & 63), in.bits[2] & 255);
}

LANE uint64_t extract_signed_lane(Format format, Arguments in) {
    const uint64_t spare = -in.bits[2] & 63;
    return (uint64_t)((int64_t)(extract_unsigned_lane(format, in) << spare) >> spare);
}

static bool inserts_within_width(Format format, Arguments in) {
    return (in.bits[2] >> 8) + (in.bits[2] & 255) <= (uint64_t)format.bits;
}

static bool extracts_within_width(Format format, Arguments in) {
    return in.bits[1] + in.bits[2] <= (uint64_t)format.bits;
}

INTEGER_DEFINITION(clz_definition, clz_reference, clz_lane, ONE_INTEGER);
INTEGER_DEFINITION(ctz_definition, ctz_reference, ctz_lane, ONE_INTEGER);
INTEGER_DEFINITION(popcount_definition, popcount_reference, popcount_lane, ONE_INTEGER);
INTEGER_DEFINITION(upsample_definition, upsample_reference, upsample_lane, ROLE_DOUBLED,
                   {ROLE_SAME, ROLE_UNSIGNED});
INTEGER_DEFINITION(bit_reverse_definition, bit_reverse_reference, bit_reverse_lane, ONE_INTEGER);
INTEGER_DEFINITION(bitfield_insert_definition, insert_reference, insert_lane, ROLE_SAME,
                   {ROLE_SAME, ROLE_SAME, ROLE_UINT}, .defined = inserts_within_width);
INTEGER_DEFINITION(bitfield_extract_signed_definition, extract_signed_reference, extract_signed_lane,
                   ROLE_SIGNED, {ROLE_SAME, ROLE_UINT, ROLE_UINT}, .defined = extracts_within_width);
INTEGER_DEFINITION(bitfield_extract_unsigned_definition, extract_unsigned_reference, extract_unsigned_lane,
                   ROLE_UNSIGNED, {ROLE_SAME, ROLE_UINT, ROLE_UINT}, .defined = extracts_within_width);
