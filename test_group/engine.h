// The engines of the work-group and the sub-group functions. An input is one work-item's part in a call.
// The split into sub-groups is the driver's, so a work-item finds its place from its ids, and writes out the
// size of its group with its result.
#pragma once

#include "common/catalog/engine.h"
#include "reference/group/collective.h"

// The `detail` of a row.
typedef struct {
    Collective collective;
    bool may_diverge; // Not every work-item need call it.
} GroupFunction;

enum { ALL_CALL, DIVERGENT }; // The forms.

// They work alike, but the rows of each share programs among themselves. A driver may list the ballot
// extension and lack some of its functions, which then spoil no program of the others.
extern const Engine work_group_engine, sub_group_engine, ballot_engine;

static inline const GroupFunction *group_function(uint32_t function) {
    return catalog_function(function)->detail;
}

static inline bool is_of_sub_groups(Group group) {
    return catalog_function(group.function)->engine != &work_group_engine;
}

// Whether it has an index, a mask or a delta, and whether the work-items may differ in it.
static inline bool takes_index(CollectiveKind kind) {
    return kind == BROADCAST || (kind >= SHUFFLE && kind <= ROTATE) || kind == BIT_EXTRACT;
}

static inline bool has_own_index(CollectiveKind kind) {
    return kind != BROADCAST && kind != ROTATE;
}
