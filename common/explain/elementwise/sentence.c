// A sentence reads "wrong A, only B, C, for INPUTS". It has the conditions that shrinking could not take
// away. One comes after "only" if, without it, the plainest call is right and no sample of INPUTS is wrong.
// The run's own results can refute such a claim, and never prove one: its cases have different inputs.
#include "common/explain/elementwise/sentence.h"

#include "common/explain/elementwise/conditions.h"
#include "common/explain/elementwise/inputs_clause.h"
#include "common/explain/range_text.h"

typedef struct {
    const Explained *explained;
    const Variation *plainest;
    Trials *trials;
    const Variation *samples; // From sample_calls.
    GString *sufficient;      // The clauses before "only",
    GString *necessary;       // and those after it.
} Clauses;

static void append_clause(GString *text, const char *clause) {
    if (*clause) {
        g_string_append_printf(text, text->len ? ", %s" : "%s", clause);
    }
}

// WRONG if any of SAMPLE_CALLS variations breaks any rule. Otherwise what the first shows.
static Showing try_samples(Trials *trials, const Variation *samples) {
    g_autofree TrialResult *results = g_new0(TrialResult, SAMPLE_CALLS);
    try_variations(trials, samples, SAMPLE_CALLS, results);
    for (size_t i = 0; i < SAMPLE_CALLS; i++) {
        if (results[i].showing == WRONG) {
            return WRONG;
        }
    }
    return results[0].showing;
}

static bool is_necessary(const Clauses *wording, Condition condition) {
    if (condition.kind == WITH_MODE && wording->explained->modes != ONLY(wording->plainest->group.mode)) {
        return false;
    }
    g_autofree Variation *samples = g_new(Variation, SAMPLE_CALLS);
    for (size_t i = 0; i < SAMPLE_CALLS; i++) {
        samples[i] = variation_without(wording->trials, &wording->samples[i], condition);
    }
    return try_samples(wording->trials, samples) == RIGHT;
}

static Showing try_width(const Clauses *wording, Width width) {
    g_autofree Variation *samples = g_new(Variation, SAMPLE_CALLS);
    for (size_t i = 0; i < SAMPLE_CALLS; i++) {
        samples[i] = variation_at_width(wording->trials, &wording->samples[i], width);
    }
    return try_samples(wording->trials, samples);
}

// Such as "widths 2, 3 and 4".
static void append_widths(GString *text, uint32_t widths) {
    g_string_append(text, __builtin_popcount(widths) > 1 ? "widths" : "width");
    FOR_EACH_WIDTH (width, widths) {
        const int later = __builtin_popcount(widths >> (width + 1));
        g_string_append_printf(text, " %u", width_lanes(width));
        if (later > 0) {
            g_string_append(text, later > 1 ? "," : " and");
        }
    }
}

// Each width costs a build, so they are tried only if the run or shrinking suggests that one is right.
static void add_width_clause(const Clauses *wording) {
    const Variation *plainest = wording->plainest;
    const uint32_t possible = group_widths(plainest->group);
    const uint32_t narrower = ONLY(plainest->width) - 1;
    uint32_t wrong = (wording->explained->widths | ONLY(plainest->width)) & possible;
    uint32_t right = 0;
    if (!((wording->explained->clean_widths | narrower) & possible & ~wrong)) {
        return;
    }
    const uint32_t untried = possible & ~wrong;
    FOR_EACH_WIDTH (width, untried) {
        const Showing showing = try_width(wording, width);
        if (showing == WRONG) {
            wrong |= ONLY(width);
        } else if (showing == RIGHT) {
            right |= ONLY(width);
        }
    }
    if (!right) {
        return;
    }
    const bool is_settled = (wrong | right) == possible;
    g_autoptr(GString) clause = g_string_new("at ");
    if (is_settled && right < ONLY(first_width(wrong)) && __builtin_popcount(wrong) > 1) {
        g_string_append_printf(clause, "widths %u and up", width_lanes(first_width(wrong)));
    } else {
        append_widths(clause, wrong);
    }
    if (!is_settled) {
        append_widths(g_string_append(clause, " but not "), right);
    }
    append_clause(is_settled ? wording->necessary : wording->sufficient, clause->str);
}

