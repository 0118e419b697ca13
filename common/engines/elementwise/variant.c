#include "common/engines/elementwise/variant.h"

#include "common/catalog/build_options.h"
#include "common/catalog/group_rules.h"
#include "common/engines/elementwise/literals.h"
#include "common/engines/elementwise/narrow.h"
#include "reference/requirements.h"

enum { NESTED_CALLS = 4, WIDEST_VECTOR_BYTES = 128 };

static uint32_t calls_an_item(Group group, uint32_t program) {
    switch (group.form) {
    case FORM_LITERAL:
        return program >= PROGRAM_FIRST_SHORT_PAGE ? SHORT_PAGE_CALLS : BLOCK_ROWS;
    case FORM_NARROW:
        return narrowings_of(group.type).count;
    case FORM_NESTED:
        return NESTED_CALLS;
    default:
        return 1;
    }
}

Variant variant_of(Group group, uint32_t program, const Settings *settings) {
    const Function *function = catalog_function(group.function);
    const bool optimised = !group_has_option(group, settings, "-cl-opt-disable");
    const Definition *result = function->fused && group_enables_mad(group, settings)
                                   ? function->fused
                                   : required_result(function->result, group.form == FORM_BUFFER, optimised);
    Variant variant = {.subject = subject_of(result, function->stored, group.type),
                       .inputs = function->inputs,
                       .scalar_positions = function->always_scalar |
                                           (group.form == FORM_SCALAR ? function->scalar_overload : 0) |
                                           (group.form == FORM_SCALAR_FIRST ? ONLY(0) : 0),
                       .count_positions = function->count_positions,
                       .per_item = calls_an_item(group, program),
                       .padded = program == PROGRAM_PADDED};
    if (group.form == FORM_NESTED && program >= PROGRAM_FIRST_COMPOSITION) {
        const Composition *composition = &function->compositions[program - PROGRAM_FIRST_COMPOSITION];
        variant = (Variant){.subject = subject_of(composition->definition, NULL, group.type),
                            .composition = composition->expression,
                            .composition_number = program - PROGRAM_FIRST_COMPOSITION + 1,
                            .inputs = composition->inputs,
                            .count_positions = composition->count_positions,
                            .per_item = 1};
    }
    // Clang folds operators and casts, and leaves calls of functions alone.
    variant.hides_literals = settings->route == VIA_SPIRV && !settings->impl.given &&
                             (function->expression || (function->traits & IS_CAST));
    variant.subject.rules = group_rules(group, settings);
    // An --impl function takes a private pointer, whatever the form.
    if (group.form >= FORM_GLOBAL && group.form <= FORM_GENERIC && !settings->impl.given) {
        variant.space = (Space)(GLOBAL_SPACE + group.form - FORM_GLOBAL);
    }
    // PoCL keeps a whole group's private variables on its stack, which unoptimised or unknown code may
    // overflow.
    const bool is_lean =
        variant.per_item == 1 && !settings->impl.given && group.form != FORM_CONSTANT && optimised;
    variant.local_size = is_lean && is_cpu(&settings->device)
                             ? LOCAL_SIZE_ON_A_CPU
                             : USUAL_LOCAL_SIZE / MIN(variant.per_item, NESTED_CALLS);
    while ((group.form == FORM_LOCAL || group.form == FORM_GENERIC) && variant.local_size > 1 &&
           (uint64_t)variant.local_size * WIDEST_VECTOR_BYTES * 2 * (function->access ? PLACES_A_CALL : 1) >
               settings->device.capabilities.local_memory) {
        variant.local_size /= 2;
    }
    return variant;
}

ValueList variant_specials(const Variant *variant, const Function *function, size_t position) {
    const Subject *subject = &variant->subject;
    const ValueList usual = special_values(subject, position, variant->count_positions & ONLY(position));
    if (!function->add_specials || position > 0) {
        return usual;
    }
    ValueList list = {0};
    function->add_specials(subject, &list);
    for (uint64_t i = 0; i < usual.count; i++) {
        value_list_add(&list, subject->argument_formats[0], usual.bits[i]);
    }
    return list;
}

