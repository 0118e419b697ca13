// Running again what once failed. A witness is the text "at ARGUMENT..." for an input that fails alone, or
// "chunk K seed S inputs N".
#pragma once

#include "common/run/child.h"
#include "common/run/selection.h"

// Free it.
char *finding_witness(const Finding *finding);

bool is_witness(const char *text);

// Adds a segment that holds chunk K alone, whether or not this effort reaches it. False if there is none.
bool add_one_chunk(Group group, const Settings *settings, Effort effort, uint64_t chunk, GArray *segments);

// Adds segments for the witnesses of the group's cases. Quits if one does not suit its case.
void add_witnesses(const Selection *selection, SharedFile shared, Group group, uint32_t widths,
                   GArray *segments);
