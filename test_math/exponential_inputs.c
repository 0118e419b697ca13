// Inputs for exponentials, logarithms, hyperbolic functions and roots.
#include "test_math/exact_inputs.h"
#include "test_math/families.h"
#include "test_math/power_inputs.h"
#include "test_math/transcendental.h"

#define LOG2_OF_TEN 3.321928094887362

UNARY_FAMILY(small_reals_family, real_in_binades(format, draw, 0, -format.precision - 2, -1));
UNARY_FAMILY(middling_reals_family, real_in_binades(format, draw, 0, -2, 4));
UNARY_FAMILY(around_unit_family, either_sign(format, draw, base_near_one(format, draw)));

// Up to 6 significant bits, from 1/16 to 128, or a power of two from 2^-precision to 2^precision.
LANE double switch_point(Format format, uint64_t word) {
    const double fraction = to_real(between(word, 32, 63) & -(1 << (word >> 16 & 3))) / 32;
    return (word >> 18 & 3) != 0 ? fraction * power_of_two(between(word >> 20, -4, 6))
                                 : power_of_two(between(word >> 20, -format.precision, format.precision));
}

UNARY_FAMILY(switch_points_family,
             either_sign(format, draw, around(format, draw, switch_point(format, shape_word(draw, 0)))));

// Results anywhere, and at the multiples of 1/2 in the exponent, where a reduced argument vanishes or changes
// sign.
LANE uint64_t exponent_for(Format format, Draw draw, double log_of_two) {
    const double any = any_goal(format, draw);
    const double goal = shape_word(draw, 1) >> 62 == 0 ? nearest_whole(2 * any) / 2 : any;
    return near_value(format, draw, goal * log_of_two, format.precision / 4);
}

UNARY_FAMILY(exp_arguments_family, exponent_for(format, draw, LN2.high));
UNARY_FAMILY(exp2_arguments_family, exponent_for(format, draw, 1));
UNARY_FAMILY(exp10_arguments_family, exponent_for(format, draw, 1 / LOG2_OF_TEN));

// Up to the overflow of sinh and cosh; half of them in the last stretch, where e^x has overflowed already.
UNARY_FAMILY(hyperbolic_arguments_family,
             either_sign(format, draw,
                         evenly(format, draw, (shape_word(draw, 0) & 1) != 0 ? format.emax * LN2.high : 0,
                                (format.emax + 2.1) * LN2.high)));

// Up to where tanh and expm1 round to 1 in size.
UNARY_FAMILY(until_saturation_family,
             either_sign(format, draw, evenly(format, draw, 0, (format.precision + 3) * LN2.high)));

#define NEAR_ORIGIN_FAMILIES                                                             \
    {&small_reals_family, 11}, {&middling_reals_family, 12}, {&switch_points_family, 5}, \
        {&any_binade_family, 2}, GENERAL_FAMILIES

const WeightedFamily exp_inputs[] = {{&exp_arguments_family, 34}, NEAR_ORIGIN_FAMILIES, {0}};
const WeightedFamily exp2_inputs[] = {{&exp2_arguments_family, 34}, NEAR_ORIGIN_FAMILIES, {0}};
const WeightedFamily exp10_inputs[] = {{&exp10_arguments_family, 34}, NEAR_ORIGIN_FAMILIES, {0}};
const WeightedFamily expm1_inputs[] = {
    {&exp_arguments_family, 12}, {&until_saturation_family, 10}, NEAR_ORIGIN_FAMILIES, {0}};
const WeightedFamily sinh_cosh_inputs[] = {
    {&hyperbolic_arguments_family, 22}, {&until_saturation_family, 6}, NEAR_ORIGIN_FAMILIES, {0}};
const WeightedFamily tanh_inputs[] = {
    {&hyperbolic_arguments_family, 1}, {&until_saturation_family, 6}, NEAR_ORIGIN_FAMILIES, {0}};

UNARY_FAMILY(any_positive_family, base_in_binades(format, draw, etiny_of(format), format.emax));
UNARY_FAMILY(positive_subnormal_family, base_in_binades(format, draw, etiny_of(format), emin_of(format)));
UNARY_FAMILY(positive_middling_family, base_in_binades(format, draw, -3, 2));
UNARY_FAMILY(around_one_family, base_near_one(format, draw));

// Whole powers of 2, of sqrt(2), where a reduced argument changes sides, of e and of 10; half of them near 1.
LANE double round_power(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 0);
    const double step = (shape & 2) != 0 ? 0.5 : (shape & 1) != 0 ? LOG2_E.high : LOG2_OF_TEN;
    const double goal = (shape & 4) != 0 ? any_goal(format, draw) : real_between(shape, -4, 4);
    const Truth power = short_exp2(nearest_whole(goal / step) * step);
    return scaled(power.high, power.exponent);
}

UNARY_FAMILY(round_powers_family, around(format, draw, round_power(format, draw)));
UNARY_FAMILY(round_powers_less_one_family, around(format, draw, round_power(format, draw) - 1));

// From one step to a factor of 2 away.
LANE uint64_t steps_from_one(Format format, Draw draw) {
    const uint64_t steps = base_near_one(format, draw) - one_bits(format);
    return (int64_t)steps < 0 ? -steps : steps;
}

