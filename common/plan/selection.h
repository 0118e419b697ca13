// Which cases and inputs a run is asked for.
#pragma once

#include "common/catalog/engine.h"

// Of Expectation, or NULL.
typedef GPtrArray *LinesOf(void *context, const char *case_name);

#define LEFT_OUT_REASON "the expectations list it as Skip"

enum { MOST_SHARDS = 1000000 };

typedef struct {
    GPtrArray *patterns, *excludes; // Of strings. With no pattern, every case.
    Level level;
    uint64_t inputs, seed; // 0 inputs leaves the count to the level.
    const char *at, *inputs_from;
    const char *hard_cases; // A file, or NULL for the built-in one.
    GPtrArray *ranges;
    bool has_chunk;
    uint64_t chunk;
    double hunt_seconds;
    uint32_t shard, shard_count; // From 1.
    uint32_t jobs;
    // From the expectations, if there are any.
    LinesOf *lines_of;
    bool (*expects_halt)(void *context, const char *case_name, Halt halt);
    void *expectations;
} Selection;

// Whether the user's own choice of inputs replaces the level's.
static inline bool selection_has_own_inputs(const Selection *selection) {
    return selection->at || selection->inputs_from || selection->has_chunk || selection->hunt_seconds > 0 ||
           selection->ranges->len > 0;
}

// Quits, suggesting the nearest name, if a pattern matches no case of the catalog.
void selection_check_patterns(const Selection *selection);

// Each part of a pattern is a glob, or several with | between them.
bool pattern_matches(const char *pattern, Group group, Width width);

// False if it can match no case of that function.
bool pattern_may_match(const char *pattern, uint32_t function);

// For one that matches nothing: says so, with the nearest name. Free it.
char *pattern_advice(const char *pattern);

typedef struct {
    uint32_t widths;
    bool thorough;
} Chosen;

// What the patterns, the level and any --impl file choose of a group.
Chosen selection_choose(const Selection *selection, const Impl *impl, Group group);
