// Each family makes a magnitude as an exponent and a significand whose leading 1 is bit 63, and cuts that to
// the source's precision. So one family serves every pair of types.
#include "test_convert/inputs.h"

#include "reference/convert/rules.h"

// As ?: is, but with no branch to keep a loop from vectorising.
LANE uint64_t pick(bool first, uint64_t a, uint64_t b) {
    return b ^ ((a ^ b) & (0 - (uint64_t)first));
}

LANE int64_t pick_signed(bool first, int64_t a, int64_t b) {
    return (int64_t)pick(first, (uint64_t)a, (uint64_t)b);
}

LANE int64_t digits_of(Format format) {
    return pick_signed(is_real(format), format.precision, format.bits - format.is_signed);
}

// Of the largest and the smallest magnitude.
LANE int64_t top_exponent(Format format) {
    return pick_signed(is_real(format), format.emax, digits_of(format) - 1);
}

LANE int64_t bottom_exponent(Format format) {
    return pick_signed(is_real(format), etiny_of(format), 0);
}

// How many leading bits of such a magnitude the format holds.
LANE int64_t kept_bits(Format format, int64_t exponent) {
    return clamp_integer(exponent - bottom_exponent(format) + 1, 0,
                         pick_signed(is_real(format), format.precision, 64));
}

LANE int64_t held_exponent(Format source, int64_t exponent) {
    return clamp_integer(exponent, bottom_exponent(source), top_exponent(source));
}

// Ones in all but the leading `count` bits.
LANE uint64_t bits_after(int64_t count) {
    return pick(count > 63, 0, 2 * single_bit((uint64_t)(63 - count)) - 1);
}

// The source's pattern, `steps` values further from zero. The word's low bit is the sign.
LANE uint64_t source_bits(Format source, int64_t exponent, uint64_t significand, int64_t steps,
                          uint64_t word) {
    const uint64_t whole = significand | DOUBLE_SIGN;
    // A real's leading 1 adds to its exponent field, unless it is subnormal.
    const uint64_t field = (uint64_t)clamp_integer(exponent - emin_of(source), 0, INT32_MAX)
                           << ((source.precision - 1) & 63);
    const uint64_t size = (whole >> ((64 - kept_bits(source, exponent)) & 63)) +
                          pick(is_real(source), field, 0) + (uint64_t)steps;
    const uint64_t negative = 0 - (word & (uint64_t)source.is_signed);
    return pick(is_real(source), with_random_sign(source, size, word), (size ^ negative) - negative);
}

// A number of the destination or a midpoint, and after it sticky bits of any length: none, one alone, a run
// of ones from either end, or random ones that start anywhere. A first rounding to any precision between
// the two formats' turns some of these into false ties.
LANE uint64_t near_tie(Format source, Format result, int64_t exponent, Draw draw) {
    const uint64_t shape = shape_word(draw, 1);
    const uint64_t fill = fill_word(draw, 0);
    const int64_t kept = kept_bits(result, exponent);
    const int64_t last = kept_bits(source, exponent) - 1;
    const uint64_t dropped = bits_after(kept);
    const uint64_t head = pick((shape & 6) == 0, 0 - (shape >> 3 & 1), fill);
    const uint64_t half = pick((shape & 0x30) != 0, dropped ^ dropped >> 1, 0);
    const uint64_t run = bits_after(between(shape >> 48, clamp_integer(kept + 1, 0, last), last));
    const uint64_t kind = shape >> 6 & 7;
    const uint64_t tail =
        run & (pick(kind < 3, ~(run >> 1), 0) | pick(kind == 3, run, 0) | pick(kind == 4, fill, 0));
    // A quarter are as far under the midpoint or the next number as the others are over.
    const uint64_t rest = (half | tail) ^ pick((shape & 0x600) == 0, dropped, 0);
    return source_bits(source, exponent, (head & ~dropped) | (rest & dropped),
                       pick_signed(kind == 7, between(shape >> 32, -2, 2), 0), shape);
}

