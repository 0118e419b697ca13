// The streams of one chunk: where they start, and what they must give.
#pragma once

#include "test_prng/engine.h"

typedef struct {
    const Job *job;
    uint32_t count; // A multiple of ROW_LANES.
    State *inputs;  // What the kernel is given: a state, or a seed in the first word. Free it.
} Streams;

Streams streams_of(const Job *job);

// The stream's first state: after seeding, and before any jump.
State streams_start(const Streams *streams, size_t stream);

// Fills in the whole output.
void streams_expect(const Streams *streams, uint8_t *want);

// Neighbouring rows jump a different number of times, as work-items do to part their streams.
static inline uint32_t stream_jumps(size_t stream) {
    return (uint32_t)(stream / ROW_LANES % MOST_JUMPS) + 1;
}
