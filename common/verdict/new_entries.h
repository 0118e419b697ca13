// Writes entries for what no entry lists. Drafts that likely have one cause share an entry.
#pragma once

#include "common/model/event.h"
#include "common/verdict/drafts.h"
#include "common/verdict/sections.h"

// Each appends to the sections, under a name that none of them has.
void add_entries_for_drafts(GPtrArray *sections, const GArray *drafts);
void add_entry_for_event(GPtrArray *sections, const Event *event);

// Free it.
char *unused_name(const GPtrArray *sections, const char *wanted);