// At every exponent where the destination rounds, its subnormals included.
LANE uint64_t rounding_points(Format source, Format result, Draw draw) {
    const int64_t first = pick_signed(is_real(source), bottom_exponent(result) - 2, result.precision);
    const int64_t last =
        clamp_integer(top_exponent(result), 0, pick_signed(is_real(result), INT32_MAX, digits_of(source)));
    return near_tie(
        source, result,
        between(shape_word(draw, 0) >> 48, held_exponent(source, first), held_exponent(source, last)), draw);
}

// An exponent at which the destination overflows or saturates, turns subnormal or vanishes, or at which the
// source runs out of fraction bits.
LANE int64_t limit_exponent(Format source, Format result, uint64_t word) {
    const int64_t normal = pick_signed(is_real(result), emin_of(result), digits_of(source) - 1);
    const int64_t lower = pick_signed((word & 2) != 0, normal, bottom_exponent(result));
    return held_exponent(source, pick_signed((word & 1) != 0, top_exponent(result) + 1, lower) +
                                     between(word >> 2, -2, 1));
}

LANE uint64_t ties_at_limits(Format source, Format result, Draw draw) {
    return near_tie(source, result, limit_exponent(source, result, shape_word(draw, 0)), draw);
}

// A power of two from either side, at any distance: at a limit, or wherever an intermediate type has one.
LANE uint64_t beside_powers(Format source, Format result, Draw draw) {
    const uint64_t choice = shape_word(draw, 0);
    const uint64_t shape = shape_word(draw, 1);
    const int64_t exponent =
        pick_signed((choice >> 20 & 1) != 0, limit_exponent(source, result, choice),
                    between(choice, held_exponent(source, -2), held_exponent(source, 65)));
    const uint64_t run = bits_after(between(shape >> 48, 1, kept_bits(source, exponent)));
    const uint64_t distance =
        run & pick((shape & 2) != 0, fill_word(draw, 0), pick((shape & 8) != 0, ~(run >> 1), 0));
    const int64_t steps = pick_signed((shape >> 4 & 1) != 0, 0, between(shape >> 24, -2, 2));
    return source_bits(source, exponent, distance ^ (0 - (shape >> 2 & 1)), steps, shape);
}

// Every binade of the source, or those near the integers' ranges.
LANE uint64_t any_magnitude(Format source, Format result, Draw draw) {
    (void)result;
    const uint64_t shape = shape_word(draw, 0);
    const int64_t exponent =
        pick_signed((shape & 2) != 0, between(shape >> 48, bottom_exponent(source), top_exponent(source)),
                    between(shape >> 48, held_exponent(source, -30), held_exponent(source, 66)));
    const uint64_t fill = fill_word(draw, 0);
    return source_bits(source, exponent, pick((shape & 4) != 0, fill, patterned(shape >> 8, fill, 64)), 0,
                       shape);
}

// Zeros, subnormals, infinities and NaNs of either sign, whose fraction is one bit or starts anywhere. For an
// integer, a few bytes set among zeros or ones, which a test of only part of it would miss.
LANE uint64_t odd_patterns(Format source, Format result, Draw draw) {
    (void)result;
    const uint64_t shape = shape_word(draw, 0);
    const uint64_t noise = pick((shape & 8) != 0, fill_word(draw, 0), UINT64_MAX);
    const uint64_t run = bits_after(between(shape >> 48, 65 - digits_of(source), 64));
    const uint64_t fraction = run & pick((shape & 4) != 0, ~(run >> 1), noise);
    const uint64_t real =
        with_random_sign(source, pick((shape & 2) != 0, infinity_bits(source), 0) | fraction, shape);
    const uint64_t bytes = shape >> 5 & shape >> 6 & UINT64_C(0x0101010101010101);
    return pick(is_real(source), real, (((bytes << 8) - bytes) & noise) ^ (0 - (shape & 1)));
}

