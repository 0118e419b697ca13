#include "common/explain/elementwise/shrink.h"

#include "common/engines/elementwise/literals.h"
#include "common/engines/elementwise/witnesses.h"
#include "common/explain/elementwise/conditions.h"

// An error of so many ulps is as plain to see as any larger one.
enum { PLAIN_ERROR = 1024 };

bool rules_are_alike(Rule one, Rule other) {
    const uint32_t of_accuracy =
        ONLY(RULE_ULP_BUDGET) | ONLY(RULE_ABSOLUTE_BUDGET) | ONLY(RULE_CORRECT_ROUNDING);
    return one == other || ((of_accuracy & ONLY(one)) && (of_accuracy & ONLY(other)));
}

static Showing showing_of(const Shrinking *shrinking, const TrialResult *result, double least_error) {
    if (result->showing != WRONG) {
        return result->showing;
    }
    const Rule rule = result->verdict.rule;
    if (rules_are_alike(rule, shrinking->result.verdict.rule)) {
        return result->verdict.most_error < least_error ? UNSETTLED : WRONG;
    }
    return rule == RULE_PRESCRIBED && least_error == ANY_ERROR ? WRONG : UNSETTLED;
}

Showing shrinking_try(const Shrinking *shrinking, const Variation *variation) {
    const TrialResult result = try_variation(shrinking->trials, variation);
    return showing_of(shrinking, &result, 0);
}

void shrinking_try_many(const Shrinking *shrinking, const Variation *variations, size_t count,
                        double least_error, Showing *showings) {
    g_autofree TrialResult *results = g_new0(TrialResult, count);
    try_variations(shrinking->trials, variations, count, results);
    for (size_t i = 0; i < count; i++) {
        showings[i] = showing_of(shrinking, &results[i], least_error);
    }
}

// Makes the variation the plainest so far, if it shows the fault.
static bool adopt(Shrinking *shrinking, const Variation *variation) {
    const TrialResult result = try_variation(shrinking->trials, variation);
    if (showing_of(shrinking, &result, 0) != WRONG) {
        return false;
    }
    shrinking->variation = *variation;
    shrinking->result = result;
    return true;
}

static void try_values(void *context, const uint64_t *values, size_t count, Showing *showings) {
    const Varied *varied = context;
    g_autofree Variation *variations = g_new(Variation, count);
    for (size_t i = 0; i < count; i++) {
        variations[i] = varied->shrinking->variation;
        variation_set_value(&variations[i], varied->lanes, varied->position, values[i]);
    }
    shrinking_try_many(varied->shrinking, variations, count, varied->least_error, showings);
}

SearchAxis axis_of(const Varied *varied) {
    const Variant variant = variation_variant(varied->shrinking->trials, &varied->shrinking->variation);
    return (SearchAxis){variant.subject.argument_types[varied->position], try_values, (Varied *)varied};
}

// With all the calls of the test's own kernel, in a form whose kernels have several.
static Variation with_page(Trials *trials, Variation variation, const Witness *witness) {
    Job job = {variation.group, .widths = ONLY(variation.width), .settings = trials->settings,
               .listed = witness->lanes};
    g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(Arguments));
    if (has_pages(job.group) && witness->lane_count && elementwise_plan_witness(&job, witness, inputs)) {
        const Variant variant = variant_of(job.group, job.segment.program, job.settings);
        literal_page(&job, &variant, variation.page);
        variation.call_count = variant.per_item;
        variation.call = job.segment.first_judged / ROW_LANES % variant.per_item;
    }
    return variation;
}

// The call of the page whose first argument is the largest literal, alone.
static Variation with_largest_literal(const Variation *paged, Format format) {
    Literal largest = variation_call(paged, paged->call);
    for (uint32_t call = 0; call < paged->call_count; call++) {
        const Literal literal = variation_call(paged, call);
        if ((literal.positions & ONLY(0)) &&
            size_of_value(format, literal.values.bits[0]) > size_of_value(format, largest.values.bits[0])) {
            largest = literal;
        }
    }
    Variation alone = *paged;
    alone.call_count = 1;
    alone.call = 0;
    alone.witness.literal_positions = largest.positions;
    alone.witness.narrowing = largest.narrowing;
    for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        if (largest.positions & ONLY(k)) {
            variation_set_value(&alone, UINT32_MAX, k, largest.values.bits[k]);
        }
    }
    return alone;
}

