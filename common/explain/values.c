#include "common/explain/values.h"

enum { STEPS_AN_OCTAVE = 4, EVEN_STEPS = 128, MOST_VALUES = 64 * STEPS_AN_OCTAVE + EVEN_STEPS };

uint64_t signed_value(Format format, bool negative, uint64_t size) {
    return !negative ? size : is_real(format) ? size | sign_bit(format) : (0 - size) & all_bits(format);
}

Extent sizes_of_sign(Format format, bool negative) {
    const bool is_signed_integer = !is_real(format) && format.is_signed;
    return (Extent){is_signed_integer && negative, top_size(format) - (is_signed_integer && !negative)};
}

static bool has_size(Extent extent, uint64_t size) {
    return size >= extent.least && size <= extent.most;
}

static int bit_length(uint64_t bits) {
    return bits ? 64 - __builtin_clzll(bits) : 0;
}

// Lower for a value that is shorter to write and easier to think about.
static uint64_t complexity(Format format, uint64_t bits) {
    const uint64_t size = size_of_value(format, bits), negative = is_negative_value(format, bits);
    if (size == 0 || (is_real(format) && size >= infinity_bits(format))) {
        const bool is_odd_nan = size > infinity_bits(format) && size != quiet_nan_bits(format);
        return (size ? UINT64_C(9) << 16 : 0) + 2 * (uint64_t)is_odd_nan + negative;
    }
    const uint64_t binade = smallest_normal_bits(format);
    const uint64_t digits = is_real(format) && size >= binade ? size % binade + binade : size;
    const uint64_t exponent =
        (uint64_t)(is_real(format) ? abs(ilogb(decode_real(format, size))) : bit_length(size));
    const int significant = bit_length(digits) - __builtin_ctzll(digits);
    return (uint64_t)(significant + bit_length(exponent)) << 16 | exponent << 1 | negative;
}

// The size with ever fewer significant bits, rounded each way.
static void add_shorter(GArray *sizes, uint64_t size) {
    for (uint64_t unit = 1; unit && unit <= size; unit *= 2) {
        g_array_append_vals(sizes, (uint64_t[]){size & -unit, (size & -unit) + unit}, 2);
    }
}

// The same digits at exponents nearer to that of 1.
static void add_scaled(GArray *sizes, Format format, uint64_t size) {
    const uint64_t one = is_real(format) ? encode_real(format, 1) : 1;
    for (uint64_t binades = 1; binades <= 1024; binades += (binades + 1) / 2) {
        const uint64_t step = binades * smallest_normal_bits(format);
        const uint64_t scaled = !is_real(format) ? size >> MIN(binades, 63)
                                : size > one     ? size - step
                                                 : size + step;
        g_array_append_val(sizes, scaled);
    }
}

static uint64_t simpler_value(const Axis *axis, uint64_t wrong, Extent allowed, uint8_t signs) {
    const Format format = type_format(axis->type);
    const uint64_t size = size_of_value(format, wrong), one = is_real(format) ? encode_real(format, 1) : 1;
    g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_array_append_vals(
        sizes,
        (uint64_t[]){0, one, is_real(format) ? encode_real(format, 2) : 2, allowed.least, allowed.most}, 5);
    add_shorter(sizes, size);
    add_scaled(sizes, format, size);
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (uint32_t i = 0; i < 2 * sizes->len; i++) {
        const bool negative = i % 2;
        const uint64_t own = g_array_index(sizes, uint64_t, i / 2),
                       bits = signed_value(format, negative, own);
        g_array_append_vals(values, &bits,
                            (signs & (negative ? NEGATIVE : POSITIVE)) && (format.is_signed || !negative) &&
                                has_size(allowed, own) &&
                                own == size_of_value(format, bits & all_bits(format)) &&
                                is_negative_value(format, bits) == negative &&
                                complexity(format, bits) < complexity(format, wrong));
    }
    g_autofree Showing *showings = g_new0(Showing, values->len);
    axis->try_values(axis->context, (const uint64_t *)(void *)values->data, values->len, showings);
    for (uint32_t i = 0; i < values->len; i++) {
        const uint64_t bits = g_array_index(values, uint64_t, i);
        wrong = showings[i] == WRONG && complexity(format, bits) < complexity(format, wrong) ? bits : wrong;
    }
    return wrong;
}

