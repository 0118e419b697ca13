#include "common/explain/elementwise/conditions.h"

bool has_condition(const Variation *variation, Condition condition) {
    const Group group = variation->group;
    switch (condition.kind) {
    case WITH_OTHER_CALLS:
        return variation->call_count > 1;
    case WITH_WORK_ITEMS:
        return variation_launch(variation).work_items > 1;
    case WITH_MODE:
        return group.mode != MODE_STRICT;
    case WITH_OPTION:
        return !(variation->dropped_options >> condition.index & 1);
    case WITH_LITERAL:
        return (variation->witness.literal_positions & ONLY(condition.index)) != 0;
    case WITH_FORM:
        // The buffer form can make no composition, page of calls, load or store.
        return group.form != FORM_BUFFER && group.form != FORM_LITERAL && !variation->witness.composition &&
               variation->call_count == 1 && !catalog_function(group.function)->access;
    case WITH_LANE_PLACE:
        return variation->lane > 0;
    default:
        return other_lanes(variation) != 0;
    }
}

static void add_if_present(GArray *conditions, const Variation *variation, ConditionKind kind,
                           uint32_t index) {
    const Condition condition = {kind, index};
    if (has_condition(variation, condition)) {
        g_array_append_val(conditions, condition);
    }
}

GArray *conditions_of(const Trials *trials, const Variation *variation) {
    GArray *conditions = g_array_new(FALSE, FALSE, sizeof(Condition));
    add_if_present(conditions, variation, WITH_OTHER_CALLS, 0);
    add_if_present(conditions, variation, WITH_WORK_ITEMS, 0);
    add_if_present(conditions, variation, WITH_MODE, 0);
    // The source may not build without the others, such as -D, -I and -cl-std.
    g_auto(GStrv) words = g_strsplit(trials->build_options, " ", -1);
    for (uint32_t i = 0; i < MIN(g_strv_length(words), 64); i++) {
        if (g_str_has_prefix(words[i], "-cl-") && !g_str_has_prefix(words[i], "-cl-std")) {
            add_if_present(conditions, variation, WITH_OPTION, i);
        }
    }
    for (uint32_t k = 0; k < MAX_ARGUMENTS; k++) {
        add_if_present(conditions, variation, WITH_LITERAL, k);
    }
    add_if_present(conditions, variation, WITH_FORM, 0);
    add_if_present(conditions, variation, WITH_LANE_PLACE, 0);
    add_if_present(conditions, variation, WITH_OTHER_LANES, 0);
    return conditions;
}

static void load_argument(Variation *variation, uint32_t position) {
    variation_set_value(variation, UINT32_MAX, position, judged_arguments(variation).bits[position]);
    variation->witness.literal_positions &= ~ONLY(position);
    if (!variation->witness.literal_positions && variation->call_count == 1) {
        variation->group.form =
            catalog_function(variation->group.function)->access ? FORM_GLOBAL : FORM_BUFFER;
    }
}

static void take_buffer_form(Trials *trials, Variation *variation) {
    const Variant variant = variation_variant(trials, variation);
    for (uint32_t lane = 0; lane < MAX_LANES; lane++) {
        variation->witness.lanes[lane] = variation_arguments(variation, &variant, lane);
    }
    variation->group.form = FORM_BUFFER;
    variation->witness.narrowing = 0;
}

static void put_first_beside(Variation *variation, Arguments other) {
    const Witness pair = witness_beside(&variation->witness, judged_arguments(variation), other);
    variation_take_lanes(variation, &pair);
}

Variation variation_without(Trials *trials, const Variation *variation, Condition condition) {
    Variation plainer = *variation;
    switch (condition.kind) {
    case WITH_OTHER_CALLS:
        plainer.call_count = 1;
        plainer.call = 0;
        break;
    case WITH_WORK_ITEMS:
        plainer.witness.work_items = 0;
        plainer.witness.local_size = 0;
        break;
    case WITH_MODE:
        plainer.group.mode = MODE_STRICT;
        break;
    case WITH_OPTION:
        plainer.dropped_options |= UINT64_C(1) << condition.index;
        break;
    case WITH_LITERAL:
        load_argument(&plainer, condition.index);
        break;
    case WITH_FORM:
        take_buffer_form(trials, &plainer);
        break;
    case WITH_LANE_PLACE:
        put_first_beside(&plainer, other_arguments(variation));
        break;
    case WITH_OTHER_LANES:
        put_first_beside(&plainer, judged_arguments(variation));
        plainer.lane = variation->lane;
        break;
    }
    return plainer;
}
