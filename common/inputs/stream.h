// A stream of inputs, in which block b is a pure function of the stream and b. It needs no
// device, and is the same on every host.
#pragma once

#include "common/inputs/edges.h"
#include "common/inputs/specials.h"

typedef enum {
    STREAM_GRID,
    STREAM_AIMED,
    STREAM_LISTED,
    STREAM_EDGES,
    STREAM_CROSSINGS,
    STREAM_CUT_OFFS,
    STREAM_HIGH_WORDS,
    STREAM_POWERS,
    STREAM_DIVISORS,
    STREAM_RELATED_WORDS
} StreamKind;

// The arguments that one row of each block has as literals, or how it narrows them.
typedef struct {
    uint32_t positions;
    Arguments values;
    Narrowing narrowing;
} Literal;

typedef struct {
    StreamKind kind;
    size_t arity;
    Format format, argument_formats[MAX_ARGUMENTS];
    uint32_t scalar_positions;   // These arguments are constant over each row.
    Range ranges[MAX_ARGUMENTS]; // Values outside are folded into them.
    // A grid is the cross product of the lists. An aimed stream with literals draws on them too.
    ValueList lists[MAX_ARGUMENTS];
    uint64_t key;
    Format result_format;
    const Family *slots[MIX_SLOTS];
    Literal literals[BLOCK_ROWS];
    uint32_t narrowed_positions;
    AimFirst *aim_first; // Or NULL.
    // Lanes past the last repeat the list.
    const Arguments *listed;
    uint64_t listed_count;
    EdgeList edges;
    Subject subject;
    bool avoids_undefined; // Each lane that the subject leaves undefined gets other arguments.
} Stream;

uint64_t stream_key(uint64_t seed, const char *function, Type type, const char *form, uint32_t segment);

// Gives each family of the mix its share of `count` slots.
void stream_deal_slots(const Family **slots, size_t count, const WeightedFamily *mix);

// How many inputs a grid has, with the repeats that keep its scalar arguments constant over a row.
uint64_t stream_grid_size(const Stream *stream);

// How many arguments, from the first, have the format under test.
size_t like_arguments(Format format, const Format *argument_formats, size_t arity);

// Bits above an argument's size may hold anything.
void stream_fill(const Stream *stream, uint64_t block, ArgumentBlock *out);
