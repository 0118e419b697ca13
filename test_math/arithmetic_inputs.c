// Inputs for the arithmetic operations: results on and beside ties, in every binade.
#include "common/inputs/portable/general.h"
#include "test_math/exact_inputs.h"

// Two significands, each as the word that with_exponent takes.
typedef struct {
    uint64_t x, y;
} Significands;

LANE uint64_t word_of_integer(Format format, uint64_t significand) {
    return significand << (65 - format.precision);
}

// The value must lie in the format's normal range.
LANE uint64_t word_of_real(Format format, double value) {
    return word_of_integer(format, encode_real(format, value));
}

LANE double real_of_word(Format format, uint64_t word) {
    return decode_real(format, with_exponent(format, 0, word));
}

LANE uint64_t patterned_word(Format format, Draw draw, uint64_t position) {
    return patterned(shape_word(draw, position + 4), fill_word(draw, position), format.precision);
}

LANE uint64_t odd_significand(Format format, Draw draw) {
    return (fill_word(draw, 0) >> (64 - format.precision)) | smallest_normal_bits(format) | 1;
}

// So many doublings take 1 past the precision.
LANE int32_t newton_steps(Format format) {
    return format.bits == 64 ? 6 : format.bits == 32 ? 5 : 4;
}

// Modulo 2^(precision + 2) at least: each of Newton's steps doubles the 5 right bits of the first
// guess.
LANE uint64_t odd_inverse(Format format, uint64_t odd) {
    uint64_t inverse = (3 * odd) ^ 2;
    UNROLLED for (int32_t step = 0; step < newton_steps(format) - 2; step++) {
        inverse *= 2 - odd * inverse;
    }
    return inverse;
}

// Half lie anywhere, a quarter among the subnormals, and the rest near overflow or near 1.
LANE int64_t result_binade(Format format, uint64_t word) {
    const int64_t landmark = between(word >> 3, -2, 1) + ((word & 4) != 0 ? format.emax : 0);
    const int64_t special =
        (word & 2) != 0 ? between(word >> 3, etiny_of(format) - 2, emin_of(format)) : landmark;
    return (word & 1) != 0 ? between(word >> 3, emin_of(format), format.emax) : special;
}

// Gives signs and binades to the operands of a product, or with `direction` -1 of a quotient.
LANE Arguments placed(Format format, Draw draw, Significands words, int64_t result, int64_t direction) {
    const uint64_t shape = shape_word(draw, 1);
    const int64_t etiny = etiny_of(format);
    const int64_t least = clamp_integer(result - (direction > 0 ? format.emax : -etiny), etiny, format.emax);
    const int64_t most = clamp_integer(result - (direction > 0 ? etiny : -format.emax), etiny, format.emax);
    const int64_t first = between(shape >> 2, least, most);
    return arguments_of(
        with_random_sign(format, with_exponent(format, first, words.x), shape),
        with_random_sign(format, with_exponent(format, direction * (result - first), words.y), shape >> 1),
        0);
}

// The bits that rounding drops are a tie or none, give or take a few units in the product's last place.
LANE Significands hard_factors(Format format, Draw draw) {
    const uint64_t odd = odd_significand(format, draw);
    const uint64_t word = fill_word(draw, 1);
    const uint64_t dropped = ((word & 3) << (format.precision - 2)) + (uint64_t)between(word >> 2, -2, 2);
    return (Significands){word_of_integer(format, odd),
                          word_of_integer(format, dropped * odd_inverse(format, odd))};
}

LANE Significands patterned_words(Format format, Draw draw) {
    return (Significands){patterned_word(format, draw, 0), patterned_word(format, draw, 1)};
}

LANE Arguments hard_products(Format format, Draw draw) {
    return placed(format, draw, hard_factors(format, draw), result_binade(format, shape_word(draw, 0)), 1);
}

LANE Arguments patterned_products(Format format, Draw draw) {
    return placed(format, draw, patterned_words(format, draw), result_binade(format, shape_word(draw, 0)), 1);
}

// The factor times a significand of `precision` + 1 bits that is scaled into [1, 2), rounded once.
LANE double midpoint_times(Format format, uint64_t twice, double factor) {
    const double below = real_of_word(format, word_of_integer(format, twice >> 1));
    return fma(below, factor, factor * power_of_two(-format.precision) * ((twice & 1) != 0 ? 1 : 0));
}

