#include "common/engines/elementwise/layout.h"

#ifdef __x86_64__
#include <emmintrin.h>
#endif

Layout layout_of(const Job *job) {
    return layout_for(job, job_inputs(job));
}

static size_t end_of_judged(const Segment *segment, size_t inputs) {
    if (segment->judged_lanes) {
        return segment->first_judged + segment->judged_lanes;
    }
    // One listed input is judged in every row where each row has other literals.
    return segment->program == PROGRAM_LISTED_LITERAL ? BLOCK_LANES : inputs;
}

Layout layout_for(const Job *job, size_t inputs) {
    Layout layout = {.variant = variant_of(job->group, job->segment.program, job->settings),
                     .shares_caches = is_cpu(&job->settings->device)};
    const Variant *variant = &layout.variant;
    const Subject *subject = &variant->subject;
    const size_t granule = (size_t)ROW_LANES * variant->local_size * variant->per_item;
    const size_t judged = end_of_judged(&job->segment, inputs);
    layout.lanes = round_up(inputs, job->segment.work_items ? BLOCK_LANES : MAX(granule, BLOCK_LANES));
    if (layout.lanes > round_up(job->segment.chunk_inputs, LAUNCH_GRANULE) &&
        job->segment.kind != INPUTS_LISTED) {
        layout.lanes = round_up(inputs, LAUNCH_GRANULE); // The device has little memory.
    }
    // Constant memory is loaded in place, from addresses that are odd unless they must be aligned.
    if (variant->space == CONSTANT_SPACE &&
        !(catalog_function(job->group.function)->traits & ALIGNED_ACCESS)) {
        layout.input_bytes = format_bytes(subject->argument_formats[0]);
    }
    for (size_t k = 0; k < subject->arity; k++) {
        layout.argument_offsets[k] = layout.input_bytes;
        layout.input_bytes += layout.lanes * format_bytes(subject->argument_formats[k]);
    }
    FOR_EACH_WIDTH (width, job->widths) {
        const size_t shaped = job->segment.work_items * lanes_a_call(variant, width);
        layout.launched[width] = shaped ? shaped : layout.lanes;
        layout.judged[width] = MIN(judged, layout.launched[width]);
        for (size_t k = 0; k < subject->output_count; k++) {
            layout.output_offsets[width][k] = layout.output_bytes;
            layout.output_strides[k] = layout.lanes * format_bytes(subject->output_formats[k]) + GUARD_BYTES;
            layout.output_bytes += layout.output_strides[k];
        }
    }
    layout.width_bytes = layout.output_strides[0] + layout.output_strides[1];
    if (variant->space == GLOBAL_SPACE || variant->space == GENERIC_SPACE) {
        const Access access = catalog_function(job->group.function)->access;
        const Format pointee = access == LOADS ? subject->argument_formats[0]
                                               : subject->output_formats[subject->output_count - 1];
        layout.scratch_bytes = layout.lanes / 3 * 4 * (access ? PLACES_A_CALL : 1) * format_bytes(pointee);
    }
    return layout;
}

Launch layout_launch(const Layout *layout, const Job *job, Width width) {
    const size_t *in = layout->argument_offsets;
    const size_t *out = layout->output_offsets[width];
    const uint32_t item_lanes = (uint32_t)lanes_a_call(&layout->variant, width) * layout->variant.per_item;
    return (Launch){layout->launched[width] / item_lanes,
                    job->segment.work_items ? job->segment.local_size : layout->variant.local_size,
                    {(uint32_t)in[0], (uint32_t)in[1], (uint32_t)in[2], (uint32_t)out[0], (uint32_t)out[1],
                     (uint32_t)layout->output_bytes,
                     (uint32_t)(out[0] + layout->output_strides[0] - sizeof(uint64_t)), job_sharer(job)},
                    layout->variant.space == CONSTANT_SPACE ? layout->input_bytes : 0,
                    // A launch shape is itself under test.
                    .item_lanes = job->segment.work_items ? 0 : item_lanes};
}

RoundTrip layout_round_trip(const Layout *layout, const Job *job, Batch *batch, Batch *spare) {
    RoundTrip trip = {batch, spare, layout->input_bytes, layout->output_bytes, layout->scratch_bytes};
    FOR_EACH_WIDTH (width, job->widths) {
        round_trip_add_launch(&trip, width, layout_launch(layout, job, width));
    }
    return trip;
}

void layout_queue(const Layout *layout, const Job *job, Batch *batch) {
    const RoundTrip trip = layout_round_trip(layout, job, batch, NULL);
    round_trip_start(&trip);
}

LANE void pack(int32_t bits, const uint64_t *restrict lanes, void *restrict packed) {
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        store_packed(bits, packed, i, lanes[i]);
    }
}

// A GPU reads these bytes next, so fetching their old contents into the cache would only stall the host.
LANE void write_past_cache(uint8_t *to, const uint8_t *from, size_t bytes) {
#ifdef __x86_64__
    for (size_t i = 0; i < bytes; i += sizeof(__m128i)) {
        _mm_stream_si128((__m128i *)(to + i), *(const __m128i *)(from + i));
    }
#else
    memcpy(to, from, bytes);
#endif
}

// Not VECTORISED, whose instruction sets lack the prefetch for writing.
void layout_claim_block(const Layout *layout, size_t first_lane, uint8_t *input) {
    for (size_t k = 0; layout->shares_caches && k < layout->variant.subject.arity; k++) {
        const size_t bytes = format_bytes(layout->variant.subject.argument_formats[k]);
        for (size_t i = 0; i < BLOCK_LANES * bytes; i += 64) {
            __builtin_prefetch(input + layout->argument_offsets[k] + first_lane * bytes + i, 1);
        }
    }
}

VECTORISED void layout_store_block(const Layout *layout, const ArgumentBlock *block, size_t first_lane,
                                   uint8_t *input) {
    for (size_t k = 0; k < layout->variant.subject.arity; k++) {
        const Format format = layout->variant.subject.argument_formats[k];
        uint8_t *to = input + layout->argument_offsets[k] + first_lane * format_bytes(format);
        _Alignas(64) uint8_t packed[sizeof block->bits[k]];
        const bool direct = layout->shares_caches || layout->variant.space == CONSTANT_SPACE;
        WITH_CONSTANT_SIZE(format.bits, pack, block->bits[k], direct ? to : packed);
        if (!direct) {
            write_past_cache(to, packed, BLOCK_LANES * format_bytes(format));
        }
    }
}