UNARY_FAMILY(above_one_family, one_bits(format) + steps_from_one(format, draw));
UNARY_FAMILY(inside_unit_family, either_sign(format, draw, one_bits(format) - steps_from_one(format, draw)));
UNARY_FAMILY(over_one_family,
             base_in_binades(format, draw, 0,
                             (shape_word(draw, 0) >> 63) != 0 ? format.emax : format.precision / 2 + 2));
UNARY_FAMILY(across_unit_family, evenly(format, draw, -1, 1));
UNARY_FAMILY(under_unit_family, real_in_binades(format, draw, 0, etiny_of(format), -1));

const WeightedFamily log_inputs[] = {{&any_positive_family, 14},
                                     {&positive_subnormal_family, 4},
                                     {&positive_middling_family, 16},
                                     {&around_one_family, 12},
                                     {&round_powers_family, 9},
                                     {&switch_points_family, 2},
                                     GENERAL_FAMILIES,
                                     {0}};
const WeightedFamily log1p_inputs[] = {{&any_positive_family, 8}, {&across_unit_family, 10},
                                       {&inside_unit_family, 6},  {&round_powers_less_one_family, 6},
                                       {&over_one_family, 6},     {&small_reals_family, 14},
                                       {&under_unit_family, 4},   {&switch_points_family, 3},
                                       GENERAL_FAMILIES,          {0}};
const WeightedFamily asinh_inputs[] = {
    {&over_one_family, 10}, {&any_binade_family, 8}, NEAR_ORIGIN_FAMILIES, {0}};
const WeightedFamily acosh_inputs[] = {{&above_one_family, 26},    {&over_one_family, 26},
                                       {&switch_points_family, 4}, {&around_one_family, 1},
                                       GENERAL_FAMILIES,           {0}};
const WeightedFamily within_unit_inputs[] = {
    {&across_unit_family, 22},  {&inside_unit_family, 13}, {&small_reals_family, 11}, {&under_unit_family, 4},
    {&switch_points_family, 6}, {&around_unit_family, 1},  GENERAL_FAMILIES,          {0}};

// Mostly positive where n is even, since a negative x has no root there.
LANE Arguments root_of(Format format, Draw draw, uint64_t x, int64_t n) {
    const uint64_t shape = shape_word(draw, 1);
    return arguments_of(with_random_sign(format, x, shape & ((uint64_t)n | ((shape >> 1 & 7) == 0))),
                        (uint64_t)n, 0);
}

// Any x, or one near 1, with n of up to 4 bits, which multiplies an error in log2(x) most, or of up to 31.
LANE Arguments rootn_anywhere(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 1);
    const Draw other = {other_chance(draw.shape), draw.fill};
    const int64_t n = (shape >> 60) == 0 ? edge_int(shape >> 8)
                                         : to_integer(whole_exponent(other, (shape >> 63) != 0 ? 4 : 31));
    const uint64_t x = (shape >> 56 & 7) == 0 ? base_near_one(format, draw)
                                              : base_in_binades(format, draw, etiny_of(format), format.emax);
    return root_of(format, draw, x, n);
}

// x is m^n 2^(kn) or next to it, for a small m.
LANE uint64_t perfect_power(Format format, Draw draw, double n) {
    const double log = short_log2(reduced_normal(to_real(between(shape_word(draw, 0), 1, 31))));
    const Truth power = short_exp2(n * (log + nearest_whole(any_goal(format, draw) / n - log)));
    const double short_fraction = (power.high + 0x1p12) - 0x1p12;
    return near_value(format, draw, scaled(short_fraction, power.exponent), 8);
}

LANE Arguments rootn_exact(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 1);
    const int64_t n = between(shape >> 8, 1, 8);
    return root_of(format, draw, perfect_power(format, draw, to_real(n)), (shape >> 63) != 0 ? -n : n);
}

// With n = 1 or -1, these are the only x whose roots lie at the ends of the range.
LANE Arguments rootn_at_edges(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 0);
    const int64_t n = (shape & 4) != 0 ? -1 : 1;
    const int64_t top = n * (format.emax + 1);
    const double edge = scaled(1, (shape & 2) != 0 ? top : n * emin_of(format));
    return root_of(format, draw, near_value(format, draw, edge, 10), n);
}

REAL_FAMILY(rootn_at_edges_family, rootn_at_edges);
REAL_FAMILY(rootn_anywhere_family, rootn_anywhere);
REAL_FAMILY(rootn_exact_family, rootn_exact);
UNARY_FAMILY(cubes_family, either_sign(format, draw, perfect_power(format, draw, 3)));

const WeightedFamily rootn_inputs[] = {{&rootn_anywhere_family, 47}, {&rootn_at_edges_family, 3},
                                       {&rootn_exact_family, 8},     {&edge_real_and_int_family, 4},
                                       {&uniform_bits_family, 1},    {0}};
const WeightedFamily cbrt_inputs[] = {{&any_binade_family, 32},
                                      {&cubes_family, 8},
                                      {&positive_subnormal_family, 4},
                                      {&middling_reals_family, 10},
                                      {&around_unit_family, 3},
                                      GENERAL_FAMILIES,
                                      {0}};
const WeightedFamily rsqrt_inputs[] = {{&any_positive_family, 30},
                                       {&positive_subnormal_family, 5},
                                       {&positive_middling_family, 10},
                                       {&round_powers_family, 9},
                                       {&table_arguments_family, 8},
                                       {&around_one_family, 3},
                                       GENERAL_FAMILIES,
                                       {0}};
