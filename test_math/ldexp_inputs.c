#include "test_math/power_inputs.h"

#include "test_math/portable/power_inputs.h"

typedef struct {
    int64_t least, most;
} BinadeRange;

// x from one of the binades `from`, and the n that moves it to one of `to`.
LANE Arguments moved(Format format, Draw draw, uint64_t fraction, BinadeRange from, BinadeRange to) {
    const uint64_t shape = shape_word(draw, 0);
    const int64_t binade = between(shape >> 1, from.least, from.most);
    const int64_t result = between(shape >> 17, to.least, to.most);
    return arguments_of(with_random_sign(format, with_exponent(format, binade, fraction), shape),
                        (uint64_t)(result - binade), 0);
}

LANE BinadeRange binades(int64_t least, int64_t most) {
    return (BinadeRange){least, most};
}

LANE BinadeRange all_binades(Format format) {
    return binades(etiny_of(format), format.emax);
}

LANE BinadeRange subnormal_binades(Format format) {
    return binades(etiny_of(format) - 2, emin_of(format));
}

LANE uint64_t tie_prone_fraction(Format format, Draw draw) {
    return patterned(shape_word(draw, 1), fill_word(draw, 0), format.precision);
}

LANE Arguments ldexp_anywhere(Format format, Draw draw) {
    return moved(format, draw, fill_word(draw, 0), all_binades(format), all_binades(format));
}

LANE Arguments ldexp_to_subnormal(Format format, Draw draw) {
    return moved(format, draw, fill_word(draw, 0), all_binades(format), subnormal_binades(format));
}

LANE Arguments ldexp_from_subnormal(Format format, Draw draw) {
    return moved(format, draw, tie_prone_fraction(format, draw), binades(etiny_of(format), emin_of(format)),
                 all_binades(format));
}

LANE Arguments ldexp_near_overflow(Format format, Draw draw) {
    return moved(format, draw, tie_prone_fraction(format, draw), all_binades(format),
                 binades(format.emax - 2, format.emax + 1));
}

// The bits that a subnormal result drops are a tie, or one bit off a tie, which shows double rounding.
LANE Arguments ldexp_ties(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 1);
    const int64_t dropped = between(shape, 1, format.precision);
    const uint64_t half = single_bit((uint64_t)(dropped + 64 - format.precision));
    const uint64_t kept = dropped == format.precision ? 0 : (fill_word(draw, 0) & (0 - 2 * half)) | half;
    const uint64_t off =
        single_bit((uint64_t)(between(fill_word(draw, 1), 1, dropped) + 64 - format.precision));
    const uint64_t fraction = kept + (uint64_t)between(shape >> 16, -1, 1) * off;
    const int64_t result = emin_of(format) - dropped;
    return moved(format, draw, fraction, binades(emin_of(format), format.emax), binades(result, result));
}

// n is a telling exponent plus a multiple of 2^8 to 2^31, for code that truncates it or lets a sum wrap.
LANE Arguments ldexp_wrapping(Format format, Draw draw) {
    const Arguments near = ldexp_anywhere(format, draw);
    const uint64_t shape = shape_word(draw, 1);
    const uint64_t far = (uint64_t)between(shape >> 16, -2, 2) << (between(shape, 8, 31) & 63);
    return arguments_of(near.bits[0], near.bits[1] + far, 0);
}

// Each step goes anywhere, through subnormals and overflow too.
LANE Arguments ldexp_two_steps(Format format, Draw draw) {
    const int64_t span = format.emax - etiny_of(format);
    const Arguments first = (shape_word(draw, 2) & 1) != 0
                                ? ldexp_to_subnormal(format, draw)
                                : moved(format, draw, fill_word(draw, 0), all_binades(format),
                                        binades(etiny_of(format), format.emax + 3));
    return arguments_of(first.bits[0], first.bits[1],
                        (uint64_t)between(shape_word(draw, 2) >> 1, -span / 2, span / 2));
}

// The sum of the exponents wraps round, or they cancel.
LANE Arguments ldexp_huge_steps(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 1);
    const uint64_t first = (uint64_t)edge_int(shape) + (uint64_t)between(shape >> 40, -40, 40);
    const uint64_t sum = (uint64_t)between(shape_word(draw, 2), -40, 40);
    return arguments_of(real_in_binades(format, draw, 0, -8, 8), first,
                        (shape >> 63) != 0 ? first : sum - first);
}

REAL_FAMILY(ldexp_anywhere_family, ldexp_anywhere);
REAL_FAMILY(ldexp_to_subnormal_family, ldexp_to_subnormal);
REAL_FAMILY(ldexp_from_subnormal_family, ldexp_from_subnormal);
REAL_FAMILY(ldexp_near_overflow_family, ldexp_near_overflow);
REAL_FAMILY(ldexp_ties_family, ldexp_ties);
REAL_FAMILY(ldexp_wrapping_family, ldexp_wrapping);
REAL_FAMILY(ldexp_two_steps_family, ldexp_two_steps);
REAL_FAMILY(ldexp_huge_steps_family, ldexp_huge_steps);

const WeightedFamily ldexp_inputs[] = {
    {&ldexp_anywhere_family, 22},     {&ldexp_to_subnormal_family, 12}, {&ldexp_from_subnormal_family, 7},
    {&ldexp_near_overflow_family, 5}, {&ldexp_ties_family, 12},         {&ldexp_wrapping_family, 2},
    {&edge_real_and_int_family, 3},   {&uniform_bits_family, 1},        {0}};

const WeightedFamily ldexp_twice_inputs[] = {
    {&ldexp_two_steps_family, 3}, {&ldexp_huge_steps_family, 1}, {0}};
