#include "common/explain/range_text.h"

// Powers of two up to 2^10 are known by sight, and others are written as such.
enum { MOST_PLAIN_POWER = 10, MOST_DIGITS = 17 };

ValueText short_value_text(Value value) {
    const Format format = type_format(value.type);
    const uint64_t size = size_of_value(format, value.bits);
    const double real = is_real(format) ? decode_real(format, size) : (double)size;
    if (isnan(real)) {
        return size == quiet_nan_bits(format) ? (ValueText){"NaN"} : value_bits_text(value);
    }
    ValueText written = {""};
    int exponent = 0;
    const bool is_power = is_real(format) ? frexp(real, &exponent) == 0.5 : __builtin_popcountll(size) == 1;
    if (is_power && abs(ilogb(real)) > MOST_PLAIN_POWER) {
        g_snprintf(written.text, sizeof written.text, "%s2^%d",
                   is_negative_value(format, value.bits) ? "-" : "", ilogb(real));
        return written;
    }
    if (!is_real(format)) {
        return value_decimal_text(value);
    }
    // With fewer digits than its whole part has, %g would write 100 as 1e+02. From a million on, that is the
    // better form.
    const int least_digits = real >= 1 && real < 1e6 ? (int)log10(real) + 1 : 1;
    for (int digits = least_digits; digits < MOST_DIGITS; digits++) {
        g_snprintf(written.text, sizeof written.text, "%.*g", digits, decode_real(format, value.bits));
        uint64_t bits = 0;
        const char *problem = value_parse(written.text, value.type, &bits);
        if (!problem && bits == value.bits) {
            return written;
        }
    }
    return value_decimal_text(value);
}

static ValueText text_of_size(Type type, bool negative, uint64_t size) {
    return short_value_text((Value){type, signed_value(type_format(type), negative, size)});
}

// One end of an interval. Its value is "" where the type ends there too.
typedef struct {
    ValueText value;
    const char *equals; // "=" if the value is inside.
} IntervalEnd;

#define NO_END ((IntervalEnd){{""}, ""})

// The first value outside is named if that is much shorter, as in "x > 100".
static IntervalEnd shorter_end(ValueText inside, ValueText outside) {
    return strlen(outside.text) + 1 < strlen(inside.text) ? (IntervalEnd){outside, ""}
                                                          : (IntervalEnd){inside, "="};
}

// The end that is nearer to zero.
static IntervalEnd near_end(Type type, bool negative, uint64_t size) {
    if (size == 0) {
        return (IntervalEnd){text_of_size(type, negative, 0), "="};
    }
    const bool outside_is_negative = negative && size > 1; // "x < 0" reads better than "x < -0".
    return shorter_end(text_of_size(type, negative, size), text_of_size(type, outside_is_negative, size - 1));
}

static IntervalEnd far_end(Type type, bool negative, uint64_t size) {
    if (size == sizes_of_sign(type_format(type), negative).most) {
        return NO_END;
    }
    return shorter_end(text_of_size(type, negative, size), text_of_size(type, negative, size + 1));
}

static char *interval_text(IntervalEnd low, const char *name, IntervalEnd high) {
    if (*low.value.text && *high.value.text) {
        return g_strdup_printf("%s <%s %s <%s %s", low.value.text, low.equals, name, high.equals,
                               high.value.text);
    }
    if (*low.value.text) {
        return g_strdup_printf("%s >%s %s", name, low.equals, low.value.text);
    }
    if (*high.value.text) {
        return g_strdup_printf("%s <%s %s", name, high.equals, high.value.text);
    }
    return g_strdup("");
}

// The values of one sign. If `name` cannot be under zero, as |x| and an unsigned x cannot, "0 <=" is left
// out.
static char *side_text(Type type, Extent sizes, bool negative, const char *name, bool starts_at_zero) {
    if (sizes.least == sizes.most) {
        return g_strdup_printf("%s = %s", name, text_of_size(type, negative, sizes.least).text);
    }
    const IntervalEnd near =
        starts_at_zero && sizes.least == 0 ? NO_END : near_end(type, negative, sizes.least);
    const IntervalEnd far = far_end(type, negative, sizes.most);
    return negative ? interval_text(far, name, near) : interval_text(near, name, far);
}

static uint64_t distance(uint64_t one, uint64_t other) {
    return MAX(one, other) - MIN(one, other);
}

// Whether both signs reach the end of the type. An integer's negative end is one further from zero.
static bool reaches_both_ends(const WrongRange *range) {
    const Format format = type_format(range->type);
    return range->sides[OVER_ZERO].most == sizes_of_sign(format, false).most &&
           range->sides[UNDER_ZERO].most == sizes_of_sign(format, true).most;
}

// Whether |x| describes the range. The least integer has no positive twin, so it must be wrong exactly if the
// largest is.
static bool is_symmetric(const WrongRange *range) {
    enum { LEEWAY_DIVISOR = 64 };
    const Format format = type_format(range->type);
    const Extent positive = range->sides[OVER_ZERO], negative = range->sides[UNDER_ZERO];
    const bool reaches_an_end = positive.most == sizes_of_sign(format, false).most ||
                                negative.most == sizes_of_sign(format, true).most;
    // Where only a fraction of the values is wrong, the two sides end at slightly other sizes by chance.
    const uint64_t leeway = range->fraction < 1 ? (positive.most - positive.least) / LEEWAY_DIVISOR : 0;
    if (reaches_an_end && !is_real(format) && leeway == 0) {
        return reaches_both_ends(range) && positive.least < positive.most &&
               MAX(positive.least, 1) == negative.least;
    }
    // No negative integer has size 0.
    const uint64_t least = MAX(positive.least, sizes_of_sign(format, true).least);
    return distance(least, negative.least) <= leeway &&
           (reaches_both_ends(range) || distance(positive.most, negative.most) <= leeway);
}

char *range_text(const WrongRange *range, const char *name) {
    const Type type = range->type;
    const Format format = type_format(type);
    if (!range->has_side[OVER_ZERO] || !range->has_side[UNDER_ZERO]) {
        const bool is_negative = range->has_side[UNDER_ZERO];
        return side_text(type, range->sides[is_negative], is_negative, name, !format.is_signed);
    }
    const Extent positive = range->sides[OVER_ZERO], negative = range->sides[UNDER_ZERO];
    if (is_symmetric(range)) {
        g_autofree char *size_name = g_strdup_printf("|%s|", name);
        const uint64_t largest_positive = sizes_of_sign(format, false).most;
        const uint64_t most = MAX(positive.most, negative.most);
        const Extent both = {MIN(positive.least, negative.least), MIN(most, largest_positive)};
        return side_text(type, both, false, size_name, true);
    }
    // Both sides reach zero, so they are one interval.
    if (positive.least == 0 && negative.least == sizes_of_sign(format, true).least) {
        return interval_text(far_end(type, true, negative.most), name, far_end(type, false, positive.most));
    }
    g_autofree char *under_zero = side_text(type, negative, true, name, false);
    g_autofree char *over_zero = side_text(type, positive, false, name, false);
    return g_strdup_printf("%s or %s", under_zero, over_zero);
}
