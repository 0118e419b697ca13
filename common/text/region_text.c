#include "common/text/region_text.h"

#include <glib.h>
#include <inttypes.h>

#include "common/support/texts.h"
#include "common/text/value_text.h"

#define ANYWHERE "anywhere"

static const char *size_text(Type type, uint64_t size, bool negative) {
    const Format format = type_format(type);
    const char *sign = negative ? "-" : "";
    return !is_real(format) ? kept_format("%s%" PRIu64, sign, size)
           : size > infinity_bits(format)
               ? kept_format("%snan", sign)
               : kept_format("%s%s", sign, value_exact_text((Value){type, size}).text);
}

static void add_condition(Texts **conditions, const Region *region, size_t axis) {
    const Type type = region->types[axis];
    const Format format = type_format(type);
    const Extent extent = region->extents[axis];
    const uint8_t signs = axis == RESULT_AXIS ? EITHER_SIGN : region->signs[axis];
    const bool negative = signs == NEGATIVE, is_size = signs == EITHER_SIGN && format.is_signed;
    const char *name = is_size ? kept_format("|%s|", axis_names[axis]) : axis_names[axis];
    // No negative integer has size 0.
    const char *inner =
        size_text(type, MAX(extent.least, (uint64_t)(negative && !is_real(format))), negative);
    const char *outer = size_text(type, extent.most, negative);
    const bool from_zero = extent.least == 0 && (is_size || !format.is_signed);
    const bool is_open = extent.most > top_size(format);
    if (g_str_equal(inner, outer)) {
        texts_add(conditions, "%s = %s", name, inner);
    } else if (is_open && !from_zero) {
        texts_add(conditions, "%s %s %s", name, negative ? "<=" : ">=", inner);
    } else if (!is_open && from_zero) {
        texts_add(conditions, "%s <= %s", name, outer);
    } else if (!is_open) {
        texts_add(conditions, "%s <= %s <= %s", negative ? outer : inner, name, negative ? inner : outer);
    }
}

char *region_conditions(const Region *region) {
    g_autoptr(GPtrArray) conditions = NULL;
    if (region->composition) {
        texts_add(&conditions, "expression %u", region->composition);
    }
    for (size_t k = 0; k < region->arity; k++) {
        add_condition(&conditions, region, k);
    }
    if (region->arity > 1 && is_real(type_format(region->types[RESULT_AXIS]))) {
        add_condition(&conditions, region, RESULT_AXIS);
    }
    if (region->largest_lane) {
        texts_add(&conditions, "a lane has |x| >= %s",
                  size_text(region->types[0], region->largest_lane, false));
    }
    return conditions || !region->arity ? texts_joined(conditions, " and ") : g_strdup(ANYWHERE);
}

char *region_text(const Region *region) {
    g_autofree char *conditions = region_conditions(region);
    return *conditions && !g_str_equal(conditions, ANYWHERE) ? g_strconcat("where ", conditions, NULL)
                                                             : g_strdup(ANYWHERE);
}

// One end of an interval.
typedef struct {
    bool negative;
    uint64_t size;
} End;

static bool read_end(const char *text, Type type, End *end) {
    const Format format = type_format(type);
    end->negative = *text == '-';
    const Type of_size = is_real(format) ? type : TYPE_ULONG;
    return text[end->negative] != '-' && !value_parse(text + end->negative, of_size, &end->size);
}

// Narrows the region to the interval too. `least` or `most` is "" for no end.
static bool limit_to_interval(Region *region, size_t axis, bool is_size, const char *least,
                              const char *most) {
    const Format format = type_format(region->types[axis]);
    End low = {format.is_signed && !is_size, format.is_signed && !is_size ? UINT64_MAX : 0};
    End high = {false, UINT64_MAX};
    if ((*least && !read_end(least, region->types[axis], &low)) ||
        (*most && !read_end(most, region->types[axis], &high)) || low.negative != high.negative ||
        (is_size && low.negative) || (axis == RESULT_AXIS && !is_size)) {
        return false;
    }
    Extent extent = low.negative ? (Extent){high.size, low.size} : (Extent){low.size, high.size};
    if (is_real(format)) { // One NaN stands for all.
        extent.least = MIN(extent.least, infinity_bits(format) + 1);
        extent.most = extent.most > infinity_bits(format) ? UINT64_MAX : extent.most;
    }
    region->extents[axis].least = MAX(region->extents[axis].least, extent.least);
    region->extents[axis].most = MIN(region->extents[axis].most, extent.most);
    if (axis != RESULT_AXIS && !is_size) {
        region->signs[axis] &= low.negative ? NEGATIVE : POSITIVE;
    }
    return extent.least <= extent.most;
}

static bool read_condition(const char *text, Region *region) {
    enum { LEAST = 1, LANE_HAS, BAR, NAME, RELATION, VALUE };
    static GRegex *form;
    form = form ? form
                : g_regex_new("^(?:(\\S+) ?<= ?)?(a lane has )?(\\|?)(x|y|z|result)\\3 ?(<=|>=|=) ?(\\S+)$",
                              G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(form, text, 0, &match)) {
        return false;
    }
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    const size_t axis = index_of_name(axis_names, REGION_AXES, parts[NAME]);
    const char relation = *parts[RELATION];
    if ((axis == RESULT_AXIS ? !is_real(type_format(region->types[axis])) : axis >= region->arity) ||
        (*parts[LEAST] && relation != '<')) {
        return false;
    }
    if (*parts[LANE_HAS]) {
        End end = {0};
        const bool read =
            axis == 0 && *parts[BAR] && relation == '>' && read_end(parts[VALUE], region->types[0], &end);
        region->largest_lane = MAX(region->largest_lane, end.size);
        return read && !end.negative;
    }
    return limit_to_interval(region, axis, *parts[BAR] != '\0', relation == '<' ? parts[LEAST] : parts[VALUE],
                             relation == '>' ? "" : parts[VALUE]);
}

char *region_read(const char *text, const Subjects *subjects, Region *region) {
    *region = region_anywhere(region->rule);
    if (g_str_equal(text, ANYWHERE)) {
        return NULL;
    }
    g_auto(GStrv) conditions = g_strsplit(text, " and ", -1);
    guint64 composition = 0;
    const bool has_expression = g_str_has_prefix(conditions[0], "expression ") &&
                                g_ascii_string_to_unsigned(conditions[0] + strlen("expression "), 10, 1,
                                                           UINT8_MAX, &composition, NULL);
    if (composition >= subjects->count) {
        return g_strdup_printf("%s has no such arguments or expression", subjects->name);
    }
    const Subject *subject = &subjects->all[composition];
    region->composition = (uint32_t)composition;
    region->arity = (uint32_t)subject->arity;
    memcpy(region->types, subject->argument_types, subject->arity * sizeof(Type));
    region->types[RESULT_AXIS] = subject->output_types[0];
    for (char **condition = conditions + has_expression; *condition; condition++) {
        if (!read_condition(*condition, region)) {
            return g_strdup_printf(
                "'%.60s' is not a condition on this function's values, as '1 <= x <= 2' and "
                "'|result| <= 0x1p-126' are; the ends of an interval have one sign",
                *condition);
        }
    }
    return regions_meet(region, region) ? NULL : g_strdup_printf("no call meets all of '%.100s'", text);
}
