#include "common/model/event.h"

enum { MOST_NAMED_CASES = 3 };

const char *const event_kind_names[EVENT_KINDS] = {"crash", "timeout", "build_error", "wrong_when_shared",
                                                   "other"};

static void free_event(void *data) {
    Event *event = data;
    g_clear_pointer(&event->cases, g_ptr_array_unref);
    g_free(event);
}

GPtrArray *events_new(void) {
    return g_ptr_array_new_with_free_func(free_event);
}

Event *events_add(GPtrArray *events, EventKind kind, const char *text) {
    Event *event = g_new(Event, 1);
    *event = (Event){.kind = kind, .text = kept_text(text), .traced_to = "", .excused_by = ""};
    g_ptr_array_add(events, event);
    return event;
}

static gboolean are_alike(const void *a, const void *b) {
    const Event *one = a;
    const Event *other = b;
    if (one->kind != other->kind || !g_str_equal(one->text, other->text) ||
        !g_str_equal(one->traced_to, other->traced_to)) {
        return false;
    }
    g_autofree char *ones_cases = texts_joined(one->cases, " ");
    g_autofree char *others_cases = texts_joined(other->cases, " ");
    return g_str_equal(ones_cases, others_cases);
}

void events_extend_once(GPtrArray *events, const GPtrArray *more) {
    for (uint32_t i = 0; i < more->len; i++) {
        const Event *event = more->pdata[i];
        if (!g_ptr_array_find_with_equal_func(events, event, are_alike, NULL)) {
            Event *copy = events_add(events, event->kind, event->text);
            texts_extend(&copy->cases, event->cases);
            copy->traced_to = event->traced_to;
        }
    }
}

const char *event_sentence(const Event *event) {
    const uint32_t count = texts_count(event->cases);
    if (*event->traced_to) {
        return kept_format("%s: %s", event->traced_to, event->text);
    }
    if (count == 0) {
        return event->text;
    }
    g_autoptr(GPtrArray) named = NULL;
    for (uint32_t i = 0; i < MIN(count, MOST_NAMED_CASES); i++) {
        texts_add(&named, "%s", texts_at(event->cases, i));
    }
    if (count > MOST_NAMED_CASES) {
        texts_add(&named, "%u more", count - MOST_NAMED_CASES);
    }
    if (event->kind == EVENT_WRONG_WHEN_SHARED) {
        return kept_format("%s: %s", texts_listed(named), event->text);
    }
    return kept_format("%s, with %s under way; it was not traced to one case, and may be intermittent",
                       event->text, texts_listed(named));
}

Texts *failing_event_sentences(const GPtrArray *events) {
    Texts *sentences = NULL;
    for (uint32_t i = 0; i < events->len; i++) {
        if (event_fails_the_run(events->pdata[i])) {
            texts_add_once(&sentences, "%s", event_sentence(events->pdata[i]));
        }
    }
    return sentences;
}

bool events_fail_the_run(const GPtrArray *events) {
    for (uint32_t i = 0; i < events->len; i++) {
        if (event_fails_the_run(events->pdata[i])) {
            return true;
        }
    }
    return false;
}
