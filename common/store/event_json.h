// Events to and from JSON, for reports and resume folders.
#pragma once

#include "common/model/event.h"
#include "common/store/members.h"

json_t *event_json(const Event *event);

// Appends the event to the list.
void event_from_json(const char *path, const json_t *object, GPtrArray *events);

// For a run's object. Sets "events", and "incidents" to the sentences of those that fail the run.
void events_write(json_t *object, const GPtrArray *events);

// Replaces the list's events. Older files have only "incidents", and each of those becomes an event.
void events_read(Origin origin, const json_t *object, GPtrArray *events);
