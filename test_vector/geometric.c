// The geometric functions and their inputs. Definitions: reference/vector/geometric.c.
#include "common/model/width.h"
#include "reference/vector/vector.h"
#include "test_vector/suite.h"

// The lanes of a call are neighbours in a row, so what they have in common is drawn for the row.
LANE uint64_t row_word(Draw draw, uint64_t number) {
    return random_word(draw.shape.row, 16 + number);
}

// Moderate; or anywhere; or where a square or the value itself overflows, underflows or vanishes.
LANE int64_t row_binade(Format format, Draw draw) {
    const uint64_t word = row_word(draw, 0);
    const int64_t edges[] = {format.emax / 2,
                             format.emax / 2,
                             emin_of(format) / 2,
                             etiny_of(format) / 2,
                             (emin_of(format) + etiny_of(format)) / 4,
                             format.emax,
                             emin_of(format),
                             etiny_of(format)};
    const int64_t near_edge = edges[word >> 2 & 7] + between(word >> 8, -2, 2);
    return (word & 2) != 0   ? near_edge
           : (word & 1) != 0 ? between(word >> 8, etiny_of(format), format.emax)
                             : between(word >> 8, -4, 6);
}

// Up to `depth` binades under the row's.
LANE uint64_t under_row(Format format, Draw draw, uint64_t position, int64_t depth) {
    const uint64_t word = fill_word(draw, position + 2);
    const int64_t binade =
        clamp_integer(row_binade(format, draw) - between(word >> 8, 0, depth), etiny_of(format), format.emax);
    return with_random_sign(format, with_exponent(format, binade, fill_word(draw, position)), word);
}

LANE Arguments like_lanes(Format format, Draw draw) {
    const int64_t depth = (int64_t)(row_word(draw, 1) & 1);
    return arguments_of(under_row(format, draw, 0, depth), under_row(format, draw, 1, depth), 0);
}

// The smaller lanes count a little, or not at all.
LANE Arguments unlike_lanes(Format format, Draw draw) {
    const int64_t depth = (row_word(draw, 1) & 1) != 0 ? format.precision + 2 : format.emax;
    return arguments_of(under_row(format, draw, 0, depth), under_row(format, draw, 1, depth), 0);
}

// Half the lanes are so far under the others that, once normalized, they are about the least normal number.
// In half the rows, the squares of the others just overflow.
LANE Arguments vanishing_lanes(Format format, Draw draw) {
    const uint64_t word = scramble(fill_word(draw, 4));
    const int64_t drop = (word >> 63) != 0 ? -emin_of(format) + between(word >> 8, -4, 4) : 0;
    const int64_t top = (row_word(draw, 1) & 1) != 0 ? format.emax / 2 + 1 : row_binade(format, draw);
    const int64_t binade = clamp_integer(top - drop, etiny_of(format), format.emax);
    return arguments_of(with_random_sign(format, with_exponent(format, binade, fill_word(draw, 0)), word),
                        under_row(format, draw, 1, 1), 0);
}

// Differences and cross products cancel. With random signs, so does a dot product.
LANE Arguments close_vectors(Format format, Draw draw) {
    const uint64_t x = under_row(format, draw, 0, 1), row = row_word(draw, 1), word = fill_word(draw, 1);
    const uint64_t steps = word >> (63 - between(row >> 8, 0, format.precision - 2));
    return arguments_of(x, with_random_sign(format, x ^ steps, (row & 3) == 0 ? word : 0), 0);
}

// Half the lanes are zeros, and a quarter are at an edge of the format.
LANE uint64_t special_lane(Format format, Draw draw, uint64_t position) {
    const uint64_t word = scramble(fill_word(draw, position + 4));
    return (word >> 63) != 0       ? with_random_sign(format, 0, word)
           : (word >> 62 & 1) != 0 ? edge_real(format, word)
                                   : under_row(format, draw, position, 1);
}

LANE Arguments special_lanes(Format format, Draw draw) {
    return arguments_of(special_lane(format, draw, 0), special_lane(format, draw, 1), 0);
}

REAL_FAMILY(like_lanes_family, like_lanes);
REAL_FAMILY(unlike_lanes_family, unlike_lanes);
REAL_FAMILY(vanishing_lanes_family, vanishing_lanes);
REAL_FAMILY(close_vectors_family, close_vectors);
REAL_FAMILY(special_lanes_family, special_lanes);

static const WeightedFamily vector_inputs[] = {{&like_lanes_family, 5},    {&vanishing_lanes_family, 1},
                                               {&unlike_lanes_family, 3},  {&close_vectors_family, 3},
                                               {&special_lanes_family, 2}, {&patterned_reals_family, 1},
                                               {&uniform_bits_family, 1},  {0}};

// The definitions have the bounds, which depend on the width. The embedded profile has none.
#define GEOMETRIC(own_widths)                                                                 \
    .budget = {.f16 = 1, .f32 = 1, .f64 = 1, .embedded = {.f16 = NO_BOUND, .f32 = NO_BOUND}}, \
    .inputs = vector_inputs, .traits = SHORT_CALL, .widths = (own_widths)
#define UP_TO_FOUR (ONLY(V1) | ONLY(V2) | ONLY(V3) | ONLY(V4))

const Function geometric_functions[] = {
    {"dot", REAL_TYPES, &dot_definition, GEOMETRIC(UP_TO_FOUR)},
    {"cross", REAL_TYPES, &cross_definition, GEOMETRIC(ONLY(V3) | ONLY(V4))},
    {"length", REAL_TYPES, &length_definition, GEOMETRIC(UP_TO_FOUR)},
    {"distance", REAL_TYPES, &distance_definition, GEOMETRIC(UP_TO_FOUR)},
    {"normalize", REAL_TYPES, &normalize_definition, GEOMETRIC(UP_TO_FOUR)},
    {"fast_length", ONLY(TYPE_FLOAT), &fast_length_definition, GEOMETRIC(UP_TO_FOUR)},
    {"fast_distance", ONLY(TYPE_FLOAT), &fast_distance_definition, GEOMETRIC(UP_TO_FOUR)},
    {"fast_normalize", ONLY(TYPE_FLOAT), &fast_normalize_definition, GEOMETRIC(UP_TO_FOUR)},
    {0}};
