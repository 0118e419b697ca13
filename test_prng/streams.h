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

// That of one stream of a chunk. The job needs only its group, its seed and its numbers.
State chunk_start(Job job, size_t stream);

// After one jump of the form's kind.
State jumped_state(Group group, State state);

// As in " from 0x1,0x2".
void append_state(GString *text, Group group, State state);

// Fills in the whole output.
void streams_expect(const Streams *streams, uint8_t *want);

// Neighbouring rows jump a different number of times, as work-items do to part their streams.
static inline uint32_t stream_jumps(size_t stream) {
    return (uint32_t)(stream / ROW_LANES % MOST_JUMPS) + 1;
}
