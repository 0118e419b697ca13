#include "common/explain/elementwise/shrink.h"

#include "common/engines/elementwise/literals.h"
#include "common/engines/elementwise/narrow.h"
#include "common/engines/elementwise/witnesses.h"
#include "common/explain/range_text.h"

enum { PLAIN_ERROR = 1024, MOST_ITEMS_TO_REPEAT = 64 };

static uint32_t all_lanes(const Variation *variation) {
    return ONLY(width_lanes(variation->width)) - 1;
}

uint32_t other_lanes(const Variation *variation) {
    uint32_t lanes = 0;
    for (uint32_t lane = 0; lane < width_lanes(variation->width); lane++) {
        lanes |= memcmp(&variation->lanes[lane], &variation->lanes[variation->lane], sizeof(Arguments))
                     ? ONLY(lane)
                     : 0;
    }
    return lanes;
}

const Arguments *first_other(const Variation *variation) {
    const uint32_t others = other_lanes(variation);
    return &variation->lanes[others ? (uint32_t)__builtin_ctz(others) : variation->lane];
}

// Where any error will do, a range goes on through the lone inputs whose results are prescribed.
static Showing showing_of(const Shrinking *shrinking, const Attempt *attempt, double least_error) {
    const Verdict verdict = attempt->verdict;
    const bool is_alike = verdict.rule == shrinking->attempt.verdict.rule
                              ? !(verdict.most_error < least_error)
                              : verdict.rule == RULE_PRESCRIBED && least_error == ANY_ERROR;
    return attempt->showing == WRONG && !is_alike ? UNSETTLED : attempt->showing;
}

Showing shrinking_try(const Shrinking *shrinking, const Variation *variation) {
    Attempt attempt;
    variations_run(shrinking->trials, variation, 1, &attempt);
    return showing_of(shrinking, &attempt, 0);
}

// Takes the variation if it shows the fault. Until one has, any rule will do.
static Showing adopt(Shrinking *shrinking, const Variation *variation) {
    Attempt attempt;
    variations_run(shrinking->trials, variation, 1, &attempt);
    const Showing showing =
        shrinking->attempt.showing == WRONG ? showing_of(shrinking, &attempt, 0) : attempt.showing;
    if (showing == WRONG) {
        shrinking->variation = *variation;
        shrinking->attempt = attempt;
    }
    return showing;
}

void shrinking_try_many(const Shrinking *shrinking, const Variation *variations, size_t count,
                        double least_error, Showing *showings) {
    const Variation *own = &shrinking->variation;
    g_autofree Attempt *attempts = g_new0(Attempt, count);
    if (count > 0 && own->work_items == own->local_size && own->work_items <= MOST_ITEMS_TO_REPEAT) {
        variations_run(shrinking->trials, variations, count, attempts);
    }
    for (size_t i = 0; i < count; i++) {
        showings[i] = showing_of(shrinking, &attempts[i], least_error);
    }
}

static Variation with_value(const Varied *varied, uint64_t bits) {
    Variation variation = varied->shrinking->variation;
    for (uint32_t lane = 0; lane < MAX_LANES; lane++) {
        uint64_t *own = &variation.lanes[lane].bits[varied->position];
        *own = varied->lanes & ONLY(MIN(lane, width_lanes(variation.width) - 1)) ? bits : *own;
    }
    return variation;
}

static void try_values(void *context, const uint64_t *values, size_t count, Showing *showings) {
    const Varied *varied = context;
    g_autofree Variation *variations = g_new(Variation, count);
    for (size_t i = 0; i < count; i++) {
        variations[i] = with_value(varied, values[i]);
    }
    shrinking_try_many(varied->shrinking, variations, count, varied->least_error, showings);
}

Axis axis_of(const Varied *varied) {
    const Variant variant = variation_variant(varied->shrinking->trials, &varied->shrinking->variation);
    return (Axis){variant.subject.argument_types[varied->position], try_values, (Varied *)varied};
}

Variation variation_of(Trials *trials, Group group, Width width, const Finding *finding) {
    const Witness *witness = &finding->witness;
    const Arguments in = finding_arguments(finding);
    Variation variation = {group,
                           width,
                           trials->build_options,
                           witness->composition,
                           .calls = {{witness->literal_positions, in, witness->narrowing}},
                           .call_count = 1,
                           .work_items = 1,
                           .local_size = 1};
    for (uint32_t lane = 0; lane < MAX_LANES; lane++) {
        variation.lanes[lane] = witness->lane_count ? witness->lanes[MIN(lane, witness->lane_count - 1)] : in;
    }
    // A whole call has the lane in its own place.
    const uint32_t place = (uint32_t)(finding->lane % width_lanes(witness->padded ? V4 : width));
    variation.lane =
        witness->lane_count == width_lanes(width) && memcmp(&variation.lanes[place], &in, sizeof in) == 0
            ? place
            : 0;
    variation.group.form =
        catalog_function(group.function)->access && !has_pages(group) ? FORM_GLOBAL : group.form;
    return variation;
}