// q y = k modulo 2^(precision + 1) for a small k, so that x = q y - k is a number of the format, and x / y as
// near as a quotient gets to q: a tie where k is odd, a number where it is even.
LANE Arguments hard_quotients(Format format, Draw draw) {
    const uint64_t odd = odd_significand(format, draw);
    const uint64_t found = (uint64_t)between(fill_word(draw, 1), 1, 5) * odd_inverse(format, odd);
    const uint64_t quotient = ((found >> format.precision) & 1) != 0 ? found : -found;
    const uint64_t divisor = word_of_integer(format, odd);
    const Significands words = {
        word_of_real(format, midpoint_times(format, quotient, real_of_word(format, divisor))), divisor};
    return placed(format, draw, words, result_binade(format, shape_word(draw, 0)), -1);
}

// Many are exact, and so ties where they are subnormal.
LANE Arguments patterned_quotients(Format format, Draw draw) {
    const Significands words = patterned_words(format, draw);
    const double dividend = real_of_word(format, words.x) * real_of_word(format, words.y);
    return placed(format, draw, (Significands){word_of_real(format, dividend), words.y},
                  result_binade(format, shape_word(draw, 0)), -1);
}

// Just under a power of two, a relative error is the most ulps. Divisors lie at the ends of the intervals of
// a table of first guesses, and most are just over a power of two, so that their reciprocals are as fragile.
// Both operands lie in the domain of relaxed division.
LANE Arguments fragile_quotients(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 0);
    const int64_t reach = format.emax / 2 - 2;
    const uint64_t word = fill_word(draw, 0);
    const uint64_t entry = (word >> ((shape & 12) != 0 ? 4 : 0)) >> (50 + (shape & 2)) << (50 + (shape & 2));
    const uint64_t divisor = entry + ((uint64_t)between(word, -32768, 32767) << 32);
    const double dividend = real_of_word(format, divisor) * real_between(fill_word(draw, 1), 0.96875, 1);
    return arguments_of(
        with_random_sign(
            format, with_exponent(format, between(shape >> 8, -reach, reach), word_of_real(format, dividend)),
            shape),
        with_random_sign(format, with_exponent(format, between(shape >> 24, -reach, reach), divisor),
                         shape >> 4),
        0);
}

// A few leading bits, then a run of ones or of zeros: the end of a cell in a table that those bits index.
LANE uint64_t cell_edge_word(Format format, Draw draw, int64_t most_leading) {
    const uint64_t word = fill_word(draw, 2);
    const int64_t leading = between(word, 3, between(word >> 40, 3, most_leading));
    const int64_t end = clamp_integer(between(word >> 16, leading + 4, format.precision + 24), 0, 63);
    const uint64_t run =
        (2 * single_bit((uint64_t)(63 - leading)) - 1) & ~(single_bit((uint64_t)(63 - end)) - 1);
    return (word >> 32 & 3) != 0 ? fill_word(draw, 1) | run : fill_word(draw, 1) & ~run;
}

// The significand goes on, after some bits, as a third or a seventh does. Digit recurrence then has a partial
// remainder at the limit of its table, in the cells that other operands almost never reach.
LANE uint64_t recurring_word(Format format, Draw draw, uint64_t start, int64_t least_kept) {
    const uint64_t word = fill_word(draw, 3);
    const uint64_t pattern = (word & 3) != 0 ? UINT64_MAX / 3 : UINT64_MAX / 7 * (1 + (word >> 2 & 3));
    const int64_t kept =
        between(word >> 8, least_kept, between(word >> 40, least_kept, format.precision - 2));
    const int64_t end = between(word >> 24, kept + 4, format.precision + 24);
    const uint64_t run = UINT64_MAX >> kept & ~(UINT64_MAX >> clamp_integer(end, 0, 63));
    return (start & ~run) | (pattern >> (word >> 4 & 1) & run);
}

// Divisors at the ends of cells, under quotients that recur, and under dividends that are any or short.
LANE Arguments table_quotients(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 0);
    const uint64_t divisor = cell_edge_word(format, draw, 8);
    const double product = real_of_word(format, recurring_word(format, draw, fill_word(draw, 0), 1)) *
                           real_of_word(format, divisor);
    const uint64_t dividend = (shape & 2) != 0   ? word_of_real(format, product)
                              : (shape & 1) != 0 ? fill_word(draw, 0)
                                                 : patterned_word(format, draw, 0);
    return placed(format, draw, (Significands){dividend, divisor}, between(shape >> 8, -8, 8), -1);
}

