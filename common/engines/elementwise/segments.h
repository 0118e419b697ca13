// The forms and widths of an element-wise function, and the segments of each.
#pragma once

#include "common/catalog/engine.h"

extern const char *const elementwise_forms[];

uint32_t elementwise_widths(Group group);
CallShare elementwise_call_share(const Job *job, Level level, bool thorough);
const char *elementwise_lacking(Group group, const Settings *settings);
uint32_t elementwise_quick_widths(Group group);
void elementwise_add_segments(Group group, const Settings *settings, Effort effort, GArray *segments);
