#include "common/explain/elementwise/plain_trial.h"

#include "common/check/findings.h"
#include "common/engines/elementwise/narrow.h"
#include "common/engines/elementwise/notes.h"
#include "common/engines/elementwise/permitted.h"
#include "common/explain/elementwise/plain_kernel.h"
#include "common/explain/plain_source.h"

enum { MOST_ITEMS_TO_REPEAT = 64 };

// The elements that one vector takes in memory. Three lanes take four, but for an unaligned load or store.
static size_t places_of(const Variation *variation, Access access) {
    const Function *function = catalog_function(variation->group.function);
    const bool is_packed = function->access == access && !(function->traits & ALIGNED_ACCESS);
    return width_lanes(variation->width == V3 && !is_packed ? V4 : variation->width);
}

static void add_input(Reproducer *reproducer, const Variation *variations, size_t count,
                      const Variant *variant, size_t k) {
    const Type type = variant->subject.argument_types[k];
    const size_t places = variant->scalar_positions & ONLY(k) ? 1 : places_of(variations, LOADS);
    const size_t each = variation_launch(variations).work_items * places;
    const size_t bytes = format_bytes(type_format(type));
    g_autofree uint8_t *packed = g_malloc(count * each * bytes);
    for (size_t i = 0; i < count * each; i++) {
        const Arguments in = variation_arguments(&variations[i / each], variant, (uint32_t)(i % places));
        store_packed(type_format(type).bits, packed, i, in.bits[k]);
    }
    const uint32_t buffer =
        reproducer_add_buffer(reproducer, (KernelBuffer){axis_names[k], count * each * bytes});
    reproducer_add_tile(reproducer, (Tile){buffer, 0, count * each, type}, packed,
                        count > 1 ? count * each : places);
}

// Whether a call gives one result for its whole vector, as dot does.
static bool reduces(const Variation *variation) {
    return catalog_function(variation->group.function)->result->reduces;
}

// Between the judged results of one work-item and the next.
static size_t item_bytes(const Variation *variation, Format format) {
    return variation->call_count * (reduces(variation) ? 1 : places_of(variation, STORES)) *
           format_bytes(format);
}

// Of the judged result, among those of its work-item.
static size_t judged_offset(const Variation *variation, Format format) {
    if (reduces(variation)) {
        return 0;
    }
    return (variation->call * places_of(variation, STORES) + variation->lane) * format_bytes(format);
}

// The outputs are its last buffers.
static Reproducer *reproducer_of(Trials *trials, const Variation *variations, size_t count,
                                 const Variant *variant) {
    g_autofree char *text = plain_kernel_text(variations, variant, trials->settings);
    Reproducer *reproducer = reproducer_new(plain_source(variations->group, trials->settings, text), "test",
                                            variations->group, trials->settings);
    const Launch launch = {count * variation_launch(variations).work_items,
                           variation_launch(variations).local_size};
    g_array_append_val(reproducer->launches, launch);
    for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        if (loaded_positions(variations, variant) & ONLY(k)) {
            add_input(reproducer, variations, count, variant, k);
        }
    }
    for (size_t k = 0; k < MIN(variant->subject.output_count, MAX_OUTPUTS); k++) {
        const size_t bytes = launch.work_items * item_bytes(variations, variant->subject.output_formats[k]);
        reproducer_add_buffer(reproducer, (KernelBuffer){output_names[k], bytes, true});
    }
    return reproducer;
}

// The judged lane of a variation, as the judge takes it.
typedef struct {
    Subject subject;
    Arguments in;
} Judged;

static Judged judged_of(const Variation *variation, const Variant *variant) {
    Judged judged = {variant->subject};
    if (takes_whole_vectors(judged.subject.outputs[0])) {
        judged.subject.calls.inputs = variation->witness.lanes;
    }
    judged.in = in_its_call(&judged.subject, judged_arguments(variation), variation->lane);
    return judged;
}