static void append_launch(GString *text, Launch launch) {
    if (launch.local_size == launch.work_items) {
        g_string_append_printf(text, "in a work-group such as one of %zu", launch.work_items);
        return;
    }
    g_string_append_printf(text, "in a launch such as one of %zu work-items", launch.work_items);
    if (launch.local_size) {
        g_string_append_printf(text, " in groups of %zu", launch.local_size);
    }
}

// Each other literal would cost a build, so the run must tell whether this is the only one.
static void append_literal(GString *text, const Clauses *wording, uint32_t position) {
    const Region *seen = &wording->explained->seen;
    const Value value = {seen->types[position], judged_arguments(wording->plainest).bits[position]};
    const Format format = type_format(value.type);
    const uint64_t size = size_of_value(format, value.bits);
    const bool is_nan = is_real(format) && is_nan_bits(format, value.bits);
    const bool is_the_only = is_nan ? seen->extents[position].least > top_size(format)
                                    : seen->extents[position].least == size &&
                                          seen->extents[position].most == size &&
                                          seen->signs[position] != EITHER_SIGN;
    g_string_append_printf(text, "with a literal %s%s", is_the_only ? "" : "such as ",
                           short_value_text(value).text);
    if (seen->arity > 1) {
        g_string_append_printf(text, " for %s", axis_names[position]);
    }
}

// Nothing, if a plain kernel has nothing that sets the form apart.
static void append_form(GString *text, const Variation *variation) {
    const Narrowing narrowing = variation->witness.narrowing;
    switch (variation->group.form) {
    case FORM_SCALAR:
    case FORM_SCALAR_FIRST:
        g_string_append(text, "in the overload with a scalar");
        break;
    case FORM_GLOBAL:
    case FORM_LOCAL:
        g_string_append_printf(text, "with a %s pointer", form_name(variation->group));
        break;
    case FORM_IMPLICIT:
        g_string_append(text, "without a cast");
        break;
    case FORM_NARROW:
        g_string_append_printf(text,
                               "where the compiler knows the operands to fit a width such as %d %s bits",
                               abs(narrowing), narrowing < 0 ? "signed" : "unsigned");
        break;
    default:
        break;
    }
}

// The values of one argument in the other lanes that spoil the judged one.
static void append_other_values(GString *text, const Clauses *wording, size_t position) {
    const Varied varied = {&wording->explained->shrinking, other_lanes(wording->plainest), position,
                           ANY_ERROR};
    const SearchAxis axis = axis_of(&varied);
    const Value value = {axis.type, other_arguments(wording->plainest).bits[position]};
    const WrongRange range = find_wrong_range(&axis, value.bits, NULL, NO_SIZE);
    g_autofree char *values = range_text(&range, axis_names[position]);
    if (*values && range.fraction > 0.9) {
        g_string_append_printf(text, "%s%s", is_wrong_outside(&axis, &range) ? "such values as " : "",
                               values);
    } else {
        g_string_append_printf(text, "such values as %s = %s", axis_names[position],
                               short_value_text(value).text);
    }
}

static void append_other_lanes(GString *text, const Clauses *wording) {
    const Variation *plainest = wording->plainest;
    const uint32_t others = other_lanes(plainest);
    if (plainest->lane && __builtin_popcount(others) == 1) {
        g_string_append_printf(text, "when a lane such as .s%x holds", __builtin_ctz(others));
    } else {
        g_string_append(text, "when another lane holds");
    }
    const char *before = " ";
    for (size_t k = 0; k < wording->explained->seen.arity; k++) {
        if (other_arguments(plainest).bits[k] != judged_arguments(plainest).bits[k]) {
            append_other_values(g_string_append(text, before), wording, k);
            before = " and ";
        }
    }
}

