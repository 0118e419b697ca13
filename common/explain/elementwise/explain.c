#include "common/explain/elementwise/explain.h"

#include "common/explain/elementwise/conditions.h"
#include "common/explain/elementwise/sentence.h"
#include "common/model/novelty.h"

// An error so many times that of a fault's example may have another cause, and matters more.
enum { FAR_WORSE_FACTOR = 16 };

static bool is_shown(const Explained *explained) {
    return explained->shrinking.result.showing == WRONG;
}

// The failure to start from: the fault's example, or the case's worst input if that is a far worse failure of
// the same fault. A known fault's region may overlap this one's, as when it needs certain other lanes.
static const Finding *starting_finding(Trials *trials, const Unexplained *unexplained) {
    const Fault *fault = unexplained->fault;
    const Finding *worst = &unexplained->result->tally.worst;
    const bool is_far_worse = worst->failed && worst->witness.lane_count &&
                              worst->rule == fault->region.rule &&
                              worst->error > FAR_WORSE_FACTOR * MAX(fault->example->error, 1) &&
                              worst->error <= fault->error && region_has_call(&fault->region, worst);
    if (!is_far_worse) {
        return fault_example(unexplained->result, fault);
    }
    const Variation variation = variation_of(unexplained, worst);
    return is_known_failure(trials, &variation, worst->rule, worst->error) ? fault->example : worst;
}

// Where the run saw what is new. A fault that exceeds a known one is counted together with that, so only its
// starting call is sure to be new.
static Region newly_seen(Trials *trials, const Unexplained *unexplained) {
    Region seen = unexplained->fault->region;
    if (exceeds_known_fault(unexplained->fault)) {
        const Finding *finding = starting_finding(trials, unexplained);
        for (size_t k = 0; k < seen.arity; k++) {
            const Format format = type_format(seen.types[k]);
            const uint64_t size = size_of_value(format, finding->arguments[k].bits);
            seen.extents[k] = (Extent){size, size};
            seen.signs[k] = is_negative_value(format, finding->arguments[k].bits) ? NEGATIVE : POSITIVE;
        }
    }
    return seen;
}

// The widths of the fault's group that ran about as many inputs, and never broke its rule.
static uint32_t clean_widths(const Unexplained *unexplained, const GPtrArray *cases) {
    uint32_t widths = 0;
    FOR_EACH_CASE (result, cases) {
        Group group;
        Width width = V1;
        if (case_named(result->id, &group, &width) &&
            memcmp(&group, &unexplained->group, sizeof group) == 0 && case_is_complete(result) &&
            result->tally.inputs >= unexplained->result->tally.inputs / 2 &&
            !result->tally.broken[unexplained->fault->region.rule]) {
            widths |= ONLY(width);
        }
    }
    return widths;
}

static void find_ranges(Explained *explained) {
    const Variation *plainest = &explained->shrinking.variation;
    const Region *seen = &explained->seen;
    explained->loaded = (ONLY(seen->arity) - 1) & ~plainest->witness.literal_positions;
    for (size_t k = 0; k < seen->arity; k++) {
        if (explained->loaded & ONLY(k)) {
            const Varied varied = {&explained->shrinking, own_lanes(plainest, k), k, ANY_ERROR};
            const SearchAxis axis = axis_of(&varied);
            // With several arguments, what the run saw of one may have needed other values of the others.
            explained->ranges[k] =
                find_wrong_range(&axis, judged_arguments(plainest).bits[k], seen->arity == 1 ? seen : NULL,
                                 explained->reach.extents[k]);
        }
    }
}

static bool ranges_hold(const Explained *explained, const Finding *finding) {
    bool hold = is_shown(explained) && explained->loaded;
    for (size_t k = 0; k < finding->arity; k++) {
        if (explained->loaded & ONLY(k)) {
            hold = hold && range_holds(&explained->ranges[k], finding->arguments[k].bits);
        }
    }
    return hold;
}

// A range that is wrong throughout, under no condition, may hold a few inputs whose results are prescribed.
// They break another rule, and are still a part of its fault.
static bool takes_in_prescribed(const Explained *explained, const Fault *fault) {
    if (!ranges_hold(explained, fault->example)) {
        return false;
    }
    g_autoptr(GArray) conditions =
        conditions_of(explained->shrinking.trials, &explained->shrinking.variation);
    bool takes_in = conditions->len == 0 && fault->region.composition == explained->reach.composition;
    for (size_t k = 0; k < fault->region.arity; k++) {
        takes_in = takes_in && explained->ranges[k].fraction == 1 &&
                   range_spans(&explained->ranges[k], fault->region.extents[k]);
    }
    return takes_in;
}

// A failure that came without a condition of the plainest call has another cause. Modes are compared loosely,
// since one may imply another.
static bool lacks_a_condition(const Variation *plainest, const Unexplained *unexplained,
                              const Finding *finding) {
    return (other_lanes(plainest) && finding->witness.lane_count == 1) ||
           (has_pages(plainest->group) && plainest->group.form != unexplained->group.form) ||
           (plainest->group.mode != MODE_STRICT && unexplained->group.mode == MODE_STRICT);
}