// Any wrong result will do to start from.
static bool start_from(Shrinking *shrinking, const Variation *variation) {
    shrinking->variation = *variation;
    shrinking->result = try_variation(shrinking->trials, variation);
    return shrinking->result.showing == WRONG;
}

// Builds are what trials cost, so this starts from the least, and adds more of the test's own kernel and
// launch until the fault shows. False if it never does.
static bool find_start(Shrinking *shrinking, const Variation *alone, const Finding *finding) {
    if (start_from(shrinking, alone)) {
        return true;
    }
    const Variant variant = variation_variant(shrinking->trials, alone);
    Variation fuller = with_page(shrinking->trials, *alone, &finding->witness);
    if (fuller.call_count > 1) {
        // A compiler that takes one extreme literal as undefined drops the stores of the other calls too.
        const Variation extreme = with_largest_literal(&fuller, variant.subject.argument_formats[0]);
        if ((finding->rule == RULE_UNWRITTEN && start_from(shrinking, &extreme)) ||
            start_from(shrinking, &fuller)) {
            return true;
        }
    }
    const bool has_shape = finding->witness.work_items > 0;
    fuller.witness.work_items = has_shape ? finding->witness.work_items : ROW_LANES * variant.local_size;
    fuller.witness.local_size = has_shape ? finding->witness.local_size : variant.local_size;
    return start_from(shrinking, &fuller);
}

// Without the calls from `first` up to `end`, but for the judged one.
static Variation without_calls(const Variation *variation, uint32_t first, uint32_t end) {
    Variation fewer = *variation;
    fewer.call_count = 0;
    for (uint32_t call = 0; call < variation->call_count; call++) {
        if (call == variation->call) {
            fewer.call = fewer.call_count;
        }
        if (call == variation->call || call < first || call >= end) {
            fewer.page[fewer.call_count++] = variation->page[call];
        }
    }
    return fewer;
}

// Leaves out ever shorter runs of calls, from the last.
static void reduce_calls(Shrinking *shrinking) {
    const Variation *now = &shrinking->variation;
    for (uint32_t run = now->call_count / 2; run > 0; run /= 2) {
        for (uint32_t end = now->call_count; end > 0; end -= MIN(end, run)) {
            const Variation fewer = without_calls(now, end - MIN(end, run), end);
            if (fewer.call_count < now->call_count) {
                adopt(shrinking, &fewer);
            }
        }
    }
}

// Bisects the number of work-groups. If one is enough, it then halves that one's size.
static void reduce_work_items(Shrinking *shrinking) {
    const Witness *now = &shrinking->variation.witness;
    const uint32_t group_size = MAX(now->local_size, 1);
    uint32_t too_few = 0, next = 1;
    while (too_few + 1 < now->work_items / group_size) {
        Variation fewer = shrinking->variation;
        fewer.witness.work_items = next * group_size;
        if (!adopt(shrinking, &fewer)) {
            too_few = next;
        }
        next = (too_few + now->work_items / group_size) / 2;
    }
    while (now->work_items == now->local_size && now->work_items > 2) {
        Variation half = shrinking->variation;
        half.witness.work_items /= 2;
        half.witness.local_size /= 2;
        if (!adopt(shrinking, &half)) {
            return;
        }
    }
}

// If no pair of lanes will do, it makes the others like the judged one, one by one.
static void reduce_lanes(Shrinking *shrinking) {
    const Variation *now = &shrinking->variation;
    Witness whole = now->witness;
    whole.lane_count = width_lanes(now->width);
    Witness simpler[MAX_LANES + 1];
    const size_t count = simpler_witnesses(&whole, judged_arguments(now), simpler);
    // The first is the judged lane alone, which has been tried.
    for (size_t i = 1; i < count; i++) {
        Variation pair = *now;
        variation_take_lanes(&pair, &simpler[i]);
        if (adopt(shrinking, &pair)) {
            return;
        }
    }
    for (uint32_t lane = 0; lane < whole.lane_count; lane++) {
        if (other_lanes(now) & ONLY(lane)) {
            Variation fewer = *now;
            fewer.witness.lanes[lane] = judged_arguments(now);
            adopt(shrinking, &fewer);
        }
    }
}

