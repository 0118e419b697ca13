#include "reference/integer/integer.h"

// Every count is defined, and acts modulo the width. The bits shifted out come back in at the bottom.
static void rotate_by(mpz_ptr result, mpz_srcptr value, uint64_t count, Format format) {
    const mp_bitcnt_t width = (mp_bitcnt_t)format.bits;
    mpz_t carried;
    mpz_init(carried);
    mpz_fdiv_r_2exp(result, value, width);
    mpz_mul_2exp(result, result, count % width);
    mpz_fdiv_q_2exp(carried, result, width);
    mpz_add(result, result, carried);
    mpz_clear(carried);
}

static uint64_t left_count(mpz_srcptr count, Format format) {
    return mpz_fdiv_ui(count, (uint64_t)format.bits);
}

static void rotate_reference(mpz_ptr result, const IntegerOperands *in) {
    rotate_by(result, in->x, left_count(in->y, in->format), in->format);
}

static void rotate_twice_reference(mpz_ptr result, const IntegerOperands *in) {
    rotate_reference(result, in);
    rotate_by(result, result, left_count(in->z, in->format), in->format);
}

static void rotate_right_reference(mpz_ptr result, const IntegerOperands *in) {
    rotate_by(result, in->x, mpz_cdiv_ui(in->y, (uint64_t)in->format.bits), in->format);
}

static void swap_halves_reference(mpz_ptr result, const IntegerOperands *in) {
    rotate_by(result, in->x, (uint64_t)in->format.bits / 2, in->format);
}

LANE uint64_t rotated(Format format, Arguments in, uint64_t count) {
    const uint64_t value = pattern_argument(format, in, 0);
    const uint64_t mask = (uint64_t)format.bits - 1;
    return (value << (count & mask)) | (value >> (-count & mask));
}

LANE uint64_t rotate_lane(Format format, Arguments in) {
    return rotated(format, in, in.bits[1]);
}

LANE uint64_t rotate_twice_lane(Format format, Arguments in) {
    return rotated(format, in, in.bits[1] + in.bits[2]);
}

LANE uint64_t rotate_right_lane(Format format, Arguments in) {
    return rotated(format, in, -in.bits[1]);
}

LANE uint64_t swap_halves_lane(Format format, Arguments in) {
    return rotated(format, in, (uint64_t)format.bits / 2);
}

INTEGER_DEFINITION(rotate_definition, rotate_reference, rotate_lane, TWO_INTEGERS);
INTEGER_DEFINITION(rotate_twice_definition, rotate_twice_reference, rotate_twice_lane, THREE_INTEGERS);
INTEGER_DEFINITION(rotate_right_definition, rotate_right_reference, rotate_right_lane, TWO_INTEGERS);
INTEGER_DEFINITION(swap_halves_definition, swap_halves_reference, swap_halves_lane, ONE_INTEGER);
