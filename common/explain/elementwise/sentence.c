#include "common/explain/elementwise/sentence.h"

#include "common/explain/range_text.h"

enum { BOX_SAMPLES = 256 };

static const char *widths_text(uint32_t widths) {
    g_autoptr(GPtrArray) names = NULL;
    FOR_EACH_WIDTH (width, widths) {
        texts_add(&names, "%u", width_lanes(width));
    }
    return kept_format("width%s %s", names->len > 1 ? "s" : "", texts_listed(names));
}

// NULL unless some width is known to be right. The others are then tried, so that the answer is whole.
static const char *width_condition(Shrinking *shrinking) {
    const uint32_t possible = group_widths(shrinking->variation.group);
    shrinking->right_widths &= ~shrinking->wrong_widths;
    FOR_EACH_WIDTH (
        width, shrinking->right_widths ? possible & ~shrinking->right_widths & ~shrinking->wrong_widths : 0) {
        shrinking_try_width(shrinking, width);
    }
    const uint32_t wrong = shrinking->wrong_widths, right = shrinking->right_widths;
    return !right ? NULL
           : (wrong | right) != possible
               ? kept_format("at %s but not %s", widths_text(wrong), widths_text(right))
           : right < (wrong & -wrong) && wrong != ONLY(V16)
               ? kept_format("at widths %u and up", width_lanes(first_width(wrong)))
               : kept_format("at %s", widths_text(wrong));
}

static const char *value_is(const Explained *explained, const Arguments *in, size_t k) {
    return kept_format("%s = %s", axis_names[k],
                       short_value_text((Value){explained->reach.types[k], in->bits[k]}));
}

static const char *lane_condition(const Explained *explained) {
    const Variation *variation = &explained->shrinking.variation;
    const uint32_t others = other_lanes(variation);
    const Arguments *own = &variation->lanes[variation->lane], *other = first_other(variation);
    g_autoptr(GPtrArray) parts = NULL;
    for (size_t k = 0; others && k < explained->reach.arity; k++) {
        if (other->bits[k] != own->bits[k] && (explained->loaded & ONLY(k))) {
            const Varied varied = {&explained->shrinking, others, k, ANY_ERROR};
            const Axis axis = axis_of(&varied);
            const WrongRange range = find_wrong_range(&axis, other->bits[k], NULL, (Extent){1, 0});
            const char *text = range_text(&range, axis_names[k]);
            texts_add(&parts, "%s",
                      *text && range.share > 0.9
                          ? text
                          : kept_format("such values as %s", value_is(explained, other, k)));
        }
    }
    const char *which = variation->lane && __builtin_popcount(others) == 1
                            ? kept_format("lane .s%x", __builtin_ctz(others))
                            : "another lane";
    return parts ? kept_format("when %s holds %s", which, texts_listed(parts)) : NULL;
}

// The share that is wrong of the box that the ranges span. 0 if the run saw the fault outside it.
static double share_of_box(const Explained *explained) {
    const Region *seen = &explained->seen;
    const Variation *smallest = &explained->shrinking.variation;
    g_autofree Variation *variations = g_new(Variation, BOX_SAMPLES);
    Showing showings[BOX_SAMPLES];
    for (size_t i = 0; i < BOX_SAMPLES; i++) {
        variations[i] = *smallest;
        for (size_t k = 0; k < seen->arity; k++) {
            if ((explained->loaded & ONLY(k)) && !range_spans(&explained->ranges[k], seen->extents[k])) {
                return 0;
            }
            for (uint32_t lane = 0; (explained->loaded & ONLY(k)) && lane < MAX_LANES; lane++) {
                uint64_t *bits = &variations[i].lanes[lane].bits[k];
                *bits = *bits == smallest->lanes[smallest->lane].bits[k]
                            ? value_in_range(&explained->ranges[k], random_word(k, i))
                            : *bits;
            }
        }
    }
    shrinking_try_many(&explained->shrinking, variations, BOX_SAMPLES, ANY_ERROR, showings);
    return wrong_share(showings, BOX_SAMPLES);
}

static const char *share_text(double share, const char *range) {
    return share >= 1 ? kept_format("for %s", *range ? range : "every value tried")
                      : kept_format("for %s of %s%s",
                                    share < 0.01 ? "a few" : kept_format("%.0f%%", floor(100 * share)),
                                    *range ? "the values with " : "all values", range);
}

