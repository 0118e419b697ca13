// A run's events, as members of the run's object in a report or of a line in a resume folder.
#pragma once

#include "common/model/event.h"
#include "common/store/members.h"

// Sets "events", and "incidents" to the sentences of those that fail the run.
void events_write(json_t *object, const GPtrArray *events);

// Replaces the list's events. Older files have only "incidents", and each of those becomes an event.
void events_read(Origin origin, const json_t *object, GPtrArray *events);
