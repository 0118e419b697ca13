// One round trip to the device and what it must leave in its buffers: all that a stand-alone program needs.
#pragma once

#include "common/catalog/engine.h"
#include "common/opencl/batch.h"

enum { MAX_BUFFERS = MAX_ARGUMENTS + MAX_OUTPUTS };

// An argument of the kernel. An output starts as poison, and an input as zeros.
typedef struct {
    const char *name;
    size_t bytes;
    bool is_output;
} KernelBuffer;

// Values that repeat until they fill `count` elements of a buffer.
typedef struct {
    uint32_t buffer;
    size_t offset, count;
    Type type;
    GArray *values; // Of uint64_t.
} Tile;

// Bit patterns, both ends included.
typedef struct {
    uint64_t least, most;
} Span;

// `count` elements of a buffer, `stride` bytes apart, each of which must lie in one of the spans.
typedef struct {
    uint32_t buffer;
    size_t offset, count, stride;
    Value want;
    uint64_t ignored_bits; // They may differ from `want`.
    GArray *permitted;     // Of Span.
} Check;

struct Reproducer {
    char *source, *options;
    const char *kernel;
    KernelBuffer buffers[MAX_BUFFERS];
    uint32_t buffer_count;
    bool takes_numbers; // After its buffers, as batch.h has it.
    Route route;
    uint8_t poison;
    GArray *tiles;
    GArray *launches; // Of Launch, run in order.
    GArray *checks;
};

// It takes the source.
Reproducer *reproducer_new(char *source, const char *kernel, Group group, const Settings *settings);
void reproducer_free(Reproducer *reproducer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reproducer, reproducer_free)

// Returns its number.
uint32_t reproducer_add_buffer(Reproducer *reproducer, KernelBuffer buffer);

// Those of a job's own kernel, which get these numbers.
enum { JOB_INPUT, JOB_OUTPUT };
void reproducer_add_job_buffers(Reproducer *reproducer, size_t input_bytes, size_t output_bytes);

// Repeats the `period` packed values at `packed`. Keep the period short, since the reproducer lists them.
void reproducer_add_tile(Reproducer *reproducer, Tile tile, const void *packed, size_t period);

// A check of one element that permits `want` alone. The result is good until the next call.
Check *reproducer_add_check(Reproducer *reproducer, uint32_t buffer, size_t offset, Value want);

// A check that the guard at this offset of a job's output is still poison.
void reproducer_add_guard(Reproducer *reproducer, size_t offset);

// What the buffer holds before the first launch. Free it.
uint8_t *reproducer_contents(const Reproducer *reproducer, uint32_t buffer);

// Whether the buffers, which lie one after another, meet every check.
bool reproducer_passes(const Reproducer *reproducer, const uint8_t *contents);

// Where the buffer starts when they lie one after another.
size_t reproducer_offset(const Reproducer *reproducer, uint32_t buffer);