// The region that holds this one failure, as the checker would place it.
static Region region_of(const Variation *variation, const Variant *variant, Rule rule) {
    const Judged judged = judged_of(variation, variant);
    const Subject *subject = &judged.subject;
    Region region = {rule, variation->witness.composition};
    for (size_t k = 0; k < subject->arity; k++) {
        const uint64_t bits = judged_arguments(variation).bits[k];
        const uint64_t size = size_of_value(subject->argument_formats[k], bits);
        region.extents[k] = (Extent){size, size};
        region.signs[k] = is_negative_value(subject->argument_formats[k], bits) ? NEGATIVE : POSITIVE;
    }
    if (is_real(subject->output_formats[0])) {
        const Truths truths = subject_truths(subject, BY_REFERENCE, judged.in);
        const uint64_t size = magnitude_bits(subject->output_formats[0], judge_wanted(subject, &truths, 0));
        region.extents[RESULT_AXIS] = (Extent){size, size};
    }
    for (uint32_t lane = 0; lane < width_lanes(variation->width); lane++) {
        const uint64_t first = variation_arguments(variation, variant, lane).bits[0];
        region.largest_lane = MAX(region.largest_lane, size_of_value(subject->argument_formats[0], first));
    }
    return region;
}

static bool lists_failure(const Expectation *expectation, const Region *region, double error) {
    if (!expectation) {
        return false;
    }
    for (uint32_t i = 0; i < expectation->scopes->len; i++) {
        const Scope *scope = &g_array_index(expectation->scopes, Scope, i);
        if (scope_holds(scope, region) && !(error > scope->ceiling)) {
            return true;
        }
    }
    return false;
}

// A file lists only the cases that were recorded. So what is known in the case that failed counts as known in
// its variations too.
bool is_known_failure(Trials *trials, const Variation *variation, Rule rule, double error) {
    const Expectation *own =
        trials->selection ? selection_expectation(trials->selection, variation->group, variation->width)
                          : NULL;
    if (!own && !variation->origin) {
        return false;
    }
    const Variant variant = variation_variant(trials, variation);
    const Region region = region_of(variation, &variant, rule);
    return lists_failure(own, &region, error) || lists_failure(variation->origin, &region, error);
}

static Verdict verdict_on(const Judged *judged, const uint64_t got[MAX_OUTPUTS], Source source) {
    Truths truths = subject_truths(&judged->subject, source, judged->in);
    Verdict verdict = judge(&judged->subject, judged->in, &truths, got);
    if (verdict.outcome == JUDGED_UNSURE) {
        truths = subject_truths(&judged->subject, BY_REFERENCE, judged->in);
        verdict = judge(&judged->subject, judged->in, &truths, got);
    }
    return verdict;
}

// `outputs` point to the first work-item's judged result in each output. The first item that is wrong stands
// for all.
static TrialResult read_result(const Variation *variation, const Variant *variant,
                               const uint8_t *const outputs[MAX_OUTPUTS], Source source) {
    const Judged judged = judged_of(variation, variant);
    const Subject *subject = &judged.subject;
    TrialResult result = {UNSETTLED};
    // The narrow form masks its arguments, so it cannot make a call with wider ones.
    if (variation->witness.narrowing && !narrowing_fits(&variant->subject, variant->scalar_positions,
                                                        judged.in, variation->witness.narrowing)) {
        return result;
    }
    for (size_t item = 0; item < variation_launch(variation).work_items; item++) {
        uint64_t got[MAX_OUTPUTS] = {0};
        bool has_poison = false;
        for (size_t k = 0; k < MIN(subject->output_count, MAX_OUTPUTS); k++) {
            const Format format = subject->output_formats[k];
            const uint64_t bits = value_at(outputs[k] + item * item_bytes(variation, format), format);
            has_poison = has_poison || bits == poison_of(format, FIRST_POISON);
            got[k] = with_true_negated(subject, k, variation->width, bits);
        }
        if (item > 0 && memcmp(got, result.got, sizeof got) == 0) {
            continue;
        }
        memcpy(result.got, got, sizeof got);
        result.verdict = verdict_on(&judged, got, source);
        // Where the spec permits any value, the poison still tells that none was written.
        const bool is_only_observed =
            result.verdict.outcome == JUDGED_PASS && result.verdict.observation != OBSERVED_NOTHING;
        if (result.verdict.outcome == JUDGED_FAIL || (has_poison && is_only_observed)) {
            return (TrialResult){WRONG, has_poison ? UNWRITTEN_VERDICT : result.verdict, {got[0], got[1]}};
        }
        result.showing = result.verdict.outcome == JUDGED_PASS ? RIGHT : UNSETTLED;
    }
    return result;
}

