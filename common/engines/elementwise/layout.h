// Where a chunk's arguments and results lie in the device's buffers, and how its kernels are launched.
#pragma once

#include "common/check/packed.h"
#include "common/engines/elementwise/variant.h"
#include "common/opencl/round_trip.h"

// The place of the first output's offset among a launch's numbers.
enum { FIRST_OUTPUT_NUMBER = 3 };

typedef struct {
    Variant variant;
    size_t lanes;                 // Made and sent: a whole number of blocks.
    size_t launched[WIDTH_COUNT]; // Written by each width's kernel.
    size_t judged[WIDTH_COUNT];
    size_t argument_offsets[MAX_ARGUMENTS], input_bytes;
    size_t output_offsets[WIDTH_COUNT][MAX_OUTPUTS], output_strides[MAX_OUTPUTS], output_bytes;
    size_t width_bytes;   // Of one width's outputs, which lie together with their guards.
    size_t scratch_bytes; // After the outputs, for what a __global pointer points to.
    bool shares_caches;   // The device with the host.
} Layout;

Layout layout_of(const Job *job);
Layout layout_for(const Job *job, size_t inputs);
Launch layout_launch(const Layout *layout, const Job *job, Width width);

// It has a launch for every width.
RoundTrip layout_round_trip(const Layout *layout, const Job *job, Batch *batch, Batch *spare);

// Starts that trip.
void layout_queue(const Layout *layout, const Job *job, Batch *batch);

// Starts to take a block's arguments back from the other cores' caches, ahead of a store.
void layout_claim_block(const Layout *layout, size_t first_lane, uint8_t *input);

// Packs the block at `input`.
void layout_store_block(const Layout *layout, const ArgumentBlock *block, size_t first_lane, uint8_t *input);

static inline uint64_t layout_result(const Layout *layout, const uint8_t *output, Width width, size_t k,
                                     size_t lane) {
    return packed_at(layout->variant.subject.output_formats[k].bits,
                     output + layout->output_offsets[width][k], lane);
}
