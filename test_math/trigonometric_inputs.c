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

// Numbers that are among the nearest to a multiple of pi / 2 for their size, from the continued fractions of
// 2^e / pi. The floats come within 2^-24 to 2^-30 of a quarter turn, the doubles within 2^-55 to 2^-61.5.
static const double hardest_floats[] = {0x1.2d97c8p+2,   0x1.f9cbe2p+7,  0x1.9a48dep+15, 0x1.4ac55cp+21,
                                        0x1.4665d2p+25,  0x1.27a94ap+29, 0x1.47d0fep+34, 0x1.628d4cp+40,
                                        0x1.705312p+48,  0x1.0f79ap+57,  0x1.13093p+76,  0x1.f37c8ap+95,
                                        0x1.b08c4ap+111, 0x1.7b9b4p+126};
static const double hardest_doubles[] = {
    0x1.6c6cbc45dc8dep+5,   0x1.39c6fd67805a7p+18,  0x1.b951f1572eba5p+23,  0x1.065c829d6873p+39,
    0x1.7512069b7430dp+47,  0x1.782b7a20df6d4p+67,  0x1.504cac51f1eafp+131, 0x1.c45cd11154dfdp+295,
    0x1.b88cbb4e32576p+487, 0x1.4c96c11134d36p+577, 0x1.db41f3cb71d7bp+680, 0x1.6ac5b262ca1ffp+849,
    0x1.e009c53148be1p+991};

// Doubling one keeps it nearly as close.
LANE double hardest_to_reduce(Format format, uint64_t word) {
    const double hard = format.bits == 64 ? ONE_OF(hardest_doubles, word) : ONE_OF(hardest_floats, word);
    return hard * power_of_two(clamp_integer(between(word >> 16, -4, 8), 0, 8));
}

UNARY_FAMILY(hard_reductions_family,
             either_sign(format, draw,
                         near_value(format, draw, hardest_to_reduce(format, fill_word(draw, 0)), 0)));
UNARY_FAMILY(one_turn_family, evenly(format, draw, -M_PI, M_PI));
UNARY_FAMILY(many_turns_family, real_in_binades(format, draw, 0, 1, format.precision + 1));
UNARY_FAMILY(half_range_turns_family, real_in_binades(format, draw, 0, 1, 15));
UNARY_FAMILY(huge_reals_family, real_in_binades(format, draw, 0, format.precision, format.emax));

#define FIRST_TURN_SHARES                                                                \
    {&one_turn_family, 12}, {&first_eighth_turns_family, 6}, {&small_reals_family, 6}, { \
        &under_unit_family, 2                                                            \
    }

const Share radian_inputs[] = {FIRST_TURN_SHARES,
                               {&eighth_turns_family, 10},
                               {&many_turns_family, 10},
                               {&huge_reals_family, 10},
                               {&hard_reductions_family, 1},
                               GENERAL_SHARES,
                               {0}};
const Share half_radian_inputs[] = {FIRST_TURN_SHARES,
                                    {&half_range_eighth_turns_family, 16},
                                    {&half_range_turns_family, 18},
                                    {&hard_reductions_family, 1},
                                    {&edge_reals_family, 2},
                                    {&switch_points_family, 1},
                                    {0}};
const Share half_turn_inputs[] = {{&across_unit_family, 14},
                                  {&quarter_multiples_family, 14},
                                  {&many_turns_family, 10},
                                  {&small_reals_family, 7},
                                  {&under_unit_family, 4},
                                  {&switch_points_family, 4},
                                  {&around_unit_family, 3},
                                  {&huge_reals_family, 1},
                                  GENERAL_SHARES,
                                  {0}};

// clang-format off
// Where libraries change the way they reduce a slope: the tangents of multiples of pi / 16 and pi / 12, and
// the steps of fdlibm.
static const double slopes[] = {0.198912367379658, 0.2679491924311227, 0.41421356237309503, 0.4375,
    0.5773502691896257, 0.6681786379192989, 0.6875, 1, 1, 1.1875, 1.496605762665489, 1.7320508075688772,
    2.414213562373095, 2.4375, 3.732050807568877, 5.027339492125848};
// clang-format on

UNARY_FAMILY(telling_slopes_family,
             either_sign(format, draw, around(format, draw, ONE_OF(slopes, shape_word(draw, 0)))));

const Share atan_inputs[] = {{&middling_reals_family, 18},
                             {&small_reals_family, 10},
                             {&many_turns_family, 9},
                             {&telling_slopes_family, 10},
                             {&switch_points_family, 4},
                             {&any_binade_family, 6},
                             GENERAL_SHARES,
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

const Share two_legs_inputs[] = {{&like_legs_family, 16},
                                 {&unlike_legs_family, 12},
                                 {&extreme_legs_family, 10},
                                 {&vanishing_slope_family, 4},
                                 {&legs_at_telling_slope_family, 8},
                                 {&moderate_reals_family, 7},
                                 GENERAL_SHARES,
                                 {0}};