void variant_grid(const Variant *variant, const Function *function, InputKind kind, Stream *stream) {
    const Subject *subject = &variant->subject;
    stream->kind = STREAM_GRID;
    stream->arity = subject->arity;
    stream->scalar_positions = variant->scalar_positions;
    for (size_t k = 0; k < subject->arity; k++) {
        const Format format = subject->argument_formats[k];
        ValueList *list = &stream->lists[k];
        if (kind != INPUTS_EXHAUSTIVE) {
            *list = variant_specials(variant, function, k);
        } else if ((function->traits & EXPONENT_SATURATES) && subject->type == TYPE_HALF &&
                   !is_real(format)) {
            *list = telling_exponents(subject, k);
        } else {
            list->every_pattern = true;
            list->count = format.bits < 64 ? UINT64_C(1) << format.bits : UINT64_MAX;
        }
    }
}

static StreamKind drawn_as(InputKind kind) {
    switch (kind) {
    case INPUTS_EDGES:
        return STREAM_EDGES;
    case INPUTS_CROSSINGS:
        return STREAM_CROSSINGS;
    case INPUTS_CUT_OFFS:
        return STREAM_CUT_OFFS;
    case INPUTS_HIGH_WORDS:
        return STREAM_HIGH_WORDS;
    case INPUTS_POWERS:
        return STREAM_POWERS;
    case INPUTS_DIVISORS:
        return STREAM_DIVISORS;
    case INPUTS_RELATED_WORDS:
        return STREAM_RELATED_WORDS;
    default:
        return STREAM_AIMED;
    }
}

void job_stream(const Job *job, const Variant *variant, Stream *stream) {
    const Function *function = catalog_function(job->group.function);
    const Segment *segment = &job->segment;
    const Subject *subject = &variant->subject;
    const bool has_literals = job->group.form == FORM_LITERAL;
    *stream =
        (Stream){.arity = subject->arity,
                 .format = subject->format,
                 .scalar_positions = variant->scalar_positions,
                 .result_format = subject->output_formats[0],
                 .aim_first = function->aim_first,
                 .subject = *subject,
                 .avoids_undefined = (function->traits & MAY_OVERFLOW) && segment->kind != INPUTS_LISTED};
    memcpy(stream->argument_formats, subject->argument_formats, sizeof stream->argument_formats);
    memcpy(stream->ranges, segment->ranges, sizeof stream->ranges);
    if (job->group.form == FORM_NARROW) {
        stream->narrowed_positions = narrowed_positions(subject, variant->scalar_positions);
        literal_page(job, variant, stream->literals);
    }
    if (segment->kind == INPUTS_SPECIAL || segment->kind == INPUTS_EXHAUSTIVE) {
        variant_grid(variant, function, segment->kind, stream);
        return;
    }
    if (segment->kind == INPUTS_LISTED) {
        stream->kind = STREAM_LISTED;
        stream->listed = job->listed;
        stream->listed_count = job_inputs(job);
        return;
    }
    stream->key = stream_key(segment->seed, function_inputs_name(function), subject->type,
                             form_name(job->group), segment->number);
    stream_deal_slots(stream->slots, MIX_SLOTS, variant->inputs);
    if (has_literals || segment->kind == INPUTS_RELATED_WORDS) {
        variant_grid(variant, function, INPUTS_SPECIAL, stream);
    }
    if (has_literals) {
        literal_page(job, variant, stream->literals);
    }
    // A family's aim is lost once a literal replaces the argument that it was solved against.
    if (has_literals && is_real(subject->format) &&
        subject->argument_types[subject->arity - 1] == subject->type) {
        stream_deal_slots(stream->slots, MIX_SLOTS / 2, variant->inputs);
        stream_deal_slots(stream->slots + MIX_SLOTS / 2, MIX_SLOTS / 2, literal_partner_inputs);
    }
    stream->kind = drawn_as(segment->kind);
    if (stream->kind == STREAM_EDGES) {
        stream->edges = edges_of(subject, variant->inputs);
    }
}
