// One round trip to the device and what it must leave in the output: all that a reproducer needs of an
// engine. The kernel is job_source's, and the output starts as poison.
#pragma once

#include "common/catalog/engine.h"
#include "common/device/batch.h"

// Values that repeat until they fill `count` elements of the input.
typedef struct {
    size_t offset, count;
    Type type;
    GArray *values; // Of uint64_t.
} Tile;

// Bit patterns, both ends included.
typedef struct {
    uint64_t least, most;
} Span;

// `count` elements of the output, `stride` bytes apart, each of which must lie in one of the spans.
typedef struct {
    size_t offset, count, stride;
    Value want;
    uint64_t ignored_bits; // They may differ from `want`.
    GArray *permitted;     // Of Span.
} Check;

typedef struct Reproducer {
    Job job; // At one width.
    size_t input_bytes, output_bytes;
    uint8_t poison;
    GArray *tiles;    // Input that none covers is zero.
    GArray *launches; // Of Launch, run in order.
    GArray *checks;
} Reproducer;

Reproducer reproducer_new(const Job *job);
void reproducer_clear(Reproducer *reproducer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reproducer, reproducer_clear)

// Repeats the `period` packed values at `packed`. Keep the period short, since the reproducer lists them.
void reproducer_add_tile(Reproducer *reproducer, size_t offset, size_t count, Type type, const void *packed,
                         size_t period);

// A check of one element that permits `want` alone. The result is good until the next call.
Check *reproducer_add_check(Reproducer *reproducer, size_t offset, Value want);
