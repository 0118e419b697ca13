// What a tally keeps of single calls.
#pragma once

#include "common/check/checker.h"
#include "reference/judge.h"

#define UNWRITTEN_VERDICT \
    ((Verdict){JUDGED_FAIL, RULE_UNWRITTEN, OBSERVED_NOTHING, DOUBLE_INFINITY, DOUBLE_INFINITY})

// A vector's true is -1, and is judged as 1. This turns either into the other.
static inline uint64_t with_true_negated(const Subject *subject, size_t output, Width width, uint64_t bits) {
    const bool negated = subject->outputs[output]->result == ROLE_BOOLEAN && width != V1;
    return (negated ? 0 - bits : bits) & all_bits(subject->output_formats[output]);
}

// The lanes of a call that the chunk has: the device screen's come without their neighbours.
static inline size_t known_lanes(const Chunk *chunk, Width width) {
    return chunk->places ? 1 : width_lanes(width);
}

static inline size_t first_of_call(const Chunk *chunk, Width width, size_t lane) {
    return chunk->places ? lane : lane - lane % width_lanes(chunk->origin.witness.padded ? V4 : width);
}

// Sets the finding's arguments, results and verdict.
void describe_values(const Subject *subject, Width width, Arguments in, const uint64_t *got,
                     const Truths *exact, Verdict verdict, Finding *finding);

// All but the note. Its witness is the whole call.
Finding describe_call(const Chunk *chunk, Width width, size_t lane, const Truths *exact, Verdict verdict);
