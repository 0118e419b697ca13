// The engines of the work-group and the sub-group functions. An input is one work-item's part in a call.
// The split into sub-groups is the driver's, so a work-item finds its place from its ids, and writes out the
// size of its group with its result.
#pragma once

#include "common/catalog/engine.h"
#include "reference/group/collective.h"

// The `detail` of a function.
typedef struct {
    Collective collective;
    bool may_diverge; // Not every work-item need call it.
} GroupFunction;

enum { ALL_CALL, DIVERGENT }; // The forms.

// They work alike, but the functions of each share programs among themselves. A driver may list the ballot
// extension and lack some of its functions, which then spoil no program of the others.
extern const Engine work_group_engine, sub_group_engine, ballot_engine;

// Before SPIR-V 1.5, the id of a non-uniform broadcast must be a constant. The kernel then has a call for
// each id of the form 2^k - 1, and takes the largest that is no more than the one that was drawn.
static inline bool has_constant_id(Group group, const Settings *settings) {
    return settings->route == VIA_SPIRV && settings->device.capabilities.spirv_version < 150 &&
           g_str_equal(catalog_function(group.function)->name, "sub_group_non_uniform_broadcast");
}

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
