// Inputs for the error and gamma functions.
#include "test_math/families.h"
#include "test_math/transcendental.h"

// Up to where erf rounds to 1.
UNARY_FAMILY(erf_body_family,
             either_sign(format, draw, evenly(format, draw, 0, by_format(format, 2.7, 4, 6))));

// Up to where erfc rounds to 0; a quarter of them where it is subnormal.
UNARY_FAMILY(erfc_tail_family,
             evenly(format, draw, (shape_word(draw, 0) & 3) == 0 ? by_format(format, 2.8, 9.15, 26.5) : 1,
                    by_format(format, 4, 10.1, 27.3)));

const WeightedFamily erf_inputs[] = {{&erf_body_family, 22},
                                     {&across_unit_family, 12},
                                     {&small_reals_family, 11},
                                     {&under_unit_family, 6},
                                     {&switch_points_family, 6},
                                     GENERAL_FAMILIES,
                                     {0}};
const WeightedFamily erfc_inputs[] = {{&erfc_tail_family, 24},  {&erf_body_family, 16},
                                      {&small_reals_family, 9}, {&switch_points_family, 8},
                                      GENERAL_FAMILIES,         {0}};

// Below this, gamma underflows even next to a pole.
LANE double gamma_floor(Format format) {
    return by_format(format, -14, -43, -185);
}

// A little past its overflow.
LANE double gamma_ceiling(Format format) {
    return by_format(format, 10, 36, 172);
}

UNARY_FAMILY(gamma_range_family, evenly(format, draw, gamma_floor(format), gamma_ceiling(format)));

// The poles, the factorials, and the halves between them.
UNARY_FAMILY(gamma_halves_family,
             around(format, draw,
                    nearest_whole(2 * real_between(shape_word(draw, 0), gamma_floor(format),
                                                   gamma_ceiling(format))) /
                        2));

// Where results are subnormal, but for those next to a pole.
UNARY_FAMILY(gamma_tail_family, evenly(format, draw, gamma_floor(format), 2 - gamma_ceiling(format)));

const WeightedFamily tgamma_inputs[] = {
    {&gamma_range_family, 20},    {&gamma_halves_family, 10}, {&gamma_tail_family, 4},
    {&middling_reals_family, 10}, {&small_reals_family, 5},   {&under_unit_family, 3},
    {&switch_points_family, 2},   GENERAL_FAMILIES,           {0}};
const WeightedFamily lgamma_inputs[] = {
    {&gamma_range_family, 10},  {&gamma_halves_family, 7},  {&middling_reals_family, 12},
    {&small_reals_family, 5},   {&any_positive_family, 10}, {&many_turns_family, 5},
    {&switch_points_family, 2}, GENERAL_FAMILIES,           {0}};
