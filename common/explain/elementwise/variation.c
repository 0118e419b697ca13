#include "common/explain/elementwise/variation.h"

#include "common/check/findings.h"
#include "common/engines/elementwise/narrow.h"
#include "common/engines/elementwise/notes.h"
#include "common/engines/elementwise/permitted.h"
#include "common/explain/elementwise/plain_kernel.h"
#include "common/explain/plain_source.h"

Variant variation_variant(Trials *trials, const Variation *variation) {
    g_strlcpy(trials->settings->build_options, variation->build_options, MAX_BUILD_OPTIONS);
    const uint32_t program =
        variation->composition ? PROGRAM_FIRST_COMPOSITION + variation->composition - 1 : PROGRAM_PLAIN;
    Variant variant = variant_of(variation->group, program, trials->settings);
    variant.subject = variant_subject(&variant, variation->width);
    return variant;
}

Arguments variation_arguments(const Variation *variation, const Variant *variant, uint32_t lane) {
    Arguments in = variation->lanes[lane];
    for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        in.bits[k] = variation_literals(variation) & ONLY(k)
                         ? variation->calls[variation->call].values.bits[k]
                     : variant->scalar_positions & ONLY(k) ? variation->lanes[variation->lane].bits[k]
                                                           : in.bits[k];
    }
    return in;
}

// Three lanes take four places, but for a load or a store that is not aligned.
static size_t places_of(const Variation *variation, Access access) {
    const Function *function = catalog_function(variation->group.function);
    const bool is_packed = function->access == access && !(function->traits & ALIGNED_ACCESS);
    return width_lanes(variation->width == V3 && !is_packed ? V4 : variation->width);
}

static void add_input(Reproducer *reproducer, const Variation *variations, size_t count,
                      const Variant *variant, size_t k) {
    const Type type = variant->subject.argument_types[k];
    const size_t places = variant->scalar_positions & ONLY(k) ? 1 : places_of(variations, LOADS);
    const size_t each = variations->work_items * places, bytes = format_bytes(type_format(type));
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

static bool reduces(const Variation *variation) {
    return catalog_function(variation->group.function)->result->reduces;
}

// Between the judged results of one work-item and the next.
static size_t item_bytes(const Variation *variation, Format format) {
    return variation->call_count * (reduces(variation) ? 1 : places_of(variation, STORES)) *
           format_bytes(format);
}

static size_t judged_offset(const Variation *variation, Format format) {
    return reduces(variation)
               ? 0
               : (variation->call * places_of(variation, STORES) + variation->lane) * format_bytes(format);
}

// The outputs are its last buffers.
static Reproducer *reproducer_of(Trials *trials, const Variation *variations, size_t count,
                                 const Variant *variant) {
    g_autofree char *text = plain_kernel_text(variations, variant, trials->settings);
    Reproducer *reproducer = reproducer_new(plain_source(variations->group, trials->settings, text), "test",
                                            variations->group, trials->settings);
    const Launch launch = {count * variations->work_items, variations->local_size};
    g_array_append_val(reproducer->launches, launch);
    for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        if (loaded_positions(variations, variant) & ONLY(k)) {
            add_input(reproducer, variations, count, variant, k);
        }
    }
    for (size_t k = 0; k < variant->subject.output_count && k < MAX_OUTPUTS; k++) {
        const size_t bytes = launch.work_items * item_bytes(variations, variant->subject.output_formats[k]);
        reproducer_add_buffer(reproducer, (KernelBuffer){output_names[k], bytes, true});
    }
    return reproducer;
}

static Subject subject_for(const Variation *variation, const Variant *variant) {
    Subject subject = variant->subject;
    subject.calls.inputs = takes_whole_vectors(subject.outputs[0]) ? variation->lanes : NULL;
    return subject;
}

static Attempt judge_attempt(const Subject *subject, Arguments in, Attempt attempt, Source source) {
    const Truths truths = subject_truths(subject, source, in);
    attempt.verdict = judge(subject, in, &truths, attempt.got);
    attempt.showing = attempt.verdict.outcome == JUDGED_FAIL   ? WRONG
                      : attempt.verdict.outcome == JUDGED_PASS ? RIGHT
                                                               : UNSETTLED;
    return attempt;
}

