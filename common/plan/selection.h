// Which cases and inputs a run is asked for.
#pragma once

#include "common/catalog/engine.h"

#define LEFT_OUT_REASON "the expectations skip it"

enum { MOST_SHARDS = 1000000 };

typedef struct {
    GPtrArray *patterns, *excludes; // Of strings. With no pattern, every case.
    Level level;
    uint64_t inputs, seed; // 0 inputs leaves the count to the level.
    const char *at, *inputs_from;
    // The text of --expression, with that of --at after " at "; or NULL. Only the cases of its type run it.
    const char *expression;
    Type expression_type;
    const char *hard_cases; // A file, or NULL for the built-in one.
    GPtrArray *ranges;
    bool has_chunk;
    uint64_t chunk;
    double hunt_seconds;
    uint32_t shard, shard_count; // From 1.
    uint32_t jobs;
    GHashTable *only; // Unless NULL, the names of the cases to keep of those that the patterns choose.
    GHashTable
        *failure_replays; // Of a file of --failures given to --inputs-from, or NULL: see failure_replays.h.
    bool records;         // It will write a record, so it needs quick's inputs at any level.
    bool is_smoke;        // The level is quick, and only some of its cases are chosen.
    // From the expectations. Either may be NULL.
    GHashTable *expectations;    // An Expectation by case name.
    const GArray *recorded_runs; // Of RecordedRun.
} Selection;

// Whether the user's own choice of inputs replaces the level's.
static inline bool selection_has_own_inputs(const Selection *selection) {
    return selection->expression || selection->at || selection->inputs_from || selection->has_chunk ||
           selection->hunt_seconds > 0 || selection->ranges->len > 0;
}

// Quits, suggesting the nearest name, if a pattern matches no case of the catalog.
void selection_check_patterns(const Selection *selection);

// Each part of a pattern is a glob, or several with | between them.
bool pattern_matches(const char *pattern, Group group, Width width);

bool any_pattern_matches(const Texts *patterns, Group group, Width width);

typedef struct {
    Group group;
    Width width;
} CaseKey;

// An array of CaseKey, in catalog order. Free it.
GArray *cases_matching(const char *pattern);

// NULL unless --inputs-from is a file of --failures that has lines of the group.
const Texts *selection_replays(const Selection *selection, Group group);

// What the expectations say of the case, or NULL.
const Expectation *selection_expectation(const Selection *selection, Group group, Width width);

// For one that matches nothing: says so, with the nearest name. Free it.
char *pattern_advice(const char *pattern);

typedef struct {
    uint32_t widths;
    bool thorough;
} Chosen;

// What the patterns, the level and any --impl file choose of a group.
Chosen selection_choose(const Selection *selection, const Impl *impl, Group group);

// The same, among the `possible` widths. With an --impl file, every function is tested thoroughly.
Chosen selection_choose_among(const Selection *selection, Group group, uint32_t possible, bool has_impl);
