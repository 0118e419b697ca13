#include "common/explain/range_text.h"

enum { LEAST_POWER_SHOWN = 10, MOST_DIGITS = 17 };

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
    if (is_power && abs(ilogb(real)) > LEAST_POWER_SHOWN) {
        g_snprintf(written.text, sizeof written.text, "%s2^%d",
                   is_negative_value(format, value.bits) ? "-" : "", ilogb(real));
        return written;
    }
    if (!is_real(format)) {
        return value_decimal_text(value);
    }
    // With fewer digits than its whole part has, %g would write 100 as 1e+02.
    const int least_digits = real >= 1 && real < 1e6 ? (int)log10(real) + 1 : 1;
    for (int digits = least_digits; digits < MOST_DIGITS; digits++) {
        g_snprintf(written.text, sizeof written.text, "%.*g", digits, decode_real(format, value.bits));
        uint64_t bits = 0;
        if (!value_parse(written.text, value.type, &bits) && bits == value.bits) {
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
    return shorter_end(text_of_size(type, negative, size),
                       text_of_size(type, negative && size > 1, size - 1));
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

// The values of one sign. Zero is no end where `name` has no values under it, as a size has not.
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
    return range->sides[0].most == sizes_of_sign(format, false).most &&
           range->sides[1].most == sizes_of_sign(format, true).most;
}

static bool is_symmetric(const WrongRange *range) {
    const Extent positive = range->sides[0], negative = range->sides[1];
    // Scattered failures end at slightly other sizes on the two sides.
    const uint64_t leeway = range->fraction < 1 ? (positive.most - positive.least) / 64 : 0;
    // No negative integer has size 0.
    const uint64_t least = MAX(positive.least, sizes_of_sign(type_format(range->type), true).least);
    return distance(least, negative.least) <= leeway &&
           (reaches_both_ends(range) || distance(positive.most, negative.most) <= leeway);
}

char *range_text(const WrongRange *range, const char *name) {
    const Type type = range->type;
    const Format format = type_format(type);
    if (!range->has_side[0] || !range->has_side[1]) {
        const bool is_negative = range->has_side[1];
        return side_text(type, range->sides[is_negative], is_negative, name, !format.is_signed);
    }
    const Extent positive = range->sides[0], negative = range->sides[1];
    if (is_symmetric(range)) {
        g_autofree char *size_name = g_strdup_printf("|%s|", name);
        const Extent both = {MIN(positive.least, negative.least),
                             MIN(MAX(positive.most, negative.most), sizes_of_sign(format, false).most)};
        return side_text(type, both, false, size_name, true);
    }
    if (positive.least == 0 && negative.least == sizes_of_sign(format, true).least) {
        return interval_text(far_end(type, true, negative.most), name, far_end(type, false, positive.most));
    }
    g_autofree char *under_zero = side_text(type, negative, true, name, false);
    g_autofree char *over_zero = side_text(type, positive, false, name, false);
    return g_strdup_printf("%s or %s", under_zero, over_zero);
}
