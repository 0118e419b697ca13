// The work-group and sub-group functions (OpenCL C, Work-group Collective Functions and Sub-Group Functions).
#pragma once

#include "reference/group/fold.h"

enum { BALLOT_LANES = 4, BALLOT_BITS = 128 };

typedef enum {
    // Folds of the callers' values.
    REDUCE,
    SCAN_INCLUSIVE,
    SCAN_EXCLUSIVE,
    // Moves of one caller's value.
    BROADCAST,
    BROADCAST_FIRST,
    SHUFFLE,
    SHUFFLE_XOR,
    SHUFFLE_UP,
    SHUFFLE_DOWN,
    ROTATE,
    ELECT,
    // Those that make a ballot,
    BALLOT,
    MASK_EQ,
    MASK_GE,
    MASK_GT,
    MASK_LE,
    MASK_LT,
    // and those that read one.
    INVERSE_BALLOT,
    BIT_EXTRACT,
    BIT_COUNT,
    COUNT_INCLUSIVE,
    COUNT_EXCLUSIVE,
    FIND_LSB,
    FIND_MSB
} CollectiveKind;

typedef struct {
    CollectiveKind kind;
    Operation operation;
    bool clustered;
} Collective;

// One call by a work-group or a sub-group. The arrays go by local id.
typedef struct {
    Format format;
    const Rules *rules;
    uint32_t lanes;          // Of each value.
    uint32_t size, max_size; // The second is what get_max_sub_group_size gives.
    uint32_t cluster_size;   // For a clustered function.
    const bool *active;
    const uint64_t *values;
    const int32_t *indices; // The second argument: an index, a mask or a delta.
} CollectiveCall;

Type collective_result_type(Collective collective, Type type);
uint32_t collective_result_lanes(Collective collective, uint32_t lanes);

// Fills in each lane of each work-item's result. Those of inactive work-items are not judged.
void collective_results(Collective collective, const CollectiveCall *call, CollectiveResult *results);
