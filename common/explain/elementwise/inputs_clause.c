#include "common/explain/elementwise/inputs_clause.h"

#include "common/explain/range_text.h"

Variation *sample_calls(const Explained *explained, uint32_t ranged) {
    const Variation *plainest = &explained->shrinking.variation;
    Variation *samples = g_new(Variation, SAMPLE_CALLS);
    for (size_t i = 0; i < SAMPLE_CALLS; i++) {
        samples[i] = *plainest;
        for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
            if (i > 0 && (ranged & ONLY(k))) {
                variation_set_value(&samples[i], own_lanes(plainest, k), k,
                                    value_in_range(&explained->ranges[k], random_word(k, i)));
            }
        }
    }
    return samples;
}

// Whether the run saw the fault only within the ranges of these arguments.
static bool ranges_span_the_seen(const Explained *explained, uint32_t arguments) {
    for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        if ((arguments & ONLY(k)) && !range_spans(&explained->ranges[k], explained->seen.extents[k])) {
            return false;
        }
    }
    return true;
}

// Each range was found with the other arguments fixed. This tries them together.
static double wrong_fraction_of_box(const Explained *explained) {
    g_autofree Variation *samples = sample_calls(explained, explained->loaded);
    Showing showings[SAMPLE_CALLS];
    shrinking_try_many(&explained->shrinking, samples, SAMPLE_CALLS, ANY_ERROR, showings);
    return wrong_fraction(showings, SAMPLE_CALLS);
}

static void append_ranges(GString *text, const Explained *explained, uint32_t arguments, double fraction) {
    g_autoptr(GString) ranges = g_string_new(NULL);
    for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        if (!(arguments & ONLY(k))) {
            continue;
        }
        g_autofree char *range = range_text(&explained->ranges[k], axis_names[k]);
        if (*range) {
            const bool needs_brackets = strstr(range, " or ") && arguments != ONLY(k);
            g_string_append(ranges, ranges->len ? " and " : "");
            g_string_append_printf(ranges, needs_brackets ? "(%s)" : "%s", range);
        }
    }
    if (fraction >= 1) {
        g_string_append_printf(text, "for %s", ranges->len ? ranges->str : "every value tried");
        return;
    }
    if (fraction < 0.01) {
        g_string_append(text, "for a few");
    } else {
        g_string_append_printf(text, "for %.0f%%", floor(100 * fraction));
    }
    g_string_append_printf(text, " of %s%s", ranges->len ? "the values with " : "all values", ranges->str);
}

// Such as " at y = 1 and z = 0", for a set of the plainest call's arguments.
static void append_values(GString *text, const Explained *explained, uint32_t arguments) {
    const Arguments in = judged_arguments(&explained->shrinking.variation);
    const char *before = text->len ? " at" : "at";
    for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        if (arguments & ONLY(k)) {
            g_string_append_printf(text, "%s %s = %s", before, axis_names[k],
                                   short_value_text((Value){explained->seen.types[k], in.bits[k]}).text);
            before = " and";
        }
    }
}

// Where every failure that the run saw had a result near underflow, or every one near overflow.
static void append_result_limit(GString *text, const Region *seen) {
    enum { NEAR_UNDERFLOW = 1 };
    const Type type = seen->types[RESULT_AXIS];
    const Format format = type_format(type);
    const Extent result = seen->extents[RESULT_AXIS];
    const uint64_t kind = kind_of_result(format, result.least);
    if (!kind || kind != kind_of_result(format, result.most) || result.most == 0 ||
        result.least > top_size(format)) {
        return;
    }
    if (kind == NEAR_UNDERFLOW) {
        g_string_append_printf(text, " with |result| <= %s",
                               short_value_text((Value){type, result.most}).text);
    } else {
        g_string_append_printf(text, " with |result| >= %s",
                               short_value_text((Value){type, result.least}).text);
    }
}

static size_t most_telling_range(const Explained *explained) {
    size_t best = (size_t)__builtin_ctz(explained->loaded);
    for (size_t k = best; k < MAX_ARGUMENTS; k++) {
        if ((explained->loaded & ONLY(k)) &&
            range_weight(&explained->ranges[k]) > range_weight(&explained->ranges[best])) {
            best = k;
        }
    }
    return best;
}

// Whether a failure is known outside this argument's range, or at other values of the other arguments.
static bool has_other_failures(const Explained *explained, size_t ranged) {
    bool has_others = !ranges_span_the_seen(explained, explained->loaded);
    for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        if (k != ranged && (explained->loaded & ONLY(k)) && !range_is_one_value(&explained->ranges[k])) {
            has_others = true;
        }
    }
    return has_others;
}

char *inputs_clause(const Explained *explained, uint32_t *ranged) {
    GString *text = g_string_new(NULL);
    const uint32_t loaded = explained->loaded;
    *ranged = 0;
    if (!loaded) {
        return g_string_free(text, FALSE);
    }
    const size_t best = most_telling_range(explained);
    if (isnan(explained->ranges[best].fraction)) {
        append_values(text, explained, loaded); // No other value could be tried.
        return g_string_free(text, FALSE);
    }
    const bool is_box = loaded != ONLY(best) && ranges_span_the_seen(explained, loaded);
    const double box_fraction = is_box ? wrong_fraction_of_box(explained) : 0;
    if (box_fraction >= 0.5) {
        *ranged = loaded;
        append_ranges(text, explained, loaded, box_fraction);
        return g_string_free(text, FALSE);
    }
    *ranged = ONLY(best);
    append_ranges(text, explained, ONLY(best), explained->ranges[best].fraction);
    append_values(text, explained, loaded & ~ONLY(best));
    if (has_other_failures(explained, best)) {
        g_string_append(text, ", and for others");
        if (explained->seen.arity > 1) {
            append_result_limit(text, &explained->seen);
        }
    }
    return g_string_free(text, FALSE);
}