static void drop_conditions(Shrinking *shrinking) {
    const Variation *now = &shrinking->variation;
    g_autoptr(GArray) conditions = conditions_of(shrinking->trials, now);
    for (uint32_t i = 0; i < conditions->len; i++) {
        const Condition condition = g_array_index(conditions, Condition, i);
        if (!has_condition(now, condition)) {
            continue; // It went with an earlier one.
        }
        const Variation plainer = variation_without(shrinking->trials, now, condition);
        if (adopt(shrinking, &plainer)) {
            continue;
        }
        if (condition.kind == WITH_OTHER_CALLS) {
            reduce_calls(shrinking);
        } else if (condition.kind == WITH_WORK_ITEMS) {
            reduce_work_items(shrinking);
        } else if (condition.kind == WITH_OTHER_LANES) {
            reduce_lanes(shrinking);
        }
    }
}

Variation variation_at_width(Trials *trials, const Variation *variation, Width width) {
    Variation other = variation->lane < width_lanes(width)
                          ? *variation
                          : variation_without(trials, variation, (Condition){WITH_LANE_PLACE});
    other.width = width;
    return other;
}

static void narrow_width(Shrinking *shrinking, uint32_t widths_to_try) {
    const uint32_t narrower = ONLY(shrinking->variation.width) - 1;
    FOR_EACH_WIDTH (width, narrower & widths_to_try & group_widths(shrinking->variation.group)) {
        const Variation other = variation_at_width(shrinking->trials, &shrinking->variation, width);
        if (adopt(shrinking, &other)) {
            return;
        }
    }
}

static void adopt_value(Shrinking *shrinking, uint32_t lanes, size_t position, uint64_t bits) {
    Variation changed = shrinking->variation;
    variation_set_value(&changed, lanes, position, bits);
    if (memcmp(changed.witness.lanes, shrinking->variation.witness.lanes, sizeof changed.witness.lanes) !=
        0) {
        adopt(shrinking, &changed);
    }
}

// The other lanes first take the judged lane's value of each argument that does not matter in them. Then the
// judged lane's values are simplified, and last those in which the others still differ.
static void simplify_values(Shrinking *shrinking, const Region *seen, double least_error) {
    const Variation *now = &shrinking->variation;
    const uint32_t loaded = (ONLY(seen->arity) - 1) & ~now->witness.literal_positions;
    for (size_t k = 0; k < seen->arity; k++) {
        if (loaded & ONLY(k)) {
            adopt_value(shrinking, other_lanes(now), k, judged_arguments(now).bits[k]);
        }
    }
    for (size_t k = 0; k < seen->arity; k++) {
        if (loaded & ONLY(k)) {
            const Varied own = {shrinking, own_lanes(now, k), k, least_error};
            const SearchAxis axis = axis_of(&own);
            adopt_value(
                shrinking, own.lanes, k,
                simplest_value(&axis, judged_arguments(now).bits[k], seen->extents[k], seen->signs[k]));
        }
    }
    for (size_t k = 0; k < seen->arity; k++) {
        const uint64_t beside = other_arguments(now).bits[k];
        if ((loaded & ONLY(k)) && beside != judged_arguments(now).bits[k]) {
            const Varied others = {shrinking, other_lanes(now), k, least_error};
            const SearchAxis axis = axis_of(&others);
            adopt_value(shrinking, others.lanes, k, simplest_value(&axis, beside, ANY_SIZE, EITHER_SIGN));
        }
    }
}

Shrinking shrink(Trials *trials, const Unexplained *unexplained, const Finding *finding,
                 uint32_t widths_to_try) {
    Shrinking shrinking = {trials};
    const Variation alone = variation_of(unexplained, finding);
    if (!find_start(&shrinking, &alone, finding)) {
        return shrinking;
    }
    // A simpler value must show the fault about as plainly.
    const double least_error = MIN(shrinking.result.verdict.least_error, PLAIN_ERROR) / 2;
    drop_conditions(&shrinking);
    // What the run saw at other widths says little of another mode or form.
    const bool is_own_group = memcmp(&shrinking.variation.group, &unexplained->group, sizeof(Group)) == 0;
    narrow_width(&shrinking, is_own_group ? widths_to_try : ALL_WIDTHS);
    simplify_values(&shrinking, &unexplained->fault->region, least_error);
    return shrinking;
}