// With all the calls of the test's own kernel.
static Variation with_page(Trials *trials, Variation variation, const Witness *witness) {
    Job job = {variation.group, .widths = ONLY(variation.width), .settings = trials->settings,
               .listed = witness->lanes};
    g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(Arguments));
    if (has_pages(job.group) && witness->lane_count && elementwise_plan_witness(&job, witness, inputs)) {
        const Variant variant = variant_of(job.group, job.segment.program, job.settings);
        literal_page(&job, &variant, variation.calls);
        variation.call_count = variant.per_item;
        variation.call = job.segment.first_judged / ROW_LANES % variant.per_item;
    }
    return variation;
}

static Variation with_only(Variation variation, uint32_t call) {
    variation.calls[0] = variation.calls[call];
    variation.call = 0;
    variation.call_count = 1;
    return variation;
}

// A compiler that takes one extreme literal as undefined drops the stores of the other calls too.
static uint32_t largest_literal_call(const Variation *page, Format format) {
    uint32_t largest = page->call;
    for (uint32_t call = 0; call < page->call_count; call++) {
        largest = size_of_value(format, page->calls[call].values.bits[0]) >
                          size_of_value(format, page->calls[largest].values.bits[0])
                      ? call
                      : largest;
    }
    return largest;
}

// Adds more of the test's own kernel and launch until the fault shows.
static void find_start(Shrinking *shrinking, const Variation *alone, const Finding *finding) {
    const Witness *witness = &finding->witness;
    const Variant variant = variation_variant(shrinking->trials, alone);
    Variation fuller = with_page(shrinking->trials, *alone, witness);
    const Variation extreme =
        with_only(fuller, largest_literal_call(&fuller, variant.subject.argument_formats[0]));
    if (adopt(shrinking, alone) == WRONG ||
        (fuller.call_count > 1 && ((finding->rule == RULE_UNWRITTEN && adopt(shrinking, &extreme) == WRONG) ||
                                   adopt(shrinking, &fuller) == WRONG))) {
        return;
    }
    fuller.local_size = witness->work_items ? witness->local_size : variant.local_size;
    fuller.work_items = witness->work_items ? witness->work_items : ROW_LANES * variant.local_size;
    shrinking->attempt.showing = adopt(shrinking, &fuller);
}

// Leaves out ever shorter runs of calls.
static void drop_calls(Shrinking *shrinking) {
    const Variation *now = &shrinking->variation;
    for (uint32_t run = now->call_count / 2; run > 0; run /= 2) {
        for (uint32_t end = now->call_count; end > 0; end -= MIN(end, run)) {
            Variation fewer = *now;
            fewer.call_count = 0;
            for (uint32_t call = 0; call < now->call_count; call++) {
                fewer.call = call == now->call ? fewer.call_count : fewer.call;
                fewer.calls[fewer.call_count] = now->calls[call];
                fewer.call_count += call == now->call || call >= end || call + run < end;
            }
            if (fewer.call_count < now->call_count) {
                adopt(shrinking, &fewer);
            }
        }
    }
    if (now->call_count > 1) {
        texts_add(&shrinking->conditions, "in a kernel that makes %u such calls", now->call_count);
    }
}

static void drop_work_items(Shrinking *shrinking) {
    const Variation *now = &shrinking->variation;
    Variation fewer = *now;
    fewer.work_items = fewer.local_size = 1;
    if (now->work_items == 1 || adopt(shrinking, &fewer) == WRONG) {
        return;
    }
    const uint32_t group = MAX(now->local_size, 1);
    for (uint32_t right = 0, groups = 1; now->work_items / group > right + 1;
         groups = (right + now->work_items / group) / 2) {
        fewer = *now;
        fewer.work_items = groups * group;
        right = adopt(shrinking, &fewer) == WRONG ? right : groups;
    }
    for (fewer = *now;
         now->work_items == now->local_size && fewer.work_items == now->work_items && fewer.work_items > 2;) {
        fewer.work_items = fewer.local_size = now->work_items / 2;
        adopt(shrinking, &fewer);
    }
    texts_add(&shrinking->conditions,
              now->local_size == now->work_items ? "in a work-group such as one of %u"
              : now->local_size                  ? "in a launch such as one of %u work-items in groups of %u"
                                                 : "in a launch such as one of %u work-items",
              now->work_items, now->local_size);
}