static void add_condition_clause(const Clauses *wording, Condition condition) {
    const Variation *plainest = wording->plainest;
    g_autoptr(GString) clause = g_string_new(NULL);
    g_auto(GStrv) options = g_strsplit(wording->trials->build_options, " ", -1);
    switch (condition.kind) {
    case WITH_OTHER_CALLS:
        g_string_printf(clause, "in a kernel such as one of %u calls", plainest->call_count);
        break;
    case WITH_WORK_ITEMS:
        append_launch(clause, variation_launch(plainest));
        break;
    case WITH_MODE:
        g_string_printf(clause, "with %s", mode_options(plainest->group.mode));
        break;
    case WITH_OPTION:
        g_string_printf(clause, "with %s", options[condition.index]);
        break;
    case WITH_LITERAL:
        append_literal(clause, wording, condition.index);
        break;
    case WITH_FORM:
        append_form(clause, plainest);
        break;
    case WITH_LANE_PLACE:
        g_string_printf(clause, "in a lane such as .s%x", plainest->lane);
        break;
    case WITH_OTHER_LANES:
        append_other_lanes(clause, wording);
        break;
    }
    if (clause->len) {
        append_clause(is_necessary(wording, condition) ? wording->necessary : wording->sufficient,
                      clause->str);
    }
}

// A composition's own text has F for the function, and a, b and c for the arguments. A long one gets its
// number.
static void append_composition(GString *sentence, const Variation *variation) {
    enum { MOST_CHARACTERS = 24 };
    const Function *function = catalog_function(variation->group.function);
    const uint32_t number = variation->witness.composition;
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *at = function->compositions[number - 1].expression; *at; at++) {
        const bool is_word =
            !g_ascii_isalnum(at[1]) && at[1] != '_' && (!text->len || !g_ascii_isalnum(at[-1]));
        if (is_word && *at == 'F') {
            g_string_append(text, function->name);
        } else if (is_word && strchr("abc", *at)) {
            g_string_append(text, axis_names[*at - 'a']);
        } else {
            g_string_append_c(text, *at);
        }
    }
    if (text->len > MOST_CHARACTERS) {
        g_string_printf(text, "expression %u", number);
    }
    g_string_append_printf(sentence, "%s is ", text->str);
}

char *sentence_of(const Explained *explained) {
    const Shrinking *shrinking = &explained->shrinking;
    uint32_t ranged = 0;
    g_autofree char *inputs = inputs_clause(explained, &ranged);
    g_autofree Variation *samples = sample_calls(explained, ranged);
    g_autoptr(GString) clauses = g_string_new(NULL);
    g_autoptr(GString) necessary = g_string_new(NULL);
    const Clauses wording = {explained, &shrinking->variation, shrinking->trials, samples, clauses,
                             necessary};
    g_autoptr(GArray) conditions = conditions_of(shrinking->trials, &shrinking->variation);
    for (uint32_t i = 0; i < conditions->len; i++) {
        const Condition condition = g_array_index(conditions, Condition, i);
        if (condition.kind != WITH_OTHER_LANES) {
            add_condition_clause(&wording, condition);
        }
    }
    // The widths read best before the other lanes.
    add_width_clause(&wording);
    if (other_lanes(&shrinking->variation)) {
        add_condition_clause(&wording, (Condition){WITH_OTHER_LANES});
    }
    if (necessary->len) {
        append_clause(clauses, g_string_prepend(necessary, "only ")->str);
    }
    append_clause(clauses, inputs);
    GString *sentence = g_string_new(NULL);
    if (shrinking->variation.witness.composition) {
        append_composition(sentence, &shrinking->variation);
    }
    g_string_append(sentence, shrinking->result.verdict.rule == RULE_UNWRITTEN ? "unwritten" : "wrong");
    if (clauses->len) {
        g_string_append_printf(sentence, " %s", clauses->str);
    }
    return g_string_free(sentence, FALSE);
}