// For a reciprocal or a root: the argument lies at the end of a cell, or its root does and then recurs.
LANE Arguments table_arguments(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 0);
    const double root =
        real_of_word(format, recurring_word(format, draw, cell_edge_word(format, draw, 8), 8));
    const double value =
        (shape & 1) != 0 ? root * root
                         : real_of_word(format, cell_edge_word(format, draw, format.precision < 14 ? 8 : 14));
    const int64_t binade = 2 * between(fill_word(draw, 0), emin_of(format) / 2, format.emax / 2) +
                           ((shape & 1) != 0 ? exponent_of(value) : (int64_t)(shape >> 1 & 1));
    return arguments_of(with_exponent(format, binade, word_of_real(format, value)), 0, 0);
}

// The reciprocals of the top binades are subnormal, and those of the subnormals overflow.
LANE Arguments extreme_divisors(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 0);
    const int64_t binade = between(shape >> 2, -3, 0) + ((shape & 2) != 0 ? format.emax : emin_of(format));
    return arguments_of(
        with_random_sign(format, with_exponent(format, binade, patterned_word(format, draw, 0)), shape), 0,
        0);
}

// r^2 = k modulo 2^(precision + 2) for a small k, so that the root of r^2 - k is as near as a root gets to
// the tie r. Newton's steps for 1 / sqrt(k) take n right bits to 2 n - 2.
LANE Arguments hard_roots(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 0);
    const uint64_t small = 8 * (uint64_t)between(fill_word(draw, 0), -8 * (int64_t)format.precision,
                                                 8 * (int64_t)format.precision) +
                           1;
    uint64_t inverse = 1;
    UNROLLED for (int32_t step = 0; step < newton_steps(format); step++) {
        inverse *= (3 - small * inverse * inverse) >> 1;
    }
    const uint64_t found = small * inverse;
    const double below = real_of_word(
        format, word_of_integer(format, (((found >> format.precision) & 1) != 0 ? found : -found) >> 1));
    const double square = fma(below, below, below * power_of_two(1 - format.precision));
    const int64_t binade = 2 * between(shape, emin_of(format) / 2, format.emax / 2) + exponent_of(square);
    return arguments_of(with_exponent(format, binade, word_of_real(format, square)), 0, 0);
}

// Squares, exact ones among them, in every binade.
LANE Arguments squares(Format format, Draw draw) {
    const double root = real_of_word(format, patterned_word(format, draw, 0));
    const int64_t binade = between(shape_word(draw, 0), etiny_of(format), format.emax);
    return arguments_of(with_exponent(format, binade, word_of_real(format, root * root)), 0, 0);
}

// A number whose binade lies from `least` to `most` above the given one, as far as the format goes.
LANE uint64_t beside_binade(Format format, Draw draw, int64_t binade, int64_t least, int64_t most) {
    const uint64_t shape = shape_word(draw, 2);
    const int64_t own =
        clamp_integer(binade + between(shape >> 1, least, most), etiny_of(format), format.emax);
    return with_random_sign(format, with_exponent(format, own, patterned_word(format, draw, 2)), shape);
}

LANE Arguments overlapping(Format format, Draw draw, int64_t least, int64_t most) {
    const uint64_t shape = shape_word(draw, 0);
    const int64_t binade = clamp_integer(result_binade(format, shape >> 1), etiny_of(format), format.emax);
    return arguments_of(
        with_random_sign(format, with_exponent(format, binade, patterned_word(format, draw, 0)), shape),
        beside_binade(format, draw, binade, least, most), 0);
}

LANE Arguments overlapping_terms(Format format, Draw draw) {
    return overlapping(format, draw, -format.precision - 2, format.precision + 2);
}

// The addend cancels the rounded product, or all but a step of it.
LANE Arguments cancelling_fmas(Format format, Draw draw) {
    const Significands words = {fill_word(draw, 0), patterned_word(format, draw, 1)};
    const Arguments factors = placed(format, draw, words, result_binade(format, shape_word(draw, 0)), 1);
    const uint64_t negated =
        encode_real(format, -real_argument(format, factors, 0) * real_argument(format, factors, 1));
    return arguments_of(factors.bits[0], factors.bits[1],
                        negated + (uint64_t)between(fill_word(draw, 2), -1, 1));
}

// For sums and differences alike.
LANE Arguments cancelling_either_way(Format format, Draw draw) {
    const Arguments sum = cancelling_fmas(format, draw);
    return arguments_of(sum.bits[0], sum.bits[1], with_random_sign(format, sum.bits[2], shape_word(draw, 5)));
}

LANE Arguments with_addend(Format format, Draw draw, Significands words, int64_t least, int64_t most) {
    const int64_t binade = result_binade(format, shape_word(draw, 0));
    const Arguments factors = placed(format, draw, words, binade, 1);
    return arguments_of(factors.bits[0], factors.bits[1], beside_binade(format, draw, binade, least, most));
}

