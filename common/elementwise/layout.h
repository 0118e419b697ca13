// Where a chunk's arguments and results lie in the device's buffers, and how its kernels are launched.
#pragma once

#include "common/device/batch.h"
#include "common/elementwise/variant.h"

// Poison after each output, which a write past the end spoils.
enum { GUARD_BYTES = 1024 };

// The place of the first output's offset among a launch's numbers.
enum { FIRST_OUTPUT_NUMBER = 3 };

typedef struct {
    Variant variant;
    size_t lanes;                 // Made and sent: a whole number of blocks.
    size_t launched[WIDTH_COUNT]; // Written by each width's kernel.
    size_t judged[WIDTH_COUNT];
    size_t argument_offsets[MAX_ARGUMENTS], input_bytes;
    size_t output_offsets[WIDTH_COUNT][MAX_OUTPUTS], output_strides[MAX_OUTPUTS], output_bytes;
    size_t scratch_bytes; // After the outputs, for what a __global pointer points to.
    bool shares_caches;   // The device with the host.
} Layout;

Layout layout_of(const Job *job);
Layout layout_for(const Job *job, size_t inputs);
Launch layout_launch(const Layout *layout, const Job *job, Width width);

// Sends the batch's input, runs every width and fetches the results, without waiting.
void layout_queue(const Layout *layout, const Job *job, Batch *batch, uint8_t poison);

// Starts to take a block's arguments back from the other cores' caches, ahead of a store.
void layout_claim_block(const Layout *layout, size_t first_lane, uint8_t *input);

// Between a block and the packed arguments at `input`.
void layout_store_block(const Layout *layout, const ArgumentBlock *block, size_t first_lane, uint8_t *input);
void layout_load_block(const Layout *layout, ArgumentBlock *block, size_t first_lane, const uint8_t *input);

#define EVERY_BYTE UINT64_C(0x0101010101010101)

static inline uint64_t poison_of(Format format, uint8_t byte) {
    return EVERY_BYTE * byte & all_bits(format);
}

static inline size_t format_bytes(Format format) {
    return (size_t)format.bits / 8;
}

LANE uint64_t packed_at(int32_t bits, const void *packed, size_t lane) {
    return bits == 32   ? ((const uint32_t *)packed)[lane]
           : bits == 64 ? ((const uint64_t *)packed)[lane]
           : bits == 16 ? ((const uint16_t *)packed)[lane]
                        : ((const uint8_t *)packed)[lane];
}

static inline Arguments layout_arguments(const Layout *layout, const uint8_t *input, size_t lane) {
    Arguments in = {{0}};
    for (size_t k = 0; k < layout->variant.subject.arity && k < MAX_ARGUMENTS; k++) {
        in.bits[k] = packed_at(layout->variant.subject.argument_formats[k].bits,
                               input + layout->argument_offsets[k], lane);
    }
    return in;
}

static inline uint64_t layout_result(const Layout *layout, const uint8_t *output, Width width, size_t k,
                                     size_t lane) {
    return packed_at(layout->variant.subject.output_formats[k].bits,
                     output + layout->output_offsets[width][k], lane);
}

LANE void store_packed(int32_t bits, void *packed, size_t lane, uint64_t value) {
    if (bits == 64) {
        ((uint64_t *)packed)[lane] = value;
    } else if (bits == 32) {
        ((uint32_t *)packed)[lane] = (uint32_t)value;
    } else if (bits == 16) {
        ((uint16_t *)packed)[lane] = (uint16_t)value;
    } else {
        ((uint8_t *)packed)[lane] = (uint8_t)value;
    }
}

// Calls body(bits, ...) with the size as a constant.
#define WITH_CONSTANT_SIZE(bits, body, ...) \
    ((bits) == 32   ? body(32, __VA_ARGS__) \
     : (bits) == 64 ? body(64, __VA_ARGS__) \
     : (bits) == 16 ? body(16, __VA_ARGS__) \
                    : body(8, __VA_ARGS__))
