#include "common/store/event_json.h"

static const Member event_members[] = {{"kind", AS_CHOICE, offsetof(Event, kind), CHOICES(event_kind_names)},
                                       {"text", AS_TEXT, offsetof(Event, text)},
                                       {"cases", AS_TEXTS, offsetof(Event, cases)},
                                       {"traced_to", AS_TEXT, offsetof(Event, traced_to), UNLESS_ZERO},
                                       {"excused_by", AS_TEXT, offsetof(Event, excused_by), UNLESS_ZERO},
                                       {0}};

json_t *event_json(const Event *event) {
    return members_write(NULL, event_members, event);
}

void event_from_json(const char *path, const json_t *object, GPtrArray *events) {
    members_read((Origin){path, "an event"}, object, event_members, events_add(events, EVENT_OTHER, ""));
}

void events_write(json_t *object, const GPtrArray *events) {
    json_t *array = json_array();
    for (uint32_t i = 0; i < events->len; i++) {
        json_array_append_new(array, event_json(events->pdata[i]));
    }
    g_autoptr(GPtrArray) sentences = failing_event_sentences(events);
    json_object_set_new(object, "incidents", texts_json(sentences));
    json_object_set_new(object, "events", array);
}

static void read_incidents(Origin origin, const json_t *object, GPtrArray *events) {
    g_autoptr(GPtrArray) incidents = NULL;
    members_read(origin, object, (const Member[]){{"incidents", AS_TEXTS}, {0}}, (void *)&incidents);
    FOR_EACH_TEXT (incident, incidents) {
        events_add(events, EVENT_OTHER, incident);
    }
}

void events_read(Origin origin, const json_t *object, GPtrArray *events) {
    g_ptr_array_set_size(events, 0);
    const json_t *array = json_object_get(object, "events");
    if (!array) {
        read_incidents(origin, object, events);
        return;
    }
    require_member(origin, json_is_array(array), "events");
    size_t i = 0;
    const json_t *value = NULL;
    json_array_foreach (array, i, value) {
        event_from_json(origin.path, value, events);
    }
}