LANE Arguments overlapping_fmas(Format format, Draw draw) {
    return with_addend(format, draw, patterned_words(format, draw), -2 * (int64_t)format.precision - 2,
                       format.precision + 2);
}

// The product is on or beside a tie, and a far smaller addend decides.
LANE Arguments sticky_fmas(Format format, Draw draw) {
    return with_addend(format, draw, hard_factors(format, draw), -4 * (int64_t)format.precision,
                       3 - 2 * (int64_t)format.precision);
}

// The product is next to half an ulp of the addend, so that rounding the sum in a wider format makes a tie.
LANE Arguments half_ulp_fmas(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 0);
    const double offset = to_real(between(fill_word(draw, 0), 0, 8 * (int64_t)format.precision)) *
                          power_of_two(1 - format.precision);
    const double near_one = (shape & 2) != 0 ? 1 + offset : real_of_word(format, fill_word(draw, 0));
    const Significands words = {word_of_real(format, near_one),
                                word_of_real(format, (shape & 2) != 0 ? 1 - offset : 1 / near_one)};
    const int64_t binade = clamp_integer(result_binade(format, shape >> 2), etiny_of(format), format.emax);
    const Arguments factors = placed(
        format, draw, words, clamp_integer(binade, emin_of(format), format.emax) - format.precision - 1, 1);
    return arguments_of(factors.bits[0], factors.bits[1],
                        with_random_sign(format, with_exponent(format, binade, fill_word(draw, 2)), shape));
}

// x / y is an integer or a half of any length, or a step from one. Both have few enough bits for x to be
// exact.
LANE Arguments whole_quotients(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 0);
    const int64_t length = between(shape, 0, format.precision - 1);
    const uint64_t quotient = fill_word(draw, 0) & ~(2 * single_bit((uint64_t)(63 - length)) - 1);
    const uint64_t divisor =
        fill_word(draw, 1) & ~(2 * single_bit((uint64_t)(64 - format.precision + length)) - 1);
    const double dividend = real_of_word(format, quotient) * real_of_word(format, divisor);
    const Arguments exact = placed(format, draw, (Significands){word_of_real(format, dividend), divisor},
                                   length - 1 + exponent_of(dividend), -1);
    return arguments_of(exact.bits[0] + (uint64_t)between(fill_word(draw, 2), -1, 1), exact.bits[1], 0);
}

// x is 1 to 8 times y. Both lie under twice the smallest normal, where a pattern is in proportion to its
// value.
LANE Arguments tiny_multiples(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 0);
    const uint64_t room = shape >> 2 & 3;
    const uint64_t y = fill_word(draw, 0) >> (64 - format.precision) >> room;
    const uint64_t quotient = 1 + ((shape >> 8 & 7) >> (3 - room));
    return arguments_of(with_random_sign(format, y * quotient, shape),
                        with_random_sign(format, y, shape >> 1), 0);
}

LANE Arguments modest_quotients(Format format, Draw draw) {
    return overlapping(format, draw, -format.precision - 10, 1);
}

// value / 2^shift modulo an odd number, by Montgomery's steps. Each is within what odd_inverse gives.
LANE uint64_t halved_modulo(Format format, uint64_t value, int64_t shift, uint64_t odd) {
    __extension__ typedef unsigned __int128 Wide;
    const uint64_t inverse = odd_inverse(format, odd);
    for (; shift > 0; shift -= format.precision) {
        const int64_t step = clamp_integer(shift, 0, format.precision);
        const uint64_t multiple = (0 - value * inverse) & ((UINT64_C(1) << step) - 1);
        value = (uint64_t)((value + (Wide)multiple * odd) >> step);
    }
    return value;
}

// x / y is longer than the precision, and as near an integer or a half as it gets: x 2^shift = r modulo y for
// a small r. Some have further bits, so that it is a step of a long division that comes so near.
LANE Arguments long_quotients(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 0), word = fill_word(draw, 1), place = fill_word(draw, 2);
    const int64_t span = format.emax - emin_of(format);
    const uint64_t odd = odd_significand(format, draw);
    const uint64_t small =
        1 + (word >> 1 >> (63 - between(word, 0, between(word >> 16, 0, format.precision - 3))));
    const int64_t reach =
        clamp_integer((shape & 14) != 0 ? 5 * (int64_t)format.precision / 2 : span, 0, span - 1);
    const int64_t shift = between(place, 1, reach);
    const uint64_t x = halved_modulo(format, (place >> 62 & 1) != 0 ? small : odd - small, shift, odd);
    const int64_t further =
        (shape & 0x70) != 0 ? -(int64_t)(place >> 63) : between(place >> 16, 1, format.precision);
    const int64_t gap = clamp_integer(shift + further, 0, span);
    // A quarter have remainders around the subnormals.
    const int64_t room =
        clamp_integer((shape & 0x180) != 0 ? span : 2 * (int64_t)format.precision, 0, span - gap);
    const int64_t binade = emin_of(format) + between(place >> 32, 0, room);
    return arguments_of(
        with_random_sign(
            format, encode_real(format, scaled((double)x, binade + gap - (format.precision - 1))), shape),
        with_random_sign(format, with_exponent(format, binade, word_of_integer(format, odd)), shape >> 9), 0);
}

