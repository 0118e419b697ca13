#pragma once

#include "reference/group/collective.h"

// The inputs of one work-group, whose values are all of one family.
typedef struct {
    Collective collective;
    Format format;
    uint64_t key;
    uint32_t size, lanes;
} CollectiveInputs;

// Packs a value and a control word for each work-item. The word's low bit says whether the work-item calls in
// the divergent form, and its index and cluster size come from the others.
void make_group_inputs(const CollectiveInputs *inputs, uint32_t *controls, void *values);
