// Which expressions a case runs at each level, and those of each chunk. A segment is one source of
// expressions at one width, and its inputs are EXPRESSION_LANES for each.
#pragma once

#include "common/catalog/engine.h"
#include "test_expression/instance.h"

uint32_t expression_quick_widths(Group group);
void add_expression_segments(Group group, const Settings *settings, Effort effort, GArray *segments);

// With no trials.
Site site_of(const Job *job, Width width);

// The job's instances, with their inputs, in an array that frees them. A hunt's chunk has others at each
// turn.
GPtrArray *chunk_instances(const Job *job, Width width, uint64_t turn);