// Where every failure was at one end of the results' range.
static const char *result_limit_text(const Region *seen) {
    const Type type = seen->types[RESULT_AXIS];
    const Extent result = seen->extents[RESULT_AXIS];
    const uint64_t kind = kind_of_result(type_format(type), result.least);
    return !kind || result.most == 0 || kind != kind_of_result(type_format(type), result.most) ||
                   result.least > top_size(type_format(type))
               ? ""
           : kind == 1 ? kept_format(" with |result| <= %s", short_value_text((Value){type, result.most}))
                       : kept_format(" with |result| >= %s", short_value_text((Value){type, result.least}));
}

// Where the ranges do not hold together, it tells of one, with the other arguments as they are.
static const char *inputs_text(const Explained *explained) {
    const Variation *variation = &explained->shrinking.variation;
    g_autoptr(GPtrArray) ranges = NULL;
    size_t best = MAX_ARGUMENTS;
    for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        const char *text =
            explained->loaded & ONLY(k) ? range_text(&explained->ranges[k], axis_names[k]) : NULL;
        if (text && *text) {
            texts_add(&ranges, strstr(text, " or ") && explained->loaded != ONLY(k) ? "(%s)" : "%s", text);
        }
        best = text && (best == MAX_ARGUMENTS ||
                        range_weight(&explained->ranges[k]) > range_weight(&explained->ranges[best]))
                   ? k
                   : best;
    }
    if (best == MAX_ARGUMENTS) {
        return NULL;
    }
    const double share = explained->reach.arity == 1 ? explained->ranges[0].share : share_of_box(explained);
    if (explained->reach.arity == 1 || share >= 0.5) {
        const bool is_whole =
            explained->reach.arity > 1 || range_spans(explained->ranges, explained->seen.extents[0]);
        return kept_format("%s%s", share_text(share, texts_listed(ranges)),
                           is_whole ? "" : ", and for others");
    }
    g_autoptr(GPtrArray) fixed = NULL;
    for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        if (k != best && (explained->loaded & ONLY(k))) {
            texts_add(&fixed, "%s", value_is(explained, &variation->lanes[variation->lane], k));
        }
    }
    return kept_format(
        "%s%s%s, and for others%s",
        share_text(explained->ranges[best].share, range_text(&explained->ranges[best], axis_names[best])),
        fixed ? " at " : "", texts_listed(fixed), result_limit_text(&explained->seen));
}

// The row's own text, where that is short.
static const char *expression_text(const Variation *variation) {
    enum { MOST_CHARACTERS = 24 };
    const Function *function = catalog_function(variation->group.function);
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *at = function->compositions[variation->composition - 1].expression; *at; at++) {
        const bool is_word =
            !g_ascii_isalnum(at[1]) && at[1] != '_' && (!text->len || !g_ascii_isalnum(at[-1]));
        g_string_append(text, is_word && *at == 'F'           ? function->name
                              : is_word && strchr("abc", *at) ? axis_names[*at - 'a']
                                                              : (char[]){*at, '\0'});
    }
    return text->len <= MOST_CHARACTERS ? kept_text(text->str)
                                        : kept_format("expression %u", variation->composition);
}

const char *sentence_of(Explained *explained) {
    Shrinking *shrinking = &explained->shrinking;
    const char *width = width_condition(shrinking);
    g_autoptr(GPtrArray) parts = NULL;
    texts_extend(&parts, shrinking->conditions);
    if (width) {
        texts_add(&parts, "%s", width);
    }
    const char *lanes = lane_condition(explained);
    if (lanes) {
        texts_add(&parts, "%s", lanes);
    }
    const bool has_conditions = parts != NULL;
    const char *inputs = inputs_text(explained);
    if (inputs) {
        texts_add(&parts, "%s", inputs);
    }
    g_autofree char *joined = texts_joined(parts, ", ");
    const uint32_t composition = shrinking->variation.composition;
    return kept_format("%s%s%s%s%s",
                       composition ? kept_format("%s is ", expression_text(&shrinking->variation)) : "",
                       shrinking->attempt.verdict.rule == RULE_UNWRITTEN ? "unwritten" : "wrong",
                       has_conditions ? " only" : "", *joined ? " " : "", joined);
}
