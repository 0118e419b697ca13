#include "common/explain/elementwise/explain.h"

#include "common/explain/elementwise/sentence.h"

// A case's worst error is taken for another fault's if it is so many times that of the example.
enum { OTHER_FAULT_FACTOR = 16 };

static bool is_shown(const Explained *explained) {
    return explained->shrinking.attempt.showing == WRONG;
}

static const Finding *telling_finding(const Unexplained *unexplained) {
    const Fault *fault = unexplained->fault;
    const Finding *worst = &unexplained->result->tally.worst;
    const bool is_far_worse = worst->failed && worst->witness.lane_count &&
                              worst->rule == fault->region.rule &&
                              worst->error > OTHER_FAULT_FACTOR * MAX(fault->example->error, 1) &&
                              region_has_call(&fault->region, worst);
    return is_far_worse ? worst : fault->example;
}

// The widths at which the group ran the same inputs, and broke no such rule.
static uint32_t widths_without(const Unexplained *unexplained, const GPtrArray *cases) {
    uint32_t widths = 0;
    FOR_EACH_CASE (result, cases) {
        if (memcmp(result->parts, unexplained->result->parts, CASE_WIDTH * sizeof(char *)) == 0 &&
            case_is_complete(result) && result->tally.inputs >= unexplained->result->tally.inputs / 2 &&
            !result->tally.broken[unexplained->fault->region.rule]) {
            widths |= ONLY(result->number % WIDTH_COUNT);
        }
    }
    return widths;
}

static void find_ranges(Explained *explained) {
    const Variation *variation = &explained->shrinking.variation;
    const Region *seen = &explained->first->fault->region;
    const uint32_t others = other_lanes(variation);
    explained->loaded = (ONLY(seen->arity) - 1) & ~variation_literals(variation);
    for (size_t k = 0; k < seen->arity; k++) {
        const uint64_t own = variation->lanes[variation->lane].bits[k];
        const bool is_shared = first_other(variation)->bits[k] == own;
        const Varied varied = {&explained->shrinking, is_shared ? UINT32_MAX : ~others, k, ANY_ERROR};
        const Axis axis = axis_of(&varied);
        if (explained->loaded & ONLY(k)) {
            explained->ranges[k] =
                find_wrong_range(&axis, own, seen->arity == 1 ? seen : NULL, explained->reach.extents[k]);
        }
    }
}

// Prescribed results in a range that is wrong throughout are a part of that fault.
static bool is_within(const Explained *known, const Unexplained *unexplained) {
    const Region *region = &unexplained->fault->region;
    const Variation *smallest = &known->shrinking.variation;
    bool within = is_shown(known) && known->loaded && !known->shrinking.conditions &&
                  !other_lanes(smallest) && region->composition == smallest->composition;
    for (size_t k = 0; within && k < region->arity; k++) {
        within = known->ranges[k].share == 1 && range_spans(&known->ranges[k], region->extents[k]) &&
                 range_holds(&known->ranges[k], unexplained->fault->example->arguments[k].bits);
    }
    return within;
}

// It must lie near the known fault, and be wrong in that one's smallest kernel too. One literal can take the
// stores of a whole kernel.
static bool is_same_fault(const Explained *known, const Unexplained *unexplained) {
    const Region *region = &unexplained->fault->region;
    const Finding *finding = telling_finding(unexplained);
    const Variation *smallest = &known->shrinking.variation;
    if (region->rule != known->reach.rule && region->rule == RULE_PRESCRIBED) {
        return is_within(known, unexplained);
    }
    if (region->rule != known->reach.rule || region->composition != known->reach.composition) {
        return false;
    }
    if (region->rule == RULE_UNWRITTEN && unexplained->result == known->first->result &&
        has_pages(unexplained->group)) {
        return true;
    }
    bool is_in_range = is_shown(known) && known->loaded;
    for (size_t k = 0; k < finding->arity; k++) {
        is_in_range = is_in_range && (!(known->loaded & ONLY(k)) ||
                                      range_holds(&known->ranges[k], finding->arguments[k].bits));
    }
    const Region reach = fault_reach(unexplained->fault);
    if (!is_in_range && !regions_meet(&known->reach, &reach)) {
        return false;
    }
    if (!is_shown(known) || !finding->witness.lane_count ||
        (other_lanes(smallest) && finding->witness.lane_count > 1)) {
        return is_shown(known) || !finding->witness.lane_count ||
               same_but_for_function(unexplained->group, known->first->group);
    }
    Variation moved = *smallest;
    moved.calls[moved.call].values = finding_arguments(finding);
    for (uint32_t lane = 0; lane < MAX_LANES; lane++) {
        moved.lanes[lane] =
            other_lanes(smallest) & ONLY(lane) ? moved.lanes[lane] : finding_arguments(finding);
    }
    return shrinking_try(&known->shrinking, &moved) == WRONG;
}

static Explained explain_anew(Trials *trials, const Unexplained *unexplained, const GPtrArray *cases) {
    const Finding *finding = telling_finding(unexplained);
    Explained explained = {
        unexplained, {trials}, unexplained->fault->region, fault_reach(unexplained->fault)};
    if (finding->arity > 0) {
        explained.shrinking = shrink(trials, unexplained, finding, widths_without(unexplained, cases));
    }
    if (is_shown(&explained)) {
        find_ranges(&explained);
    }
    explained.explanation = kept_explanation((Explanation){"", .case_id = ""});
    return explained;
}

// Gives the fault the explanation of an earlier one that is the same, or else a new one.
static void add_fault(GArray *all, Trials *trials, const Unexplained *fault, const GPtrArray *cases) {
    uint32_t i = 0;
    while (i < all->len && !is_same_fault(&g_array_index(all, Explained, i), fault)) {
        i++;
    }
    if (i == all->len) {
        const Explained explained = explain_anew(trials, fault, cases);
        g_array_append_val(all, explained);
    }
    Explained *same = &g_array_index(all, Explained, i);
    const Region reach = fault_reach(fault->fault);
    region_join(&same->reach, &reach);
    region_join(&same->seen, &fault->fault->region);
    same->shrinking.wrong_widths |=
        memcmp(&fault->group, &same->shrinking.variation.group, sizeof(Group)) ? 0 : ONLY(fault->width);
    fault->fault->example->explanation = same->explanation;
}

void elementwise_explain(Trials *trials, const Unexplained *faults, size_t count, const GPtrArray *cases) {
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Explained));
    // Prescribed results come last, since they may be part of another fault.
    for (int prescribed = 0; prescribed <= 1; prescribed++) {
        for (size_t i = 0; i < count && !trials->is_out_of_time; i++) {
            if ((faults[i].fault->region.rule == RULE_PRESCRIBED) == prescribed) {
                add_fault(all, trials, &faults[i], cases);
            }
        }
    }
    for (uint32_t i = 0; i < all->len; i++) {
        Explained *explained = &g_array_index(all, Explained, i);
        const char *sentence = is_shown(explained) ? sentence_of(explained)
                                                   : unshown_sentence(explained->shrinking.attempt.showing);
        explained->explanation->sentence = trials->is_out_of_time ? "" : sentence;
        if (is_shown(explained)) {
            variation_describe(trials, &explained->shrinking.variation, &explained->shrinking.attempt,
                               explained->explanation);
        }
        g_clear_pointer(&explained->shrinking.conditions, g_ptr_array_unref);
    }
}
