// The integer built-ins: OpenCL C, Integer Functions and Extended Bit Operations.
#pragma once

#include "reference/subject.h"

extern const Definition abs_definition, abs_diff_definition, add_sat_definition, sub_sat_definition,
    hadd_definition, rhadd_definition, integer_max_definition, integer_min_definition,
    integer_clamp_definition, mul_hi_definition, mad_hi_definition, mad_sat_definition, mul24_definition,
    mad24_definition;

extern const Definition clz_definition, ctz_definition, popcount_definition, upsample_definition,
    bit_reverse_definition, bitfield_extract_signed_definition, bitfield_extract_unsigned_definition;
// A function has three arguments at most, so the third of this one is 256 * offset + count.
extern const Definition bitfield_insert_definition;

extern const Definition rotate_definition;
extern const Definition rotate_twice_definition; // rotate(rotate(a, b), c)
extern const Definition rotate_right_definition;
extern const Definition swap_halves_definition; // A rotation by half the width.

// Each operand is four bytes in a uint. The letters tell which operands' bytes are signed.
extern const Definition dot_uu_definition, dot_ss_definition, dot_us_definition, dot_su_definition,
    dot_acc_sat_uu_definition, dot_acc_sat_ss_definition, dot_acc_sat_us_definition,
    dot_acc_sat_su_definition;

// Defines the Definition `name` from a reference and a screen for one lane, which is exact. The roles of the
// result and the arguments, and any other fields, come last.
#define INTEGER_DEFINITION(name, reference, lane, ...)    \
    INTEGER_SCREEN(name##_screen, lane, WITH_ANY_FORMAT); \
    const Definition name = {__VA_ARGS__, .integer = (reference), .screen = &name##_screen}

// The roles where the result and every argument have the type under test.
// clang-format off
#define ONE_INTEGER ROLE_SAME, {ROLE_SAME}
#define TWO_INTEGERS ROLE_SAME, {ROLE_SAME, ROLE_SAME}
#define THREE_INTEGERS ROLE_SAME, {ROLE_SAME, ROLE_SAME, ROLE_SAME}
// clang-format on

// Limits a value to the format's range.
void saturate(mpz_ptr value, Format format);

// An argument's pattern, whatever its signedness.
LANE uint64_t pattern_argument(Format format, Arguments in, int32_t position) {
    return in.bits[position] & all_bits(format);
}

// The pattern of the format's least value.
LANE uint64_t least_bits(Format format) {
    return (uint64_t)format.is_signed << (format.bits - 1);
}