static void drop_options(Shrinking *shrinking) {
    Variation plainer = shrinking->variation;
    plainer.group.mode = MODE_STRICT;
    if (shrinking->variation.group.mode != MODE_STRICT && adopt(shrinking, &plainer) == RIGHT) {
        texts_add(&shrinking->conditions, "with %s", mode_options(shrinking->variation.group.mode));
    }
    g_auto(GStrv) words = g_strsplit(shrinking->variation.build_options, " ", -1);
    for (char **word = words; *word; word++) {
        if (g_str_has_prefix(*word, "-cl-") && !g_str_has_prefix(*word, "-cl-std")) {
            g_autofree char *option = g_steal_pointer(word);
            *word = g_strdup("");
            g_autofree char *others = g_strjoinv(" ", words);
            plainer = shrinking->variation;
            plainer.build_options = kept_text(others);
            const Showing showing = adopt(shrinking, &plainer);
            if (showing == RIGHT) {
                texts_add(&shrinking->conditions, "with %s", option);
            }
            if (showing != WRONG) {
                g_free(*word);
                *word = g_steal_pointer(&option);
            }
        }
    }
}

static void drop_literals(Shrinking *shrinking) {
    const Variation *now = &shrinking->variation;
    const Variant variant = variation_variant(shrinking->trials, now);
    g_autoptr(GPtrArray) needed = NULL;
    for (size_t k = 0; k < variant.subject.arity; k++) {
        Variation loaded = *now;
        loaded.calls[now->call].positions &= ~ONLY(k);
        loaded.group.form = variation_literals(&loaded) || now->call_count > 1 ? now->group.form
                            : catalog_function(now->group.function)->access    ? FORM_GLOBAL
                                                                               : FORM_BUFFER;
        for (uint32_t lane = 0; lane < MAX_LANES; lane++) {
            loaded.lanes[lane].bits[k] = now->calls[now->call].values.bits[k];
        }
        if ((variation_literals(now) & ONLY(k)) && adopt(shrinking, &loaded) == RIGHT) {
            const char *value = short_value_text(
                (Value){variant.subject.argument_types[k], now->calls[now->call].values.bits[k]});
            texts_add(&needed, variant.subject.arity > 1 ? "a literal %s for %s" : "a literal %s", value,
                      axis_names[k]);
        }
    }
    g_autofree char *literals = texts_joined(needed, " and ");
    if (needed) {
        texts_add(&shrinking->conditions, "with %s", literals);
    }
}

// What sets the form apart from the buffer form, or NULL if a plain kernel has nothing of it.
static const char *form_condition(const Variation *variation) {
    const Narrowing narrowing = variation->calls[variation->call].narrowing;
    switch (variation->group.form) {
    case FORM_SCALAR:
    case FORM_SCALAR_FIRST:
        return "in the overload with a scalar";
    case FORM_GLOBAL:
    case FORM_LOCAL:
        return kept_format("with a %s pointer", form_name(variation->group));
    case FORM_IMPLICIT:
        return "without a cast";
    case FORM_NARROW:
        return kept_format("where the compiler knows the operands to fit %d %s bits", abs(narrowing),
                           narrowing < 0 ? "signed" : "unsigned");
    default:
        return NULL;
    }
}

static void drop_form(Shrinking *shrinking) {
    const Variation *now = &shrinking->variation;
    const Variant variant = variation_variant(shrinking->trials, now);
    const char *condition = form_condition(now);
    Variation plain = *now;
    plain.group.form = FORM_BUFFER;
    plain.calls[0].narrowing = 0;
    for (uint32_t lane = 0; lane < MAX_LANES; lane++) {
        plain.lanes[lane] = variation_arguments(now, &variant, lane);
    }
    if (now->group.form != FORM_BUFFER && now->group.form != FORM_LITERAL && !now->composition &&
        now->call_count == 1 && !catalog_function(now->group.function)->access &&
        adopt(shrinking, &plain) == RIGHT && condition) {
        texts_add(&shrinking->conditions, "%s", condition);
    }
}

