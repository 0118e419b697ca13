#include "common/explain/range_text.h"

#include "common/text/value_text.h"

enum { LEAST_POWER_SHOWN = 10, MOST_DIGITS = 17 };

const char *short_value_text(Value value) {
    const Format format = type_format(value.type);
    const uint64_t size = size_of_value(format, value.bits);
    const double real = is_real(format) ? decode_real(format, size) : (double)size;
    if (isnan(real)) {
        return size == quiet_nan_bits(format) ? "NaN" : kept_text(value_bits_text(value).text);
    }
    int exponent = 0;
    const bool is_power = is_real(format) ? frexp(real, &exponent) == 0.5 : __builtin_popcountll(size) == 1;
    if (is_power && abs(ilogb(real)) > LEAST_POWER_SHOWN) {
        return kept_format("%s2^%d", is_negative_value(format, value.bits) ? "-" : "", ilogb(real));
    }
    // Small whole numbers get no exponent.
    for (int digits = real >= 1 && real < 1e6 ? (int)log10(real) + 1 : 1;
         is_real(format) && digits < MOST_DIGITS; digits++) {
        g_autofree char *text = g_strdup_printf("%.*g", digits, decode_real(format, value.bits));
        uint64_t bits = 0;
        if (!value_parse(text, value.type, &bits) && bits == value.bits) {
            return kept_text(text);
        }
    }
    return kept_text(value_decimal_text(value).text);
}

// One end of an interval. Its value is NULL where the type ends.
typedef struct {
    const char *value;
    const char *equals; // "=" if the value is inside.
} End;

// The first value outside is named if that is much shorter, as in "x > 100". `outward` is the way to it.
static End end_at(Type type, bool negative, uint64_t size, int outward) {
    const Format format = type_format(type);
    const Extent all = sizes_of_sign(format, negative);
    if (outward > 0 && size == all.most) {
        return (End){0};
    }
    const char *inside = short_value_text((Value){type, signed_value(format, negative, size)});
    const char *outside =
        outward < 0 && size == 0
            ? inside
            : short_value_text((Value){type, signed_value(format, negative && size + (uint64_t)outward > 0,
                                                          size + (uint64_t)outward)});
    return strlen(outside) + 1 < strlen(inside) ? (End){outside, ""} : (End){inside, "="};
}

static const char *interval_text(End low, const char *name, End high) {
    return low.value && high.value && low.value == high.value ? kept_format("%s = %s", name, low.value)
           : low.value && high.value
               ? kept_format("%s <%s %s <%s %s", low.value, low.equals, name, high.equals, high.value)
           : low.value  ? kept_format("%s >%s %s", name, low.equals, low.value)
           : high.value ? kept_format("%s <%s %s", name, high.equals, high.value)
                        : "";
}

// Where the type has no values under 0, or the name is of a size, 0 is no end.
static const char *side_text(const WrongRange *range, bool negative, const char *name, bool starts_at_zero) {
    const Extent sizes = range->sides[negative];
    if (sizes.least == sizes.most) {
        const Value only = {range->type, signed_value(type_format(range->type), negative, sizes.least)};
        return kept_format("%s = %s", name, short_value_text(only));
    }
    const End near =
        starts_at_zero && sizes.least == 0 ? (End){0} : end_at(range->type, negative, sizes.least, -1);
    const End far = end_at(range->type, negative, sizes.most, 1);
    return interval_text(negative ? far : near, name, negative ? near : far);
}

// Scattered failures end at slightly other sizes on the two sides.
static bool is_symmetric(const WrongRange *range) {
    const Format format = type_format(range->type);
    const Extent one = range->sides[0], other = range->sides[1];
    const uint64_t leeway = range->share < 1 ? (one.most - one.least) / 64 : 0;
    const bool both_reach_the_top =
        one.most == sizes_of_sign(format, false).most && other.most == top_size(format);
    return MAX(MAX(one.least, sizes_of_sign(format, true).least), other.least) -
                   MIN(MAX(one.least, sizes_of_sign(format, true).least), other.least) <=
               leeway &&
           (both_reach_the_top || MAX(one.most, other.most) - MIN(one.most, other.most) <= leeway);
}

const char *range_text(const WrongRange *range, const char *name) {
    const Format format = type_format(range->type);
    if (!range->has_side[0] || !range->has_side[1]) {
        return side_text(range, range->has_side[1], name, !format.is_signed);
    }
    const Extent one = range->sides[0], other = range->sides[1];
    if (is_symmetric(range)) {
        WrongRange both = *range;
        both.sides[0] = (Extent){MIN(one.least, other.least),
                                 one.most == other.most - 1 ? one.most : MAX(one.most, other.most)};
        return side_text(&both, false, kept_format("|%s|", name), true);
    }
    if (one.least == 0 && other.least == sizes_of_sign(format, true).least) {
        return interval_text(end_at(range->type, true, other.most, 1), name,
                             end_at(range->type, false, one.most, 1));
    }
    return kept_format("%s or %s", side_text(range, true, name, false), side_text(range, false, name, false));
}
