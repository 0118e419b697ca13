// Input families for pow, powr and pown. Most choose a goal t for the result's logarithm and one argument,
// and solve t = y log2(x) for the other, since uniform bits nearly always give 0, 1, inf or NaN.
#pragma once

#include "common/inputs/portable/general.h"
#include "reference/portable/exponential.h"

// Anywhere from just under the smallest subnormal to just past overflow. Like lanes get like results.
LANE double any_goal(Format format, Draw draw) {
    const uint64_t coarse = ~UINT64_C(0) << 58;
    return real_between((shape_word(draw, 3) & coarse) | (fill_word(draw, 1) & ~coarse),
                        (double)etiny_of(format) - 1.25, format.emax + 1.25);
}

// At every distance from overflow, the smallest normal, the smallest subnormal and half of that.
LANE double edge_goal(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 1);
    const int64_t low_edge =
        (shape & 2) != 0 ? emin_of(format) : etiny_of(format) - (int64_t)((shape >> 2) & 1);
    const int64_t edge = (shape & 8) != 0 ? format.emax + 1 : low_edge;
    const double distance =
        one_to_two(fill_word(draw, 1)) * power_of_two(between(shape >> 8, -format.precision, 0));
    return to_real(edge) + signed_by(shape, distance);
}

LANE uint64_t base_in_binades(Format format, Draw draw, int64_t least, int64_t most) {
    return with_exponent(format, between(shape_word(draw, 0), least, most), fill_word(draw, 0));
}

// From one step off 1 to about a factor of 2 off, on either side.
LANE uint64_t base_near_one(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 0);
    const uint64_t steps = 1 + (fill_word(draw, 0) >> (63 & between(shape >> 1, 65 - format.precision, 63)));
    return (shape & 1) != 0 ? one_bits(format) + steps : one_bits(format) - steps;
}

LANE double solved_exponent(Format format, uint64_t x, double goal) {
    const double base = decode_real(format, x);
    return goal / short_log2(format.bits == 64 ? reduced_any(base) : reduced_normal(base));
}

LANE Arguments with_solved_y(Format format, uint64_t x, double goal) {
    return arguments_of(x, encode_real(format, solved_exponent(format, x, goal)), 0);
}

// For y other than 0. The last bits are shaken, to land on both sides of an edge.
LANE uint64_t solved_base(Format format, Draw draw, double y, double goal) {
    const Truth x = short_exp2(clamp_real(goal / y, (double)etiny_of(format), format.emax + 0.999));
    return encode_real(format, scaled(x.high, x.exponent)) ^
           (fill_word(draw, 0) & (format.bits == 64 ? 0xff : 1));
}

LANE Arguments power_any_base(Format format, Draw draw) {
    return with_solved_y(format, base_in_binades(format, draw, emin_of(format), format.emax),
                         any_goal(format, draw));
}

// An error in log2(x) counts most where it is multiplied by a large y.
LANE Arguments power_small_base(Format format, Draw draw) {
    return with_solved_y(format, base_in_binades(format, draw, -3, 3), any_goal(format, draw));
}

LANE Arguments power_near_one(Format format, Draw draw) {
    return with_solved_y(format, base_near_one(format, draw), any_goal(format, draw));
}

LANE Arguments power_subnormal_base(Format format, Draw draw) {
    return with_solved_y(format, base_in_binades(format, draw, etiny_of(format), emin_of(format)),
                         any_goal(format, draw));
}

LANE Arguments power_patterned_base(Format format, Draw draw) {
    return with_solved_y(format, magnitude_bits(format, patterned_real(format, draw, 0)),
                         any_goal(format, draw));
}

LANE Arguments power_at_edges(Format format, Draw draw) {
    const uint64_t x = (shape_word(draw, 0) >> 63) != 0 ? base_near_one(format, draw)
                                                        : base_in_binades(format, draw, -12, 12);
    return with_solved_y(format, x, edge_goal(format, draw));
}

LANE Arguments power_subnormal_result(Format format, Draw draw) {
    const double goal =
        real_between(fill_word(draw, 1), (double)etiny_of(format) - 1, (double)emin_of(format));
    return with_solved_y(format, base_in_binades(format, draw, -12, 12), goal);
}

// Results from a step off 1 to 2^16.
LANE Arguments power_small_result(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 1);
    const double goal =
        one_to_two(fill_word(draw, 1)) * power_of_two(between(shape >> 1, -format.precision, 3));
    return with_solved_y(format, base_in_binades(format, draw, -14, 14), signed_by(shape, goal));
}

LANE double any_or_edge_goal(Format format, Draw draw) {
    return (shape_word(draw, 1) >> 62) == 0 ? edge_goal(format, draw) : any_goal(format, draw);
}

// Exponents that a library may treat apart: quarters up to 8, and the reciprocals of 1 to 32.
LANE Arguments power_simple_exponent(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 0);
    const double count = to_real(between(shape >> 8, 1, 32));
    const double y = signed_by(shape, (shape & 6) != 0 ? count * 0.25 : 1 / count);
    const double goal = any_or_edge_goal(format, draw) * clamp_real(magnitude(y), 0, 1);
    return arguments_of(solved_base(format, draw, y, goal), encode_real(format, y), 0);
}