// Makes the other lanes like the judged one, all at once and then one by one. What is left is tried in every
// lane but the first.
static void drop_lanes(Shrinking *shrinking) {
    const Variation *now = &shrinking->variation;
    for (uint32_t step = 0; step <= width_lanes(now->width) && (other_lanes(now) || now->lane); step++) {
        Variation fewer = *now;
        for (uint32_t lane = 0; lane < MAX_LANES; lane++) {
            fewer.lanes[lane] = step == 0 || lane == step - 1 ? now->lanes[now->lane] : now->lanes[lane];
        }
        adopt(shrinking, &fewer);
    }
    Variation pair = *now;
    for (uint32_t lane = 0; lane < MAX_LANES; lane++) {
        pair.lanes[lane] = lane ? *first_other(now) : now->lanes[now->lane];
    }
    pair.lane = 0;
    if (now->width != V1 && adopt(shrinking, &pair) == RIGHT && now->lane) {
        texts_add(&shrinking->conditions, "in a lane such as .s%x", now->lane);
    }
}

Showing shrinking_try_width(Shrinking *shrinking, Width width) {
    Variation other = shrinking->variation;
    other.width = width;
    const bool is_possible = (group_widths(other.group) & ONLY(width)) && other.lane < width_lanes(width);
    const Showing showing = !is_possible                         ? UNSETTLED
                            : width < shrinking->variation.width ? adopt(shrinking, &other)
                                                                 : shrinking_try(shrinking, &other);
    shrinking->wrong_widths |= showing == WRONG ? ONLY(width) : 0;
    shrinking->right_widths |= showing == RIGHT ? ONLY(width) : 0;
    return showing;
}

// In the order in which they are tried.
typedef enum { OTHERS_LIKE_OWN, SIMPLEST_OWN, SIMPLEST_OTHERS, SIMPLIFICATIONS } Simplification;

static Variation simplified(const Shrinking *shrinking, const Region *seen, Simplification how, size_t k) {
    const Variation *now = &shrinking->variation;
    const uint32_t others = other_lanes(now);
    const uint64_t own = now->lanes[now->lane].bits[k], beside = first_other(now)->bits[k];
    const uint32_t own_lanes = all_lanes(now) & (own == beside ? UINT32_MAX : ~others);
    const Varied varied = {shrinking, how == SIMPLEST_OWN ? own_lanes : others, k, shrinking->least_error};
    const Axis axis = axis_of(&varied);
    switch (how) {
    case OTHERS_LIKE_OWN:
        return with_value(&varied, own);
    case SIMPLEST_OWN:
        return with_value(&varied, simplest_value(&axis, own, seen->extents[k], seen->signs[k]));
    default:
        return own == beside ? *now
                             : with_value(&varied, simplest_value(&axis, beside, ANY_SIZE, EITHER_SIGN));
    }
}

static void simplify_values(Shrinking *shrinking, const Region *seen) {
    const Variation *now = &shrinking->variation;
    for (Simplification how = 0; how < SIMPLIFICATIONS; how++) {
        for (size_t k = 0; k < seen->arity; k++) {
            const Variation simpler =
                variation_literals(now) & ONLY(k) ? *now : simplified(shrinking, seen, how, k);
            if (memcmp(simpler.lanes, now->lanes, sizeof now->lanes) != 0) {
                adopt(shrinking, &simpler);
            }
        }
    }
}

Shrinking shrink(Trials *trials, const Unexplained *unexplained, const Finding *finding,
                 uint32_t right_widths) {
    Shrinking shrinking = {trials, variation_of(trials, unexplained->group, unexplained->width, finding)};
    const Variation alone = shrinking.variation;
    find_start(&shrinking, &alone, finding);
    if (shrinking.attempt.showing != WRONG) {
        return shrinking;
    }
    shrinking.least_error = MIN(shrinking.attempt.verdict.least_error, PLAIN_ERROR) / 2;
    shrinking.wrong_widths = ONLY(alone.width);
    drop_calls(&shrinking);
    drop_work_items(&shrinking);
    drop_options(&shrinking);
    drop_literals(&shrinking);
    drop_form(&shrinking);
    drop_lanes(&shrinking);
    shrinking.right_widths =
        memcmp(&shrinking.variation.group, &unexplained->group, sizeof(Group)) ? 0 : right_widths;
    FOR_EACH_WIDTH (width, (ONLY(shrinking.variation.width) - 1) & ~shrinking.right_widths) {
        shrinking_try_width(&shrinking, width);
    }
    simplify_values(&shrinking, &unexplained->fault->region);
    return shrinking;
}
