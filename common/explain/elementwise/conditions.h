// A condition is something that a variation has and the plainest call has not. Shrinking tries to do without
// each, and the sentence names those that are left.
#pragma once

#include "common/explain/elementwise/variation.h"

// In the order in which shrinking takes them away.
typedef enum {
    WITH_OTHER_CALLS,
    WITH_WORK_ITEMS,
    WITH_MODE,
    WITH_OPTION,  // One of the user's.
    WITH_LITERAL, // For one argument.
    WITH_FORM,
    WITH_LANE_PLACE, // The judged lane is not the first.
    WITH_OTHER_LANES
} ConditionKind;

typedef struct {
    ConditionKind kind;
    uint32_t index; // Of the option's word, or of the literal argument.
} Condition;

// Of Condition. Free them.
GArray *conditions_of(const Trials *trials, const Variation *variation);

bool has_condition(const Variation *variation, Condition condition);

Variation variation_without(Trials *trials, const Variation *variation, Condition condition);