// The first work-item that is wrong, from its first result in each output. A wrong result that is the poison
// is taken as unwritten.
static Attempt read_attempt(const Variation *variation, const Variant *variant,
                            const uint8_t *const results[MAX_OUTPUTS], Source source) {
    const Subject own = subject_for(variation, variant), *subject = &own;
    const Arguments in =
        in_its_call(subject, variation_arguments(variation, variant, variation->lane), variation->lane);
    Attempt attempt = {UNSETTLED};
    const Narrowing narrowing = variation->calls[variation->call].narrowing;
    for (size_t item = 0; item < variation->work_items && attempt.showing != WRONG &&
                          (!narrowing || narrowing_fits(variant, in, narrowing));
         item++) {
        Attempt read = {UNSETTLED};
        bool poisoned = false;
        for (size_t k = 0; k < subject->output_count && k < MAX_OUTPUTS; k++) {
            const Format format = subject->output_formats[k];
            const uint64_t bits = value_at(results[k] + item * item_bytes(variation, format), format);
            poisoned = poisoned || bits == poison_of(format, FIRST_POISON);
            read.got[k] = with_true_negated(subject, k, variation->width, bits);
        }
        if (item == 0 || memcmp(read.got, attempt.got, sizeof read.got) != 0) {
            attempt = judge_attempt(subject, in, read, source);
            attempt = attempt.verdict.outcome == JUDGED_UNSURE
                          ? judge_attempt(subject, in, read, BY_REFERENCE)
                          : attempt;
            attempt.verdict = poisoned && attempt.showing == WRONG ? UNWRITTEN_VERDICT : attempt.verdict;
        }
    }
    return attempt;
}

void variations_run(Trials *trials, const Variation *variations, size_t count, Attempt *attempts) {
    const Variant variant = variation_variant(trials, variations);
    const Subject *subject = &variant.subject;
    g_autoptr(Reproducer) reproducer = reproducer_of(trials, variations, count, &variant);
    g_autofree uint8_t *contents = trials->run(trials, reproducer);
    const Source source = count > 1 && trials->settings->screen != SCREEN_OFF ? BY_SCREEN : BY_REFERENCE;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *results[MAX_OUTPUTS] = {0};
        for (uint32_t k = 0; contents && k < subject->output_count && k < MAX_OUTPUTS; k++) {
            const Format format = subject->output_formats[k];
            results[k] = contents +
                         reproducer_offset(reproducer,
                                           reproducer->buffer_count - (uint32_t)subject->output_count + k) +
                         i * variations->work_items * item_bytes(variations, format) +
                         judged_offset(&variations[i], format);
        }
        attempts[i] =
            contents ? read_attempt(&variations[i], &variant, results, source) : (Attempt){UNSETTLED};
    }
}

// As few lanes as say the same.
static Witness witness_of(const Variation *variation, const Variant *variant) {
    const Literal *call = &variation->calls[variation->call];
    const bool has_shape = variation->work_items > 1 && variation->group.form == FORM_BUFFER;
    Witness witness = {width_lanes(variation->width),
                       .literal_positions = call->positions,
                       .narrowing = call->narrowing,
                       .composition = variation->composition,
                       .work_items = has_shape ? variation->work_items : 0,
                       .local_size = has_shape ? variation->local_size : 0};
    for (uint32_t lane = 0; lane < witness.lane_count; lane++) {
        witness.lanes[lane] = variation_arguments(variation, variant, lane);
    }
    // Of two lanes only the first is judged.
    while (witness.lane_count > (variation->lane ? 3 : 1) &&
           memcmp(&witness.lanes[witness.lane_count - 1], &witness.lanes[witness.lane_count - 2],
                  sizeof(Arguments)) == 0) {
        witness.lane_count--;
    }
    return witness;
}

void variation_describe(Trials *trials, const Variation *variation, const Attempt *attempt,
                        Explanation *explanation) {
    const Variant variant = variation_variant(trials, variation);
    const Subject own = subject_for(variation, &variant), *subject = &own;
    const Arguments in =
        in_its_call(subject, variation_arguments(variation, &variant, variation->lane), variation->lane);
    const Truths truths = subject_truths(subject, BY_REFERENCE, in);
    Finding *smallest = &explanation->smallest;
    *smallest = (Finding){.present = true,
                          .lane = variation->lane,
                          .error = DOUBLE_NAN,
                          .witness = witness_of(variation, &variant)};
    describe_values(subject, variation->width, in, attempt->got, &truths, attempt->verdict, smallest);
    note_call(&variant, smallest);
    explanation->case_id = kept_text(case_name(variation->group, variation->width).text);
    Reproducer *reproducer = reproducer_of(trials, variation, 1, &variant);
    Check places[MAX_OUTPUTS];
    for (uint32_t k = 0; k < subject->output_count && k < MAX_OUTPUTS; k++) {
        const Format format = subject->output_formats[k];
        places[k] =
            (Check){reproducer->buffer_count - (uint32_t)subject->output_count + k,
                    judged_offset(variation, format), variation->work_items, item_bytes(variation, format)};
    }
    check_outputs(reproducer, subject, smallest, places, variation->width, false);
    explanation->reproducer = reproducer;
}