LANE Arguments huge_quotients(Format format, Draw draw) {
    const Significands words = {fill_word(draw, 0), patterned_word(format, draw, 1)};
    return placed(format, draw, words, between(shape_word(draw, 0), 0, format.emax - etiny_of(format)), -1);
}

REAL_FAMILY(hard_products_family, hard_products);
REAL_FAMILY(patterned_products_family, patterned_products);
REAL_FAMILY(hard_quotients_family, hard_quotients);
REAL_FAMILY(patterned_quotients_family, patterned_quotients);
REAL_FAMILY(fragile_quotients_family, fragile_quotients);
REAL_FAMILY(table_quotients_family, table_quotients);
REAL_FAMILY(table_arguments_family, table_arguments);
REAL_FAMILY(extreme_divisors_family, extreme_divisors);
REAL_FAMILY(hard_roots_family, hard_roots);
REAL_FAMILY(squares_family, squares);
REAL_FAMILY(overlapping_terms_family, overlapping_terms);
REAL_FAMILY(cancelling_fmas_family, cancelling_fmas);
REAL_FAMILY(cancelling_either_way_family, cancelling_either_way);
REAL_FAMILY(overlapping_fmas_family, overlapping_fmas);
REAL_FAMILY(sticky_fmas_family, sticky_fmas);
REAL_FAMILY(half_ulp_fmas_family, half_ulp_fmas);
REAL_FAMILY(whole_quotients_family, whole_quotients);
REAL_FAMILY(tiny_multiples_family, tiny_multiples);
REAL_FAMILY(modest_quotients_family, modest_quotients);
REAL_FAMILY(long_quotients_family, long_quotients);
REAL_FAMILY(huge_quotients_family, huge_quotients);

// The general families, as the last quarter of a mix whose own weights come to 12, or the last fifth of 16.
#define AND_GENERAL                                                                \
    {&moderate_reals_family, 1}, {&any_binade_family, 1}, {&edge_reals_family, 1}, \
        {&uniform_bits_family, 1}, {                                               \
        0                                                                          \
    }

const WeightedFamily addition_inputs[] = {
    {&overlapping_terms_family, 10}, {&neighbours_family, 2}, AND_GENERAL};
const WeightedFamily multiplication_inputs[] = {
    {&hard_products_family, 6}, {&patterned_products_family, 6}, AND_GENERAL};
const WeightedFamily division_inputs[] = {{&hard_quotients_family, 4},
                                          {&patterned_quotients_family, 3},
                                          {&fragile_quotients_family, 5},
                                          {&table_quotients_family, 4},
                                          AND_GENERAL};
const WeightedFamily reciprocal_inputs[] = {{&extreme_divisors_family, 2},  {&patterned_reals_family, 3},
                                            {&fragile_quotients_family, 3}, {&any_binade_family, 4},
                                            {&table_arguments_family, 4},   AND_GENERAL};
const WeightedFamily sqrt_inputs[] = {
    {&hard_roots_family, 3}, {&squares_family, 9}, {&table_arguments_family, 4}, AND_GENERAL};
const WeightedFamily fma_inputs[] = {{&cancelling_fmas_family, 3},
                                     {&overlapping_fmas_family, 4},
                                     {&sticky_fmas_family, 2},
                                     {&half_ulp_fmas_family, 3},
                                     AND_GENERAL};
const WeightedFamily contraction_inputs[] = {{&cancelling_either_way_family, 4},
                                             {&overlapping_fmas_family, 4},
                                             {&sticky_fmas_family, 2},
                                             {&half_ulp_fmas_family, 2},
                                             AND_GENERAL};
const WeightedFamily remainder_inputs[] = {{&whole_quotients_family, 4},
                                           {&modest_quotients_family, 3},
                                           {&tiny_multiples_family, 1},
                                           {&huge_quotients_family, 3},
                                           {&neighbours_family, 1},
                                           {&long_quotients_family, 4},
                                           AND_GENERAL};