// Whether the finding's arguments are wrong in the plainest call's kernel too.
static bool is_wrong_in_its_place(const Explained *explained, const Finding *finding) {
    Variation moved = explained->shrinking.variation;
    const uint32_t lanes = ~other_lanes(&moved);
    for (size_t k = 0; k < finding->arity; k++) {
        variation_set_value(&moved, lanes, k, finding->arguments[k].bits);
    }
    return shrinking_try(&explained->shrinking, &moved) == WRONG;
}

static bool is_same_fault(const Explained *explained, const Unexplained *unexplained) {
    const Region *region = &unexplained->fault->region;
    if (!rules_are_alike(region->rule, explained->reach.rule)) {
        return region->rule == RULE_PRESCRIBED && takes_in_prescribed(explained, unexplained->fault);
    }
    if (region->composition != explained->reach.composition) {
        return false;
    }
    // One literal can make a compiler drop every store of its kernel.
    if (region->rule == RULE_UNWRITTEN && unexplained->result == explained->first->result &&
        has_pages(unexplained->group)) {
        return true;
    }
    const Finding *finding = starting_finding(explained->shrinking.trials, unexplained);
    const Region reach = fault_reach(unexplained->fault);
    if (!ranges_hold(explained, finding) && !regions_meet(&explained->reach, &reach)) {
        return false;
    }
    // Where there is no call to try, lying near it must do.
    if (!is_shown(explained)) {
        return !finding->witness.lane_count ||
               same_but_for_function(unexplained->group, explained->first->group);
    }
    const Variation *plainest = &explained->shrinking.variation;
    if (lacks_a_condition(plainest, unexplained, finding)) {
        return false;
    }
    return !finding->witness.lane_count || other_lanes(plainest) || is_wrong_in_its_place(explained, finding);
}

// Shrinks the fault. It may come down to the very call that an earlier one did, and is otherwise added.
static Explained *explain_anew(GArray *all, Trials *trials, const Unexplained *unexplained,
                               const GPtrArray *cases) {
    const Finding *finding = starting_finding(trials, unexplained);
    Explained explained = {unexplained,
                           {trials},
                           newly_seen(trials, unexplained),
                           fault_reach(unexplained->fault),
                           .clean_widths = clean_widths(unexplained, cases)};
    if (finding->arity > 0) {
        explained.shrinking = shrink(trials, unexplained, finding, ~explained.clean_widths);
    }
    if (is_shown(&explained)) {
        for (uint32_t i = 0; i < all->len; i++) {
            Explained *earlier = &g_array_index(all, Explained, i);
            if (is_shown(earlier) &&
                same_variation(&earlier->shrinking.variation, &explained.shrinking.variation)) {
                return earlier;
            }
        }
        find_ranges(&explained);
    }
    explained.explanation = kept_explanation((Explanation){"", .case_id = ""});
    g_array_append_val(all, explained);
    return &g_array_index(all, Explained, all->len - 1);
}

static Explained *explained_for(GArray *all, Trials *trials, const Unexplained *unexplained,
                                const GPtrArray *cases) {
    for (uint32_t i = 0; i < all->len; i++) {
        if (is_same_fault(&g_array_index(all, Explained, i), unexplained)) {
            return &g_array_index(all, Explained, i);
        }
    }
    return explain_anew(all, trials, unexplained, cases);
}

static void add_fault(GArray *all, Trials *trials, const Unexplained *unexplained, const GPtrArray *cases) {
    Explained *same = explained_for(all, trials, unexplained, cases);
    const Region reach = fault_reach(unexplained->fault);
    region_join(&same->reach, &reach);
    const Region seen = newly_seen(trials, unexplained);
    region_join(&same->seen, &seen);
    same->modes |= ONLY(unexplained->group.mode);
    same->widths |= ONLY(unexplained->width);
    unexplained->fault->example->explanation = same->explanation;
}

static void finish(Trials *trials, const Explained *explained) {
    const Shrinking *shrinking = &explained->shrinking;
    g_autofree char *sentence =
        is_shown(explained) ? sentence_of(explained) : g_strdup(unshown_sentence(shrinking->result.showing));
    if (!trials->is_out_of_time) {
        explained->explanation->sentence = kept_text(sentence);
    }
    if (is_shown(explained)) {
        describe_smallest(trials, &shrinking->variation, &shrinking->result, explained->explanation);
    }
}

void elementwise_explain(Trials *trials, const Unexplained *faults, size_t count, const GPtrArray *cases) {
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Explained));
    for (size_t i = 0; i < count; i++) {
        if (faults[i].fault->region.rule != RULE_PRESCRIBED && !trials->is_out_of_time) {
            add_fault(all, trials, &faults[i], cases);
        }
    }
    // Prescribed results come last, since they may be a part of another fault.
    for (size_t i = 0; i < count; i++) {
        if (faults[i].fault->region.rule == RULE_PRESCRIBED && !trials->is_out_of_time) {
            add_fault(all, trials, &faults[i], cases);
        }
    }
    for (uint32_t i = 0; i < all->len; i++) {
        finish(trials, &g_array_index(all, Explained, i));
    }
}
