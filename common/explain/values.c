#include "common/explain/values.h"

enum { STEPS_AN_OCTAVE = 4, EVEN_STEPS = 128, MOST_VALUES = 64 * STEPS_AN_OCTAVE + EVEN_STEPS };

uint64_t signed_value(Format format, bool negative, uint64_t size) {
    if (!negative) {
        return size;
    }
    return is_real(format) ? size | sign_bit(format) : (0 - size) & all_bits(format);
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

// Lower for a value that is shorter to write. Its digits and those of its exponent count most, then the
// exponent, and then the sign. An infinity or a NaN counts as 9 digits.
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
    for (int bit = 0; bit < bit_length(size); bit++) {
        const uint64_t unit = UINT64_C(1) << bit;
        g_array_append_vals(sizes, (uint64_t[]){size & -unit, (size & -unit) + unit}, 2);
    }
}

// The same digits at exponents nearer to that of 1.
static void add_scaled(GArray *sizes, Format format, uint64_t size) {
    for (uint64_t binades = 1; binades <= 1024; binades += (binades + 1) / 2) {
        uint64_t scaled = size >> MIN(binades, 63);
        if (is_real(format)) {
            const uint64_t step = binades * smallest_normal_bits(format);
            scaled = size > one_bits(format) ? size - step : size + step;
        }
        g_array_append_val(sizes, scaled);
    }
}

// One round: tries many simpler values in one launch, and returns the simplest that is wrong.
static uint64_t simpler_value(const SearchAxis *axis, uint64_t wrong, Extent allowed, uint8_t signs) {
    const Format format = type_format(axis->type);
    const uint64_t one = is_real(format) ? encode_real(format, 1) : 1;
    const uint64_t two = is_real(format) ? encode_real(format, 2) : 2;
    g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_array_append_vals(sizes, (uint64_t[]){0, one, two, allowed.least, allowed.most}, 5);
    add_shorter(sizes, size_of_value(format, wrong));
    add_scaled(sizes, format, size_of_value(format, wrong));
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (uint32_t i = 0; i < 2 * sizes->len; i++) {
        const bool negative = i % 2;
        const uint64_t size = g_array_index(sizes, uint64_t, i / 2);
        const uint64_t bits = signed_value(format, negative, size);
        const bool is_of_the_type = size == size_of_value(format, bits & all_bits(format)) &&
                                    is_negative_value(format, bits) == negative;
        const bool is_allowed = (signs & (negative ? NEGATIVE : POSITIVE)) && has_size(allowed, size);
        if (is_of_the_type && is_allowed && complexity(format, bits) < complexity(format, wrong)) {
            g_array_append_val(values, bits);
        }
    }
    g_autofree Showing *showings = g_new0(Showing, values->len);
    axis->try_values(axis->context, (const uint64_t *)(void *)values->data, values->len, showings);
    for (uint32_t i = 0; i < values->len; i++) {
        const uint64_t bits = g_array_index(values, uint64_t, i);
        if (showings[i] == WRONG && complexity(format, bits) < complexity(format, wrong)) {
            wrong = bits;
        }
    }
    return wrong;
}

uint64_t simplest_value(const SearchAxis *axis, uint64_t wrong, Extent sizes, uint8_t signs) {
    uint64_t simpler = simpler_value(axis, wrong, sizes, signs);
    while (simpler != wrong) {
        wrong = simpler;
        simpler = simpler_value(axis, wrong, sizes, signs);
    }
    return wrong;
}

// Sizes of one sign, and what each shows.
typedef struct {
    size_t count;
    uint64_t sizes[MOST_VALUES];
    Showing showings[MOST_VALUES];
} Tried;

