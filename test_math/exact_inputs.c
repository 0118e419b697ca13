// Inputs for rounding to an integer, for comparisons and for the common functions.
#include "test_math/exact_inputs.h"

#include "common/inputs/portable/general.h"

// Integers and halves of every length, and their neighbours.
LANE Arguments near_halves(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 0);
    const int64_t exponent = between(shape >> 1, -2, format.precision);
    const uint64_t bits =
        with_exponent(format, exponent, patterned(shape >> 20, fill_word(draw, 0), format.precision));
    const int64_t cleared = clamp_integer(format.precision - 2 - exponent, 0, format.precision - 1);
    const uint64_t near = (bits >> cleared << cleared) + (uint64_t)between(fill_word(draw, 1), -1, 1);
    return arguments_of(with_random_sign(format, near, shape), 0, 0);
}

// Up to where a detour through a 64-bit integer fails.
LANE Arguments integer_range(Format format, Draw draw) {
    return reals_in_binades(format, draw, -3, format.emax < 65 ? format.emax : 65);
}

// The centre comes from the shape, so that the lanes of a row are all near its scalar argument.
LANE uint64_t neighbour(Format format, Draw draw, uint64_t position) {
    const uint64_t centre = edge_or_patterned(format, (Draw){draw.shape, other_chance(draw.shape)}, 0);
    const uint64_t word = fill_word(draw, position);
    const uint64_t step = (uint64_t)between(word, -1, 1)
                          << (between(word >> 16, 0, format.precision - 1) & -(int64_t)(word >> 63));
    return with_random_sign(format, centre + step, (word >> 32) & (word >> 33));
}

LANE Arguments neighbours(Format format, Draw draw) {
    return arguments_of(neighbour(format, draw, 0), neighbour(format, draw, 1), neighbour(format, draw, 2));
}

LANE Arguments with_ordered_bounds(Format format, Arguments any) {
    const bool crossed = real_argument(format, any, 1) > real_argument(format, any, 2);
    const uint64_t swap = crossed ? any.bits[1] ^ any.bits[2] : 0;
    return arguments_of(any.bits[0], any.bits[1] ^ swap, any.bits[2] ^ swap);
}

LANE Arguments close_bounds(Format format, Draw draw) {
    return with_ordered_bounds(format, neighbours(format, draw));
}

LANE Arguments far_bounds(Format format, Draw draw) {
    return with_ordered_bounds(format, edge_reals(format, draw));
}

// In (0, 1): as likely near either end as in the middle.
LANE double unit_weight(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 2);
    const double weight = (one_to_two(fill_word(draw, 2)) - 1) *
                          power_of_two(clamp_integer(between(shape >> 1, -format.precision, format.precision),
                                                     -format.precision, 0));
    return (shape & 1) != 0 ? weight : 1 - weight;
}

LANE Arguments moderate_ends(Format format, Draw draw) {
    const Arguments ends = moderate_reals(format, draw);
    return arguments_of(ends.bits[0], ends.bits[1], encode_real(format, unit_weight(format, draw)));
}

LANE Arguments any_ends(Format format, Draw draw) {
    const Arguments ends = any_binade(format, draw);
    return arguments_of(ends.bits[0], ends.bits[1], encode_real(format, unit_weight(format, draw)));
}

// The edges come from the shape, and most values lie between them. Half the spans are of a moderate size.
LANE Arguments between_edges(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 3);
    const int64_t binade =
        (shape & 1) != 0 ? between(shape >> 1, -4, 8) : between(shape >> 1, emin_of(format), format.emax - 2);
    const double offset = signed_by(
        shape >> 17, one_to_two(shape) * power_of_two(between(shape >> 18, -8, format.precision - 3)));
    const double unit = power_of_two(binade) / (1 + magnitude(offset));
    const double t = unit_weight(format, draw) * ((shape_word(draw, 4) & 7) != 0 ? 1 : 3) -
                     ((shape_word(draw, 4) & 7) != 0 ? 0 : 1);
    return arguments_of(encode_real(format, offset * unit), encode_real(format, (offset + 1) * unit),
                        encode_real(format, (offset + t) * unit));
}

LANE Arguments zero_and_nan(Format format, Draw draw) {
    return arguments_of(fill_word(draw, 0) & sign_bit(format), fill_word(draw, 1) | quiet_nan_bits(format),
                        0);
}

REAL_FAMILY(near_halves_family, near_halves);
GENERAL_FAMILY(integer_range_family, integer_range);
GENERAL_FAMILY(neighbours_family, neighbours);
REAL_FAMILY(close_bounds_family, close_bounds);
REAL_FAMILY(far_bounds_family, far_bounds);
REAL_FAMILY(moderate_ends_family, moderate_ends);
REAL_FAMILY(any_ends_family, any_ends);
REAL_FAMILY(between_edges_family, between_edges);
REAL_FAMILY(zero_and_nan_family, zero_and_nan);

const WeightedFamily whole_number_inputs[] = {{&near_halves_family, 6},
                                              {&integer_range_family, 4},
                                              {&moderate_reals_family, 2},
                                              {&patterned_reals_family, 2},
                                              {&any_binade_family, 1},
                                              {&edge_reals_family, 1},
                                              {0}};
const WeightedFamily comparison_inputs[] = {{&neighbours_family, 4},   {&edge_reals_family, 1},
                                            {&any_binade_family, 1},   {&moderate_reals_family, 1},
                                            {&uniform_bits_family, 1}, {0}};
const WeightedFamily clamp_inputs[] = {{&close_bounds_family, 1}, {&far_bounds_family, 1}, {0}};
const WeightedFamily mix_inputs[] = {{&moderate_ends_family, 7}, {&any_ends_family, 1}, {0}};
const WeightedFamily smoothstep_inputs[] = {{&between_edges_family, 1}, {0}};
const WeightedFamily zero_and_nan_inputs[] = {{&zero_and_nan_family, 1}, {0}};
