// For engines whose whole output is known bit for bit and is the same at every width.
#pragma once

#include "common/check/packed.h"
#include "common/opencl/reproducer.h"

// Each callback gets `context` first.
typedef struct {
    void *context;
    size_t input_bytes;
    size_t values; // In the output.
    Type type;     // Of each. Under 32 bits, some value is sure to look like the poison.
    void (*put_input)(void *context, void *input);
    // Fills in the right output. It is called once, while the device works.
    void (*expect)(void *context, uint8_t *want);
    void (*add_launches)(void *context, Width width, GArray *launches);
    // The input of the chunk that a value belongs to. Several may share one.
    uint64_t (*input_of)(void *context, size_t value);
    // Completes a finding that will be shown. It may use `spare`.
    void (*describe)(void *context, Batch *spare, Width width, size_t value, Finding *finding);
} Comparison;

// The work of Engine.finish.
void compare_chunk(const Comparison *comparison, Batch *batch, Batch *spare, const Job *job,
                   Tally tallies[WIDTH_COUNT]);

// The work of Engine.describe, but for the tiles. Returns the chunk's input to make them of. Free it.
uint8_t *compare_describe(const Comparison *comparison, Reproducer *reproducer, const Job *job,
                          const Finding *finding);

// Halves the count, but not below `least`, until that many items fit one of the device's buffers.
uint64_t items_that_fit(const Settings *settings, uint64_t count, uint64_t least, size_t item_bytes);