// Every length of integer is as likely, up to `most_bits`. Never 0.
LANE double whole_exponent(Draw draw, int64_t most_bits) {
    const uint64_t shape = shape_word(draw, 0);
    const double size = one_to_two(shape) * power_of_two(between(shape << 5, 0, most_bits - 1));
    return signed_by(shape >> 11, nearest_whole(size - 0.5 + 0x1p-40));
}

// Past 2^precision even the base nearest 1 spans the range, and every y is even.
LANE Arguments power_whole_exponent(Format format, Draw draw) {
    const uint64_t y = encode_real(format, whole_exponent(draw, format.precision + 4));
    return arguments_of(solved_base(format, draw, decode_real(format, y), any_or_edge_goal(format, draw)), y,
                        0);
}

LANE Arguments with_sign_on_base(Format format, Arguments in, uint64_t word) {
    return arguments_of(with_random_sign(format, in.bits[0], word), in.bits[1], 0);
}

LANE Arguments power_negative_base(Format format, Draw draw) {
    return with_sign_on_base(format, power_whole_exponent(format, draw), 1);
}

// A negative base with y a step from an integer, or anything at all.
LANE Arguments power_nearly_whole(Format format, Draw draw) {
    const Arguments whole = power_negative_base(format, draw);
    const uint64_t word = fill_word(draw, 2);
    return arguments_of(whole.bits[0],
                        (word & 2) != 0 ? whole.bits[1] + 2 * (word & 1) - 1 : word >> (64 - format.bits), 0);
}

// x = m 2^k with a small m, to a small power n: often exact, or a tie among the subnormals.
LANE Pair exact_base_and_power(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 0);
    const double n = signed_by(shape & (shape >> 1), to_real(between(shape >> 2, 1, format.precision / 4)));
    const double k = nearest_whole(any_or_edge_goal(format, draw) / n);
    const double m = to_real(between(fill_word(draw, 0), 1, 15));
    return pair_of(scaled(m, to_integer(k) - exponent_of(m)), n);
}

// Or a square to the power n / 2.
LANE Arguments power_exact(Format format, Draw draw) {
    const Pair exact = exact_base_and_power(format, draw);
    const bool root = (shape_word(draw, 0) >> 62) == 0;
    return arguments_of(encode_real(format, root ? exact.high * exact.high : exact.high),
                        encode_real(format, root ? exact.low * 0.5 : exact.low), 0);
}

LANE Arguments with_whole_n(Format format, Draw draw, uint64_t x, double n) {
    const uint64_t whole = (uint64_t)to_integer(clamp_real(is_nan(n) ? 0 : n, -0x1p31, 0x1p31 - 1));
    return with_sign_on_base(format, arguments_of(x, whole, 0), shape_word(draw, 0) >> 62);
}

LANE Arguments pown_any_n(Format format, Draw draw) {
    const double n = whole_exponent(draw, clamp_integer(format.precision + 4, 0, 31));
    return with_whole_n(format, draw, solved_base(format, draw, n, any_or_edge_goal(format, draw)), n);
}

// Where repeated multiplication is tempting.
LANE Arguments pown_small_n(Format format, Draw draw) {
    const double n = whole_exponent(draw, 9);
    return with_whole_n(format, draw, solved_base(format, draw, n, any_or_edge_goal(format, draw)), n);
}

LANE Arguments pown_small_base(Format format, Draw draw) {
    const uint64_t x = base_in_binades(format, draw, -2, 1);
    return with_whole_n(format, draw, x, solved_exponent(format, x, any_goal(format, draw)));
}

LANE Arguments pown_near_one(Format format, Draw draw) {
    const uint64_t x = base_near_one(format, draw);
    return with_whole_n(format, draw, x, solved_exponent(format, x, any_goal(format, draw)));
}

// A few steps from a power of two: 2^24, where a float loses the parity of n, and the ends of int most often.
LANE int64_t edge_int(uint64_t word) {
    const int64_t bits = (word & 6) == 0 ? 24 : (word & 6) == 2 ? 31 : between(word >> 8, 0, 31);
    const int64_t size = (int64_t)single_bit((uint64_t)bits) + between(word >> 24, -3, 3);
    return clamp_integer((word & 1) != 0 ? -size : size, -(int64_t)0x80000000, 0x7fffffff);
}

LANE Arguments pown_edge_n(Format format, Draw draw) {
    const double n = to_real(edge_int(shape_word(draw, 0)));
    return with_whole_n(format, draw, solved_base(format, draw, n == 0 ? 1 : n, any_goal(format, draw)), n);
}

LANE Arguments pown_exact(Format format, Draw draw) {
    const Pair exact = exact_base_and_power(format, draw);
    return with_whole_n(format, draw, encode_real(format, exact.high), exact.low);
}

// Boundary values of x with small and boundary values of n.
LANE Arguments edge_real_and_int(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 1);
    const int64_t n = (shape >> 63) != 0 ? edge_int(shape) : between(shape, -8, 8);
    return arguments_of(edge_or_patterned(format, draw, 0), (uint64_t)n, 0);
}
