// The engine for rows whose `detail` is a Generator. An input is one call of it.
#pragma once

#include "common/catalog/engine.h"
#include "reference/prng/generator.h"

typedef enum {
    IN_PRIVATE,
    IN_GLOBAL,
    IN_LOCAL,
    SEEDED,
    JUMPED,
    LONG_JUMPED,
    PERSISTENT,
    ONE_STREAM,
    TO_FLOAT,
    TO_DOUBLE,
    GENERATOR_FORMS
} GeneratorForm;

enum {
    STREAM_OUTPUTS_EXPONENT = 6, // Every stream ends with 2^6 calls whose outputs are stored.
    STREAM_OUTPUTS = 1 << STREAM_OUTPUTS_EXPONENT,
    PIECE_SKIP_EXPONENT = 12, // Before those, a piece of the one stream makes 2^12 more.
    MOST_JUMPS = 3
};

extern const Engine generator_engine;

uint64_t generator_chunk_inputs(Group group, const Settings *settings);

static inline const Generator *generator_of(Group group) {
    return catalog_function(group.function)->detail;
}

static inline uint32_t skipped_calls(Group group) {
    return group.form == ONE_STREAM ? 1 << PIECE_SKIP_EXPONENT : 0;
}

static inline uint32_t stream_calls(Group group) {
    return skipped_calls(group) + STREAM_OUTPUTS;
}

static inline bool is_jumped(Group group) {
    return group.form == JUMPED || group.form == LONG_JUMPED;
}

// Buffers hold rows of cells, a cell for each stream. The input has a row for each state word. So has the
// output, and then one for each stored call.
static inline Type cell_type(Group group) {
    return group.form == SEEDED || group.form == TO_DOUBLE ? TYPE_ULONG : group.type;
}

static inline size_t cell_bytes(Group group) {
    return cell_type(group) == TYPE_ULONG ? sizeof(uint64_t) : sizeof(uint32_t);
}

static inline size_t output_rows(Group group) {
    return generator_of(group)->recurrence->words + STREAM_OUTPUTS;
}
