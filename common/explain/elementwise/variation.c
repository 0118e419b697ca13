#include "common/explain/elementwise/variation.h"

void variation_take_lanes(Variation *variation, const Witness *witness) {
    for (uint32_t lane = 0; lane < MAX_LANES; lane++) {
        variation->witness.lanes[lane] = witness_lane(witness, lane);
    }
    variation->witness.lane_count = MAX_LANES;
    variation->lane = 0;
}

Variation variation_of(const Unexplained *unexplained, const Finding *finding) {
    const Group group = unexplained->group;
    const Width width = unexplained->width;
    const Arguments own = finding_arguments(finding);
    const Witness whole =
        finding->witness.lane_count ? finding->witness : witness_beside(&finding->witness, own, own);
    Variation variation = {group, width, whole, .call_count = 1, .origin = unexplained->result->expectation};
    variation_take_lanes(&variation, &whole);
    variation.witness.padded = false;
    variation.witness.work_items = 0;
    variation.witness.local_size = 0;
    // A witness that could not be cut down has the failing lane in its own place.
    const uint32_t place = (uint32_t)(finding->lane % width_lanes(whole.padded ? V4 : width));
    if (whole.lane_count == width_lanes(width) && same_arguments(witness_lane(&whole, place), own)) {
        variation.lane = place;
    }
    // A plain kernel loads and stores through its own arguments, which are global.
    if (catalog_function(group.function)->access && !has_pages(group)) {
        variation.group.form = FORM_GLOBAL;
    }
    return variation;
}

bool same_variation(const Variation *one, const Variation *other) {
    const Witness *first = &one->witness, *second = &other->witness;
    bool same = memcmp(&one->group, &other->group, sizeof(Group)) == 0 && one->width == other->width &&
                one->lane == other->lane && one->dropped_options == other->dropped_options &&
                one->call_count == other->call_count && first->composition == second->composition &&
                first->work_items == second->work_items && first->local_size == second->local_size;
    for (uint32_t lane = 0; lane < width_lanes(one->width); lane++) {
        same = same && same_arguments(first->lanes[lane], second->lanes[lane]);
    }
    for (uint32_t call = 0; call < one->call_count; call++) {
        const Literal a = variation_call(one, call), b = variation_call(other, call);
        same = same && a.positions == b.positions && a.narrowing == b.narrowing &&
               same_arguments(a.values, b.values);
    }
    return same;
}

void variation_set_value(Variation *variation, uint32_t lanes, size_t position, uint64_t bits) {
    const uint32_t last = width_lanes(variation->width) - 1;
    for (uint32_t lane = 0; lane < MAX_LANES; lane++) {
        if (lanes & ONLY(MIN(lane, last))) {
            variation->witness.lanes[lane].bits[position] = bits;
        }
    }
}

uint32_t other_lanes(const Variation *variation) {
    uint32_t lanes = 0;
    for (uint32_t lane = 0; lane < width_lanes(variation->width); lane++) {
        if (!same_arguments(variation->witness.lanes[lane], judged_arguments(variation))) {
            lanes |= ONLY(lane);
        }
    }
    return lanes;
}

Arguments other_arguments(const Variation *variation) {
    const uint32_t others = other_lanes(variation);
    return others ? variation->witness.lanes[__builtin_ctz(others)] : judged_arguments(variation);
}

uint32_t own_lanes(const Variation *variation, size_t position) {
    const bool is_shared =
        other_arguments(variation).bits[position] == judged_arguments(variation).bits[position];
    return is_shared ? UINT32_MAX : ~other_lanes(variation);
}

Literal variation_call(const Variation *variation, uint32_t call) {
    if (call != variation->call) {
        return variation->page[call];
    }
    return (Literal){variation->witness.literal_positions, judged_arguments(variation),
                     variation->witness.narrowing};
}

Launch variation_launch(const Variation *variation) {
    const Witness *witness = &variation->witness;
    return witness->work_items ? (Launch){witness->work_items, witness->local_size} : (Launch){1, 1};
}

static void set_build_options(Trials *trials, uint64_t dropped) {
    g_auto(GStrv) words = g_strsplit(trials->build_options, " ", -1);
    for (uint32_t i = 0; i < MIN(g_strv_length(words), 64); i++) {
        if (dropped >> i & 1) {
            *words[i] = '\0';
        }
    }
    g_autofree char *options = g_strjoinv(" ", words);
    g_strlcpy(trials->settings->build_options, options, MAX_BUILD_OPTIONS);
}

Variant variation_variant(Trials *trials, const Variation *variation) {
    set_build_options(trials, variation->dropped_options);
    const uint32_t composition = variation->witness.composition;
    const uint32_t program = composition ? PROGRAM_FIRST_COMPOSITION + composition - 1 : PROGRAM_PLAIN;
    Variant variant = variant_of(variation->group, program, trials->settings);
    variant.subject = variant_subject(&variant, variation->width);
    return variant;
}

Arguments variation_arguments(const Variation *variation, const Variant *variant, uint32_t lane) {
    Arguments in = variation->witness.lanes[lane];
    for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        if ((variation->witness.literal_positions | variant->scalar_positions) & ONLY(k)) {
            in.bits[k] = judged_arguments(variation).bits[k];
        }
    }
    return in;
}

Witness variation_witness(const Variation *variation, const Variant *variant) {
    Witness witness = variation->witness;
    witness.lane_count = width_lanes(variation->width);
    for (uint32_t lane = 0; lane < witness.lane_count; lane++) {
        witness.lanes[lane] = variation_arguments(variation, variant, lane);
    }
    // A replay of two lanes judges only the first.
    const uint32_t least = variation->lane ? 3 : 1;
    while (witness.lane_count > least &&
           same_arguments(witness.lanes[witness.lane_count - 1], witness.lanes[witness.lane_count - 2])) {
        witness.lane_count--;
    }
    // Only the buffer form can replay a launch shape.
    if (variation->group.form != FORM_BUFFER) {
        witness.work_items = 0;
        witness.local_size = 0;
    }
    return witness;
}