uint64_t simplest_value(const Axis *axis, uint64_t wrong, Extent sizes, uint8_t signs) {
    for (uint64_t before = ~wrong; wrong != before;) {
        before = wrong;
        wrong = simpler_value(axis, wrong, sizes, signs);
    }
    return wrong;
}

// Sizes of one sign, and what each shows.
typedef struct {
    size_t count;
    uint64_t sizes[MOST_VALUES];
    Showing showings[MOST_VALUES];
} Tried;

static void try_sizes(const Axis *axis, bool negative, Tried *tried) {
    uint64_t values[MOST_VALUES];
    for (size_t i = 0; i < tried->count; i++) {
        values[i] = signed_value(type_format(axis->type), negative, tried->sizes[i]);
    }
    axis->try_values(axis->context, values, tried->count, tried->showings);
}

// The next of a rising series up to the span, with a few steps in each octave and none over a small part of
// it.
static uint64_t next_distance(uint64_t distance, uint64_t span) {
    const uint64_t step = MIN(distance / STEPS_AN_OCTAVE, span / (EVEN_STEPS / 2));
    return distance + MIN(MAX(step, 1), span - distance);
}

// The furthest wrong size on the way from a wrong one to the limit. Each round tries many at once, and leaves
// only the gap after the furthest to search. The first round just finds a bound, since its steps are long
// enough to pass from one fault to another.
static uint64_t edge_toward(const Axis *axis, bool negative, uint64_t edge, uint64_t limit, Extent reach) {
    const bool upward = limit > edge;
    uint64_t span = upward ? limit - edge : edge - limit;
    for (bool is_first = true; span > 0; is_first = false) {
        Tried tried = {0};
        for (uint64_t distance = 0; distance < span; tried.count++) {
            distance = next_distance(distance, span);
            tried.sizes[tried.count] = upward ? edge + distance : edge - distance;
        }
        try_sizes(axis, negative, &tried);
        size_t passed = 0;
        bool is_unbroken = true;
        for (size_t i = 0; i < tried.count; i++) {
            is_unbroken = is_unbroken && tried.showings[i] != RIGHT;
            passed = tried.showings[i] == WRONG && (is_unbroken || has_size(reach, tried.sizes[i])) ? i + 1
                                                                                                    : passed;
        }
        if (passed == 0 || passed == tried.count) {
            return passed ? tried.sizes[passed - 1] : edge;
        }
        edge = is_first ? edge : tried.sizes[passed - 1];
        span = (upward ? tried.sizes[passed] - edge : edge - tried.sizes[passed]) - 1;
    }
    return edge;
}

static Extent extent_round(const Axis *axis, bool negative, uint64_t size, Extent reach) {
    const Extent all = sizes_of_sign(type_format(axis->type), negative);
    return (Extent){edge_toward(axis, negative, size, all.least, reach),
                    edge_toward(axis, negative, size, all.most, reach)};
}

static uint64_t size_in(Extent extent, uint64_t word) {
    const uint64_t span = extent.most - extent.least;
    return extent.least + (span == UINT64_MAX ? word : word % (span + 1));
}

uint64_t value_in_range(const WrongRange *range, uint64_t word) {
    const bool negative = range->has_side[1] && (!range->has_side[0] || scramble(word) % 2);
    return signed_value(type_format(range->type), negative, size_in(range->sides[negative], word));
}

