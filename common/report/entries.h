// What the reports say of the expectations' entries: those that were needed, and those that the run departs
// from.
#pragma once

#include "common/model/results.h"

typedef struct {
    const Entry *entry;
    uint32_t cases;  // In which it excuses a fault or a halt, or which it skips.
    uint32_t events; // That it excuses, and no one case is blamed for.
} UsedEntry;

// Of UsedEntry, in the order of the cases. Free them.
GArray *used_entries(const RunResults *results);

// Such as "in 5 cases". Free it.
char *entry_use_text(const UsedEntry *used);

// Cases that are red only because they differ from their records, in the same way and with the same entries.
typedef struct {
    GPtrArray *cases;
    GPtrArray *entries;
    uint32_t still_showing; // Other cases of the run in which one of those entries excuses something.
} RecordDeparture;

// Of RecordDeparture, those for the worse first. Free them with g_ptr_array_unref.
GPtrArray *departures_of(const RunResults *results);

// Such as "sin.float.strict.buffer.v2 and 4 more cases". Free it.
char *departure_names_text(const RecordDeparture *departure);

// How the first case differs, and from which entries. It does not describe their faults. Free it.
char *departure_text(const RecordDeparture *departure);
