#include "common/model/causes.h"

typedef enum { SIZE_MODERATE, SIZE_EXTREME, SIZE_SPECIAL } SizeClass;

// What is decided of one fault, before it is compared with the others.
typedef struct {
    const FunctionFault *joined;
    Trigger trigger;
    const char *detail;
    Harm harm;
    uint32_t lanes; // Those that its call must spell out.
    uint32_t alike; // How many other faults of its cause have the same sentence.
    uint32_t link;  // The place of an earlier fault with the same cause, or its own.
} Classified;

// The most moderate of the sizes on this axis. Moderate is within the middle half of the type's exponents.
static SizeClass size_class_on(const Region *region, size_t axis) {
    const Format format = type_format(region->types[axis]);
    const Extent sizes = region->extents[axis];
    // Zero is a common result of common arguments, as in floor(0.3).
    if (!is_real(format) || (axis == RESULT_AXIS && sizes.most == 0)) {
        return SIZE_MODERATE;
    }
    if (sizes.most == 0 || sizes.least >= infinity_bits(format)) {
        return SIZE_SPECIAL;
    }
    const double limit = ldexp(1, format.emax / 2);
    const bool is_moderate =
        sizes.least <= encode_real(format, limit) && sizes.most >= encode_real(format, 1 / limit);
    return is_moderate ? SIZE_MODERATE : SIZE_EXTREME;
}

static SizeClass size_class_of(const FunctionFault *joined) {
    SizeClass commonest = SIZE_SPECIAL;
    for (uint32_t i = 0; i < joined->faults->len; i++) {
        const Region *region = &((const Fault *)joined->faults->pdata[i])->region;
        if (region->arity == 0) {
            return SIZE_MODERATE;
        }
        SizeClass rarest = size_class_on(region, RESULT_AXIS);
        for (size_t k = 0; k < region->arity; k++) {
            rarest = MAX(rarest, size_class_on(region, k));
        }
        commonest = MIN(commonest, rarest);
    }
    return commonest;
}

static bool is_of_zero_sign(const FunctionFault *joined) {
    const Finding *example = joined->fault->example;
    bool only_zeros = joined->fault->region.rule == RULE_PRESCRIBED && joined->error == 0;
    for (uint32_t k = 0; k < example->output_count; k++) {
        const Value got = example->got[k], want = example->want[k];
        if (got.bits != want.bits && size_of_value(type_format(got.type), got.bits | want.bits) != 0) {
            only_zeros = false;
        }
    }
    return only_zeros;
}

// The mode or form that the fault needs; or NULL if it shows in the plain one. Shrinking has tried that, and
// otherwise the run's cases must tell.
static const char *needed_part(const FunctionFault *joined, size_t part, const char *plain) {
    const Explanation *explanation = fault_explanation(joined->fault);
    if (explanation && *explanation->case_id) {
        g_autoptr(CaseResult) smallest = case_result_new(explanation->case_id);
        return g_str_equal(smallest->parts[part], plain) ? NULL : smallest->parts[part];
    }
    FOR_EACH_CASE (result, joined->cases) {
        if (g_str_equal(result->parts[part], plain)) {
            return NULL;
        }
    }
    return joined->result->parts[part];
}

static uint32_t lanes_of(const Fault *fault) {
    const Explanation *explanation = fault_explanation(fault);
    if (explanation && explanation->smallest.witness_is_tried) {
        return explanation->smallest.witness.lane_count;
    }
    return fault->example->witness_is_tried ? fault->example->witness.lane_count : 0;
}

static Classified classify_ending(const FunctionFault *joined) {
    if (joined->result->halt == HALT_BUILD_ERROR) {
        return (Classified){joined, TRIGGER_ENDING, "it does not build", HARM_BUILD_ERROR};
    }
    return (Classified){joined, TRIGGER_ENDING, joined->result->reason, HARM_CRASH};
}

static Classified classify(const FunctionFault *joined) {
    static const Harm by_size[] = {
        [SIZE_MODERATE] = HARM_ORDINARY, [SIZE_EXTREME] = HARM_EXTREME, [SIZE_SPECIAL] = HARM_SPECIAL};
    if (!joined->fault) {
        return classify_ending(joined);
    }
    const uint32_t lanes = MAX(lanes_of(joined->fault), 1);
    if (joined->fault->region.expression) {
        // One crash of a compiler shrinks to many expressions. Each wrong value is a cause of its own.
        if (joined->fault->region.rule == RULE_NO_RESULT) {
            return (Classified){joined, TRIGGER_NO_RESULT, "", HARM_CRASH, lanes};
        }
        return (Classified){joined, TRIGGER_NONE, joined->fault->example->expression, HARM_COMPILER, lanes};
    }
    const Harm harm = by_size[size_class_of(joined)];
    const char *mode = needed_part(joined, CASE_MODE, "strict");
    if (mode) {
        return (Classified){joined, TRIGGER_MODE, mode, MAX(harm, HARM_OPTION), lanes};
    }
    const char *form = needed_part(joined, CASE_FORM, "buffer");
    if (g_strcmp0(form, "nested") == 0) {
        // It calls the function twice, so it mostly shows again a fault that one call has.
        return (Classified){joined, TRIGGER_NONE, "", HARM_COMPILER, lanes};
    }
    if (form) {
        const bool has_constants = g_str_equal(form, "literal") || g_str_equal(form, "narrow");
        return (Classified){joined, TRIGGER_FORM, form, has_constants ? HARM_COMPILER : harm, lanes};
    }
    if (lanes > 1) {
        return (Classified){joined, TRIGGER_LANES, joined->result->parts[CASE_TYPE], harm, lanes};
    }
    if (is_of_zero_sign(joined)) {
        return (Classified){joined, TRIGGER_ZERO_SIGN, "", HARM_ZERO_SIGN, lanes};
    }
    return (Classified){joined, TRIGGER_NONE, "", harm, lanes};
}

