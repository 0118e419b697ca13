// Which cases and inputs a run is asked for.
#pragma once

#include "common/run/engine.h"

// Adds to the array, for a case's name, strings in the form of a finding's witness. They stay the caller's.
typedef void AddWitnesses(void *context, const char *case_name, GPtrArray *witnesses);

typedef struct {
    GPtrArray *patterns, *excludes; // Of strings. With no pattern, every case.
    Level level;
    uint64_t inputs, seed; // 0 inputs leaves the count to the level.
    const char *at, *inputs_from;
    GPtrArray *ranges;
    bool has_chunk;
    uint64_t chunk;
    double hunt_seconds;
    uint32_t shard, shard_count; // From 1.
    uint32_t jobs;
    AddWitnesses *add_witnesses;
    void *witness_context;
} Selection;

// Quits, suggesting the nearest name, if a pattern matches no case of the catalog.
void selection_check_patterns(const Selection *selection);

bool pattern_matches(const char *pattern, Group group, Width width);

typedef struct {
    uint32_t widths;
    bool thorough;
} Chosen;

// What the patterns, the level and any --impl file choose of a group.
Chosen selection_choose(const Selection *selection, const Impl *impl, Group group);
