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

const Share erf_inputs[] = {{&erf_body_family, 22},
                            {&across_unit_family, 12},
                            {&small_reals_family, 11},
                            {&under_unit_family, 6},
                            {&switch_points_family, 6},
                            GENERAL_SHARES,
                            {0}};
const Share erfc_inputs[] = {{&erfc_tail_family, 24},    {&erf_body_family, 16}, {&small_reals_family, 9},
                             {&switch_points_family, 8}, GENERAL_SHARES,         {0}};

// Below this, gamma underflows even next to a pole.
LANE double gamma_floor(Format format) {
    return by_format(format, -14, -43, -185);
}

LANE double gamma_overflow(Format format) {
    return by_format(format, 9.225534886938153, 35.04009841994004, 171.6243769563027);
}

UNARY_FAMILY(gamma_range_family, evenly(format, draw, gamma_floor(format), gamma_overflow(format)));

// The poles, the factorials, and the halves between them.
UNARY_FAMILY(gamma_halves_family,
             around(format, draw,
                    nearest_whole(2 * real_between(shape_word(draw, 0), gamma_floor(format),
                                                   gamma_overflow(format))) /
                        2));

// Overflow at the top and on both sides of 0, and the subnormal results.
LANE uint64_t gamma_edge(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 0);
    const double edge =
        (shape & 2) != 0 ? gamma_overflow(format) : signed_by(shape, power_of_two(-format.emax + 1) / 4);
    return (shape & 4) != 0 ? around(format, draw, edge)
                            : evenly(format, draw, gamma_floor(format), 2 - gamma_overflow(format));
}

UNARY_FAMILY(gamma_edges_family, gamma_edge(format, draw));

// clang-format off
// The zeros of lgamma, and its minimum.
static const double lgamma_landmarks[] = {1, 2, 1, 2, 1.4616321449683622, -2.4570247382208006,
    -2.7476826467274127, -3.14358088834998, -3.955294284858598, -4.039361839740537, -4.991544640560048};
// clang-format on

// Or its overflow.
LANE double lgamma_landmark(Format format, uint64_t word) {
    const double landmark = ONE_OF(lgamma_landmarks, word);
    return (word >> 61) == 0 ? by_format(format, 8182.4758, 4.085003486e36, 2.5599833278516386e305)
                             : landmark;
}

UNARY_FAMILY(lgamma_edges_family, around(format, draw, lgamma_landmark(format, shape_word(draw, 0))));

const Share tgamma_inputs[] = {{&gamma_range_family, 20},
                               {&gamma_halves_family, 10},
                               {&gamma_edges_family, 7},
                               {&middling_reals_family, 10},
                               {&small_reals_family, 5},
                               {&under_unit_family, 3},
                               {&switch_points_family, 2},
                               GENERAL_SHARES,
                               {0}};
const Share lgamma_inputs[] = {{&gamma_range_family, 10},
                               {&gamma_halves_family, 7},
                               {&lgamma_edges_family, 6},
                               {&middling_reals_family, 12},
                               {&small_reals_family, 5},
                               {&any_positive_family, 10},
                               {&many_turns_family, 5},
                               {&switch_points_family, 2},
                               GENERAL_SHARES,
                               {0}};
