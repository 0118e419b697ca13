// Few patterns for many cases.
#pragma once

#include "common/plan/selection.h"

typedef bool IsWanted(void *context, Group group, Width width);

// Patterns that match the wanted cases of this function and type, and no others. They may overlap. Free them.
Texts *cover_cases(uint32_t function, Type type, IsWanted *is_wanted, void *context);
