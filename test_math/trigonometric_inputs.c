// Inputs for the trigonometric functions, their inverses and hypot.
#include "test_math/families.h"
#include "test_math/transcendental.h"

// Around k times the unit, with k of up to `most_bits` bits.
LANE uint64_t around_multiple(Format format, Draw draw, Pair unit, int64_t most_bits) {
    const double k = whole_exponent(draw, most_bits);
    return near_value(format, draw, fma(k, unit.high, k * unit.low), format.precision / 2);
}

#define QUARTER_PI pair_of(0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55)

// Zeros and poles, and the points between them where a reduced argument changes sides.
UNARY_FAMILY(eighth_turns_family, around_multiple(format, draw, QUARTER_PI, format.precision));
UNARY_FAMILY(first_eighth_turns_family, around_multiple(format, draw, QUARTER_PI, 3));
UNARY_FAMILY(half_range_eighth_turns_family, around_multiple(format, draw, QUARTER_PI, 16));
UNARY_FAMILY(quarter_multiples_family, around_multiple(format, draw, pair_of(0.25, 0), format.precision + 2));

UNARY_FAMILY(one_turn_family, evenly(format, draw, -M_PI, M_PI));
UNARY_FAMILY(many_turns_family, real_in_binades(format, draw, 0, 1, format.precision + 1));
UNARY_FAMILY(half_range_turns_family, real_in_binades(format, draw, 0, 1, 15));
UNARY_FAMILY(huge_reals_family, real_in_binades(format, draw, 0, format.precision, format.emax));

#define FIRST_TURN_FAMILIES                                                              \
    {&one_turn_family, 12}, {&first_eighth_turns_family, 6}, {&small_reals_family, 6}, { \
        &under_unit_family, 2                                                            \
    }

const WeightedFamily radian_inputs[] = {FIRST_TURN_FAMILIES,
                                        {&eighth_turns_family, 10},
                                        {&many_turns_family, 10},
                                        {&huge_reals_family, 10},
                                        {&switch_points_family, 2},
                                        GENERAL_FAMILIES,
                                        {0}};
const WeightedFamily half_radian_inputs[] = {FIRST_TURN_FAMILIES,
                                             {&half_range_eighth_turns_family, 16},
                                             {&half_range_turns_family, 18},
                                             {&edge_reals_family, 2},
                                             {&switch_points_family, 1},
                                             {0}};
const WeightedFamily half_turn_inputs[] = {{&across_unit_family, 14}, {&quarter_multiples_family, 14},
                                           {&many_turns_family, 10},  {&small_reals_family, 7},
                                           {&under_unit_family, 4},   {&switch_points_family, 4},
                                           {&around_unit_family, 3},  {&huge_reals_family, 1},
                                           GENERAL_FAMILIES,          {0}};

// clang-format off
// Where libraries change the way they reduce a slope: the tangents of multiples of pi / 16 and pi / 12, and
// the steps of fdlibm.
static const double slopes[] = {0.198912367379658, 0.2679491924311227, 0.41421356237309503, 0.4375,
    0.5773502691896257, 0.6681786379192989, 0.6875, 1, 1, 1.1875, 1.496605762665489, 1.7320508075688772,
    2.414213562373095, 2.4375, 3.732050807568877, 5.027339492125848};
// clang-format on

UNARY_FAMILY(telling_slopes_family,
             either_sign(format, draw, around(format, draw, ONE_OF(slopes, shape_word(draw, 0)))));

const WeightedFamily atan_inputs[] = {{&middling_reals_family, 18},
                                      {&small_reals_family, 10},
                                      {&many_turns_family, 9},
                                      {&telling_slopes_family, 10},
                                      {&switch_points_family, 4},
                                      {&any_binade_family, 6},
                                      GENERAL_FAMILIES,
                                      {0}};

// y from the binade, and x within `spread` binades of it.
LANE Arguments legs_near(Format format, Draw draw, int64_t binade, int64_t spread) {
    const int64_t other = clamp_integer(binade + between(shape_word(draw, 2) >> 16, -spread, spread),
                                        etiny_of(format), format.emax);
    return arguments_of(real_in_binades(format, draw, 0, binade, binade),
                        real_in_binades(format, draw, 1, other, other), 0);
}

LANE int64_t random_binade(Format format, Draw draw) {
    return between(shape_word(draw, 2), etiny_of(format), format.emax);
}

LANE Arguments like_legs(Format format, Draw draw) {
    return legs_near(format, draw, random_binade(format, draw), 2);
}

// Until the shorter no longer counts.
LANE Arguments unlike_legs(Format format, Draw draw) {
    return legs_near(format, draw, random_binade(format, draw), format.precision + 2);
}

// At the ends of the range, and where their squares are.
LANE Arguments extreme_legs(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 2);
    const int64_t end = (shape >> 63) != 0 ? between(shape, format.emax - 1, format.emax)
                                           : between(shape, etiny_of(format), emin_of(format) + 1);
    return legs_near(format, draw, (shape >> 61 & 3) == 0 ? end >> 1 : end, 3);
}

// y / x is subnormal, or nearly.
LANE Arguments vanishing_slope(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 2);
    const int64_t run = between(shape, 2, format.emax);
    const int64_t rise = run + between(shape >> 16, etiny_of(format) - 2, emin_of(format) + 2);
    return arguments_of(real_in_binades(format, draw, 0, rise, rise),
                        real_in_binades(format, draw, 1, run, run), 0);
}

LANE Arguments legs_at_telling_slope(Format format, Draw draw) {
    const uint64_t x = real_in_binades(format, draw, 1, emin_of(format), format.emax - 3);
    const double y = decode_real(format, x) * ONE_OF(slopes, shape_word(draw, 0));
    return arguments_of(either_sign(format, draw, around(format, draw, y)), x, 0);
}

REAL_FAMILY(like_legs_family, like_legs);
REAL_FAMILY(unlike_legs_family, unlike_legs);
REAL_FAMILY(extreme_legs_family, extreme_legs);
REAL_FAMILY(vanishing_slope_family, vanishing_slope);
REAL_FAMILY(legs_at_telling_slope_family, legs_at_telling_slope);

const WeightedFamily two_legs_inputs[] = {{&like_legs_family, 16},
                                          {&unlike_legs_family, 12},
                                          {&extreme_legs_family, 10},
                                          {&vanishing_slope_family, 4},
                                          {&legs_at_telling_slope_family, 8},
                                          {&moderate_reals_family, 7},
                                          GENERAL_FAMILIES,
                                          {0}};