RESULT_FAMILY(rounding_points_family, rounding_points);
RESULT_FAMILY(ties_at_limits_family, ties_at_limits);
RESULT_FAMILY(beside_powers_family, beside_powers);
RESULT_FAMILY(any_magnitude_family, any_magnitude);
RESULT_FAMILY(odd_patterns_family, odd_patterns);

const WeightedFamily conversion_inputs[] = {{&rounding_points_family, 7},
                                            {&ties_at_limits_family, 2},
                                            {&beside_powers_family, 2},
                                            {&any_magnitude_family, 3},
                                            {&odd_patterns_family, 1},
                                            {&uniform_bits_family, 1},
                                            {0}};
const WeightedFamily copy_inputs[] = {
    {&uniform_bits_family, 2}, {&any_magnitude_family, 1}, {&odd_patterns_family, 1}, {0}};
const WeightedFamily loaded_half_inputs[] = {{&uniform_bits_family, 1}, {0}};

// The value of the source nearest to `value`, and `steps` patterns on; nothing if an integer cannot hold it.
static void add_near(ValueList *list, Format source, double value, int64_t steps) {
    if (is_real(source)) {
        value_list_add(list, source, encode_real(source, value) + (uint64_t)steps);
    } else if (value >= (double)least_integer(source) && value <= integer_limit(source)) {
        const uint64_t size = (magnitude(value) < 0x1p64 ? (uint64_t)magnitude(value) : 0) + (uint64_t)steps;
        value_list_add(list, source, value < 0 ? 0 - size : size);
    }
}

// A driver folds calls on literals with other code than it runs, and level quick tries only the first 16.
void add_conversion_specials(const Subject *subject, ValueList *list) {
    const Format source = subject->argument_formats[0];
    const Format result = subject->output_formats[0];
    const bool real = is_real(result);
    const double top = ldexp(1, (int)top_exponent(result));
    const double unit = real ? ldexp(top, 1 - result.precision) : 1;
    const double tiny = ldexp(1, (int)bottom_exponent(result));
    // Ties that go up and down to even. An integer has them only beyond the destination's precision.
    const double gap = is_real(source) ? (real ? ldexp(1, 1 - result.precision) : 0.5) : 2;
    const double base = is_real(source) ? (real ? 1 : 2) : ldexp(1, result.precision);
    const double even_tie = base + (real ? gap / 2 : gap);
    const double odd_tie = even_tie + (real ? gap : 1);
    const double overflow = top + (top - unit / 2);
    const struct {
        double value;
        int64_t steps;
    } points[] = {{DOUBLE_NAN, 0},
                  {even_tie, 0},
                  {-odd_tie, 0},
                  {even_tie, 1},
                  {-even_tie, 1},
                  {odd_tie, -1},
                  {2 * top, 0},
                  {2 * top, -1},
                  {-2 * top, 0},
                  {-2 * top, 1},
                  {-1, 0},
                  {-0.0, 0},
                  {DOUBLE_INFINITY, 0},
                  {-DOUBLE_INFINITY, 0},
                  {tiny / 2, 1},
                  {-tiny / 2, 0},
                  {integer_limit(source), -1},
                  {(double)least_integer(source), 0}};
    for (size_t i = 0; i < sizeof points / sizeof *points; i++) {
        add_near(list, source, points[i].value, points[i].steps);
    }
    const double limits[] = {overflow,
                             top + (top - unit),
                             2 * top,
                             2 * top + 0.5,
                             2 * top + 1,
                             top,
                             1,
                             0.5,
                             1.5,
                             even_tie,
                             odd_tie,
                             tiny / 2,
                             tiny,
                             1.5 * tiny,
                             real ? ldexp(1, (int)emin_of(result)) - tiny / 2 : 2};
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        if (limits[i] != 0 && isfinite(limits[i])) {
            for (int64_t turn = 0; turn < 6; turn++) {
                add_near(list, source, turn % 2 ? -limits[i] : limits[i], turn / 2 - 1);
            }
        }
    }
}