// "" if there is none.
static const char *sentence_of(const FunctionFault *joined) {
    const Explanation *explanation = fault_explanation(joined->fault);
    return explanation ? explanation->sentence : "";
}

// A sentence that names no value, such as "wrong for every value tried", would join faults that share
// nothing.
static bool name_the_same_values(const FunctionFault *one, const FunctionFault *other) {
    return g_str_equal(sentence_of(one), sentence_of(other)) && strpbrk(sentence_of(one), "<=>");
}

static bool share_a_cause(const Classified *one, const Classified *other) {
    if (one->trigger != other->trigger || !g_str_equal(one->detail, other->detail)) {
        return false;
    }
    const FunctionFault *first = one->joined, *second = other->joined;
    if (one->trigger == TRIGGER_MODE || one->trigger == TRIGGER_ENDING) {
        return true;
    }
    const bool is_same_rule = first->fault->region.rule == second->fault->region.rule;
    const bool is_same_function =
        g_str_equal(first->result->parts[CASE_FUNCTION], second->result->parts[CASE_FUNCTION]);
    if (one->trigger == TRIGGER_NONE) {
        return is_same_rule &&
               ((is_same_function && !same_function_and_type(first->result, second->result)) ||
                name_the_same_values(first, second));
    }
    return is_same_rule || one->trigger == TRIGGER_LANES;
}

// The place of the earliest fault with the same cause.
static uint32_t earliest_of(const Classified *all, uint32_t place) {
    while (all[place].link != place) {
        place = all[place].link;
    }
    return place;
}

// If A shares a cause with B and B with C, all three do.
static void link_causes(Classified *all, uint32_t count) {
    for (uint32_t later = 0; later < count; later++) {
        all[later].link = later;
        for (uint32_t earlier = 0; earlier < later; earlier++) {
            if (!share_a_cause(&all[earlier], &all[later])) {
                continue;
            }
            const uint32_t one = earliest_of(all, earlier), other = earliest_of(all, later);
            all[MAX(one, other)].link = MIN(one, other);
            if (g_str_equal(sentence_of(all[earlier].joined), sentence_of(all[later].joined))) {
                all[earlier].alike++;
                all[later].alike++;
            }
        }
    }
}

static bool is_better_to_show(const Classified *one, const Classified *other) {
    if (one->harm != other->harm) {
        return one->harm < other->harm;
    }
    if (!*sentence_of(one->joined) != !*sentence_of(other->joined)) {
        return *sentence_of(one->joined) != '\0';
    }
    return one->lanes != other->lanes ? one->lanes < other->lanes : one->alike > other->alike;
}

static Cause *cause_from(const Classified *all, uint32_t count, uint32_t earliest) {
    const Classified *shown = &all[earliest];
    for (uint32_t i = earliest; i < count; i++) {
        if (earliest_of(all, i) == earliest && is_better_to_show(&all[i], shown)) {
            shown = &all[i];
        }
    }
    Cause *cause = g_new(Cause, 1);
    *cause = (Cause){g_ptr_array_new(), shown->trigger, shown->detail, shown->harm};
    for (uint32_t i = earliest; i < count; i++) {
        if (earliest_of(all, i) != earliest) {
            continue;
        }
        g_ptr_array_insert(cause->faults, &all[i] == shown ? 0 : -1, (void *)all[i].joined);
        cause->wrong_results += all[i].joined->wrong_results;
        if (all[i].harm == cause->harm) {
            cause->error = MAX(cause->error, all[i].joined->error);
        }
    }
    return cause;
}

static int worst_first(const void *a, const void *b) {
    const Cause *one = *(Cause *const *)a, *other = *(Cause *const *)b;
    if (one->harm != other->harm) {
        return one->harm < other->harm ? -1 : 1;
    }
    if (one->error != other->error) {
        return one->error > other->error ? -1 : 1;
    }
    return (one->wrong_results < other->wrong_results) - (one->wrong_results > other->wrong_results);
}

static void free_cause(void *cause) {
    g_ptr_array_unref(((Cause *)cause)->faults);
    g_free(cause);
}

GPtrArray *causes_of(const GPtrArray *function_faults) {
    const uint32_t count = function_faults->len;
    g_autofree Classified *all = g_new(Classified, count);
    for (uint32_t i = 0; i < count; i++) {
        all[i] = classify(function_faults->pdata[i]);
    }
    link_causes(all, count);
    GPtrArray *causes = g_ptr_array_new_with_free_func(free_cause);
    for (uint32_t i = 0; i < count; i++) {
        if (all[i].link == i) {
            g_ptr_array_add(causes, cause_from(all, count, i));
        }
    }
    g_ptr_array_sort(causes, worst_first); // It is stable, so ties stay in the order of the cases.
    return causes;
}