static uint32_t output_buffer(const Reproducer *reproducer, const Subject *subject, size_t output) {
    return (uint32_t)(reproducer->buffer_count - subject->output_count + output);
}

void try_variations(Trials *trials, const Variation *variations, size_t count, TrialResult *results) {
    if (count == 0) {
        return;
    }
    memset(results, 0, count * sizeof *results);
    const Launch each = variation_launch(variations);
    if (each.work_items != each.local_size || each.work_items > MOST_ITEMS_TO_REPEAT) {
        count = 1;
    }
    const Variant variant = variation_variant(trials, variations);
    const Subject *subject = &variant.subject;
    g_autoptr(Reproducer) reproducer = reproducer_of(trials, variations, count, &variant);
    g_autofree uint8_t *contents = trials->run(trials, reproducer);
    if (!contents) {
        return;
    }
    const Source source = count > 1 && trials->settings->screen != SCREEN_OFF ? BY_SCREEN : BY_REFERENCE;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *outputs[MAX_OUTPUTS] = {0};
        for (size_t k = 0; k < MIN(subject->output_count, MAX_OUTPUTS); k++) {
            const Format format = subject->output_formats[k];
            outputs[k] = contents + reproducer_offset(reproducer, output_buffer(reproducer, subject, k)) +
                         i * each.work_items * item_bytes(variations, format) +
                         judged_offset(&variations[i], format);
        }
        results[i] = read_result(&variations[i], &variant, outputs, source);
        const Verdict verdict = results[i].verdict;
        if (results[i].showing == WRONG &&
            is_known_failure(trials, &variations[i], verdict.rule, verdict.least_error)) {
            results[i].showing = UNSETTLED;
        }
    }
}

TrialResult try_variation(Trials *trials, const Variation *variation) {
    TrialResult result;
    try_variations(trials, variation, 1, &result);
    return result;
}

void describe_smallest(Trials *trials, const Variation *variation, const TrialResult *result,
                       Explanation *explanation) {
    const Variant variant = variation_variant(trials, variation);
    const Judged judged = judged_of(variation, &variant);
    const Subject *subject = &judged.subject;
    const Truths truths = subject_truths(subject, BY_REFERENCE, judged.in);
    Finding *smallest = &explanation->smallest;
    *smallest = (Finding){.present = true,
                          .lane = variation->lane,
                          .error = DOUBLE_NAN,
                          .witness = variation_witness(variation, &variant)};
    describe_values(subject, variation->width, judged.in, result->got, &truths, result->verdict, smallest);
    note_call(&variant, smallest);
    explanation->case_id = kept_text(case_name(variation->group, variation->width).text);
    Reproducer *reproducer = reproducer_of(trials, variation, 1, &variant);
    Check places[MAX_OUTPUTS];
    for (size_t k = 0; k < MIN(subject->output_count, MAX_OUTPUTS); k++) {
        const Format format = subject->output_formats[k];
        places[k] = (Check){output_buffer(reproducer, subject, k), judged_offset(variation, format),
                            variation_launch(variation).work_items, item_bytes(variation, format)};
    }
    check_outputs(reproducer, subject, smallest, places, variation->width, false);
    explanation->reproducer = reproducer;
}