static void try_sizes(const SearchAxis *axis, bool negative, Tried *tried) {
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

// How many of the sizes lie up to the furthest wrong one that can be reached.
static size_t count_reached(const Tried *tried, Extent reach) {
    size_t reached = 0;
    bool has_met_right = false;
    for (size_t i = 0; i < tried->count; i++) {
        has_met_right = has_met_right || tried->showings[i] == RIGHT;
        if (tried->showings[i] == WRONG && (!has_met_right || has_size(reach, tried->sizes[i]))) {
            reached = i + 1;
        }
    }
    return reached;
}

// The furthest wrong size on the way from a wrong one to the limit. Each round tries many at once, and leaves
// only the gap after the furthest to search. The first round just finds a bound, since its steps are long
// enough to pass from one fault to another.
static uint64_t edge_toward(const SearchAxis *axis, bool negative, uint64_t edge, uint64_t limit,
                            Extent reach) {
    const bool upward = limit > edge;
    uint64_t span = upward ? limit - edge : edge - limit;
    bool is_first_round = true;
    while (span > 0) {
        Tried tried = {0};
        uint64_t distance = 0;
        while (distance < span) {
            distance = next_distance(distance, span);
            tried.sizes[tried.count++] = upward ? edge + distance : edge - distance;
        }
        try_sizes(axis, negative, &tried);
        const size_t reached = count_reached(&tried, reach);
        if (reached == 0) {
            return edge;
        }
        if (reached == tried.count) {
            return tried.sizes[reached - 1];
        }
        if (!is_first_round) {
            edge = tried.sizes[reached - 1];
        }
        is_first_round = false;
        span = (upward ? tried.sizes[reached] - edge : edge - tried.sizes[reached]) - 1;
    }
    return edge;
}

static Extent extent_around(const SearchAxis *axis, bool negative, uint64_t size, Extent reach) {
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
static void find_other_side(const SearchAxis *axis, bool negative, uint64_t size, Extent reach,
                            WrongRange *range) {
    const Extent found = range->sides[!negative], all = sizes_of_sign(type_format(axis->type), negative);
    Tried tried = {3, {size, found.least, found.most}};
    for (; tried.count < EVEN_STEPS; tried.count++) {
        tried.sizes[tried.count] = size_in(found, scramble(tried.count));
    }
    for (size_t i = 0; i < tried.count; i++) {
        tried.sizes[i] = CLAMP(tried.sizes[i], all.least, all.most);
    }
    try_sizes(axis, negative, &tried);
    for (size_t i = 0; i < tried.count; i++) {
        if (tried.showings[i] == WRONG) {
            range->has_side[negative] = true;
            range->sides[negative] = extent_around(axis, negative, tried.sizes[i], reach);
            return;
        }
    }
}

double wrong_fraction(const Showing *showings, size_t count) {
    size_t counts[WRONG + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        counts[showings[i]]++;
    }
    const size_t settled = counts[WRONG] + counts[RIGHT];
    return settled > 1 ? (double)counts[WRONG] / (double)settled : DOUBLE_NAN;
}

// From its least size of either sign to its most.
static Extent sizes_of_range(const WrongRange *range) {
    const Extent one = range->sides[!range->has_side[0]], other = range->sides[range->has_side[1]];
    return (Extent){MIN(one.least, other.least), MAX(one.most, other.most)};
}

bool range_spans(const WrongRange *range, Extent sizes) {
    const Extent own = sizes_of_range(range);
    const uint64_t top = top_size(type_format(range->type));
    const bool is_nan = own.least > top;
    if (is_nan) {
        return sizes.least > top;
    }
    return own.least <= sizes.least && own.most >= MIN(sizes.most, top);
}

bool range_is_one_value(const WrongRange *range) {
    const Extent sizes = sizes_of_range(range);
    return range->has_side[0] != range->has_side[1] && sizes.least == sizes.most;
}

double range_weight(const WrongRange *range) {
    const Extent sizes = sizes_of_range(range);
    return sizes.least < sizes.most ? range->fraction : range->fraction / 4;
}

// Where failures are rare, the run has seen more of them than a search finds, so the range grows to hold
// those. If they lie all over the type, that would only make it say nothing.
static void take_in(WrongRange *range, const Region *seen) {
    const Format format = type_format(range->type);
    const Extent sizes = seen->extents[0];
    if (range_spans(range, sizes) || sizes.most - sizes.least > top_size(format) / 4 * 3) {
        return;
    }
    for (size_t negative = 0; negative < 2; negative++) {
        if (!(seen->signs[0] & (negative ? NEGATIVE : POSITIVE)) || (negative && !format.is_signed)) {
            continue;
        }
        const Extent all = sizes_of_sign(format, negative);
        Extent side = {MAX(sizes.least, all.least), MIN(sizes.most, all.most)};
        if (range->has_side[negative]) {
            side.least = MIN(side.least, range->sides[negative].least);
            side.most = MAX(side.most, range->sides[negative].most);
        }
        range->sides[negative] = side;
        range->has_side[negative] = true;
    }
}

WrongRange find_wrong_range(const SearchAxis *axis, uint64_t wrong, const Region *seen, Extent reach) {
    const Format format = type_format(axis->type);
    const bool negative = is_negative_value(format, wrong);
    const uint64_t size = size_of_value(format, wrong);
    WrongRange range = {axis->type, .fraction = 1};
    range.has_side[negative] = true;
    if (size > top_size(format)) { // A NaN has no neighbours.
        range.sides[negative] = (Extent){size, size};
        return range;
    }
    range.sides[negative] = extent_around(axis, negative, size, reach);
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
    range.fraction = wrong_fraction(showings, MOST_VALUES);
    return range;
}

bool range_holds(const WrongRange *range, uint64_t bits) {
    const Format format = type_format(range->type);
    const bool negative = is_negative_value(format, bits);
    return range->has_side[negative] && has_size(range->sides[negative], size_of_value(format, bits));
}

bool is_wrong_outside(const SearchAxis *axis, const WrongRange *range) {
    const Format format = type_format(axis->type);
    uint64_t values[MOST_VALUES];
    size_t count = 0;
    for (size_t i = 0; i < MOST_VALUES; i++) {
        const bool negative = format.is_signed && i % 2;
        const Extent all = sizes_of_sign(format, negative);
        const uint64_t ends[] = {all.least, all.most};
        const uint64_t size = i / 2 < G_N_ELEMENTS(ends) ? ends[i / 2] : size_in(all, scramble(i));
        if (!range_holds(range, signed_value(format, negative, size))) {
            values[count++] = signed_value(format, negative, size);
        }
    }
    if (is_real(format) && sizes_of_range(range).most < top_size(format) && count > 0) {
        values[count - 1] = quiet_nan_bits(format);
    }
    Showing showings[MOST_VALUES];
    axis->try_values(axis->context, values, count, showings);
    for (size_t i = 0; i < count; i++) {
        if (showings[i] == WRONG) {
            return true;
        }
    }
    return false;
}