// The other sign is searched from the likeliest size that is wrong there.
static void find_other_side(const Axis *axis, bool negative, uint64_t size, Extent reach, WrongRange *range) {
    const Extent found = range->sides[!negative], all = sizes_of_sign(type_format(axis->type), negative);
    Tried tried = {3, {size, found.least, found.most}};
    for (; tried.count < EVEN_STEPS; tried.count++) {
        tried.sizes[tried.count] = size_in(found, scramble(tried.count));
    }
    for (size_t i = 0; i < tried.count; i++) {
        tried.sizes[i] = CLAMP(tried.sizes[i], all.least, all.most);
    }
    try_sizes(axis, negative, &tried);
    for (size_t i = 0; i < tried.count && !range->has_side[negative]; i++) {
        if (tried.showings[i] == WRONG) {
            range->has_side[negative] = true;
            range->sides[negative] = extent_round(axis, negative, tried.sizes[i], reach);
        }
    }
}

double wrong_share(const Showing *showings, size_t count) {
    size_t counts[WRONG + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        counts[showings[i]]++;
    }
    return (double)counts[WRONG] / (double)MAX(counts[WRONG] + counts[RIGHT], 1);
}

bool range_spans(const WrongRange *range, Extent sizes) {
    const Extent one = range->sides[!range->has_side[0]], other = range->sides[range->has_side[1]];
    const uint64_t top = top_size(type_format(range->type));
    return MIN(one.least, other.least) <=
               MAX(sizes.least, MIN(one.least, other.least) > top ? UINT64_MAX : 0) &&
           MAX(one.most, other.most) >= MIN(sizes.most, top);
}

double range_weight(const WrongRange *range) {
    const Extent side = range->sides[!range->has_side[0]];
    return range->share * (side.least < side.most ? 1 : 0.25);
}

// Where failures are rare, the run has seen more of them than a search finds. If they are all over, that says
// nothing.
static void take_in(WrongRange *range, const Region *seen) {
    const Format format = type_format(range->type);
    const bool spans = range_spans(range, seen->extents[0]) ||
                       seen->extents[0].most - seen->extents[0].least > top_size(format) / 4 * 3;
    for (size_t negative = 0; !spans && negative < 2; negative++) {
        const Extent all = sizes_of_sign(format, negative);
        const Extent sizes = {MAX(seen->extents[0].least, all.least), MIN(seen->extents[0].most, all.most)};
        if ((seen->signs[0] & (negative ? NEGATIVE : POSITIVE)) && (format.is_signed || !negative)) {
            const Extent found = range->has_side[negative] ? range->sides[negative] : sizes;
            range->sides[negative] = (Extent){MIN(found.least, sizes.least), MAX(found.most, sizes.most)};
            range->has_side[negative] = true;
        }
    }
}

WrongRange find_wrong_range(const Axis *axis, uint64_t wrong, const Region *seen, Extent reach) {
    const Format format = type_format(axis->type);
    const bool negative = is_negative_value(format, wrong);
    const uint64_t size = size_of_value(format, wrong);
    WrongRange range = {axis->type, .share = 1};
    range.has_side[negative] = true;
    if (size > top_size(format)) { // A NaN has no neighbours.
        range.sides[negative] = (Extent){size, size};
        return range;
    }
    range.sides[negative] = extent_round(axis, negative, size, reach);
    if (format.is_signed) {
        find_other_side(axis, !negative, size, reach, &range);
    }
    if (seen) {
        take_in(&range, seen);
    }
    uint64_t values[MOST_VALUES];
    Showing showings[MOST_VALUES];
    for (size_t i = 0; i < MOST_VALUES; i++) {
        values[i] = value_in_range(&range, scramble(i));
    }
    axis->try_values(axis->context, values, MOST_VALUES, showings);
    range.share = wrong_share(showings, MOST_VALUES);
    return range;
}

bool range_holds(const WrongRange *range, uint64_t bits) {
    const Format format = type_format(range->type);
    const bool negative = is_negative_value(format, bits);
    return range->has_side[negative] && has_size(range->sides[negative], size_of_value(format, bits));
}
