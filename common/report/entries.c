#include "common/report/entries.h"

#include "common/model/novelty.h"
#include "common/text/fault_text.h"

static UsedEntry *use_of(GArray *used, const Entry *entry) {
    for (uint32_t i = 0; i < used->len; i++) {
        if (g_array_index(used, UsedEntry, i).entry == entry) {
            return &g_array_index(used, UsedEntry, i);
        }
    }
    g_array_append_vals(used, &(UsedEntry){entry}, 1);
    return &g_array_index(used, UsedEntry, used->len - 1);
}

// An event has only its entry's name. The entry matches each of the event's cases. NULL if there is none.
static const Entry *entry_of_event(const RunResults *results, const Event *event) {
    FOR_EACH_CASE (result, results->cases) {
        if (!result->expectation || !texts_have(event->cases, result->id)) {
            continue;
        }
        for (uint32_t i = 0; i < result->expectation->entries->len; i++) {
            const Entry *entry = result->expectation->entries->pdata[i];
            if (g_str_equal(entry->name, event->excused_by)) {
                return entry;
            }
        }
    }
    return NULL;
}

GArray *used_entries(const RunResults *results) {
    GArray *used = g_array_new(FALSE, FALSE, sizeof(UsedEntry));
    FOR_EACH_CASE (result, results->cases) {
        g_autoptr(GPtrArray) entries = entries_excusing(result);
        for (uint32_t i = 0; i < entries->len; i++) {
            use_of(used, entries->pdata[i])->cases++;
        }
    }
    for (uint32_t i = 0; i < results->run.events->len; i++) {
        const Event *event = results->run.events->pdata[i];
        const Entry *entry = *event->traced_to ? NULL : entry_of_event(results, event);
        if (entry) {
            use_of(used, entry)->events++;
        }
    }
    return used;
}

char *entry_use_text(const UsedEntry *used) {
    GString *text = g_string_new(NULL);
    if (used->cases) {
        g_string_append_printf(text, "%s %u case%s", used->entry->skips ? "skips" : "in", used->cases,
                               used->cases == 1 ? "" : "s");
    }
    if (used->events) {
        g_string_append_printf(text, "%sin %u failure%s of several cases together",
                               used->cases ? ", and " : "", used->events, used->events == 1 ? "" : "s");
    }
    return g_string_free(text, FALSE);
}

static void free_departure(void *data) {
    RecordDeparture *departure = data;
    g_ptr_array_unref(departure->cases);
    g_ptr_array_unref(departure->entries);
    g_free(departure);
}

static const CaseResult *first_case(const RecordDeparture *departure) {
    return departure->cases->pdata[0];
}

static uint32_t count_shared(const GPtrArray *entries, GPtrArray *others) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < entries->len; i++) {
        count += (uint32_t)g_ptr_array_find(others, entries->pdata[i], NULL);
    }
    return count;
}

static void add_case(GPtrArray *departures, const CaseResult *result) {
    g_autoptr(GPtrArray) entries = entries_behind_change(result);
    for (uint32_t i = 0; i < departures->len; i++) {
        RecordDeparture *other = departures->pdata[i];
        if (first_case(other)->change == result->change && other->entries->len == entries->len &&
            count_shared(entries, other->entries) == entries->len) {
            g_ptr_array_add(other->cases, (void *)result);
            return;
        }
    }
    RecordDeparture *departure = g_new(RecordDeparture, 1);
    *departure = (RecordDeparture){g_ptr_array_new(), g_steal_pointer(&entries)};
    g_ptr_array_add(departure->cases, (void *)result);
    g_ptr_array_add(departures, departure);
}

static int worse_first(const void *a, const void *b) {
    return (int)first_case(*(RecordDeparture *const *)b)->status -
           (int)first_case(*(RecordDeparture *const *)a)->status;
}

GPtrArray *departures_of(const RunResults *results) {
    GPtrArray *departures = g_ptr_array_new_with_free_func(free_departure);
    FOR_EACH_CASE (result, results->cases) {
        if (differs_only_from_record(result)) {
            add_case(departures, result);
        }
    }
    FOR_EACH_CASE (result, results->cases) {
        g_autoptr(GPtrArray) excusing = entries_excusing(result);
        for (uint32_t i = 0; i < departures->len; i++) {
            RecordDeparture *departure = departures->pdata[i];
            if (count_shared(excusing, departure->entries) > 0 &&
                !g_ptr_array_find(departure->cases, result, NULL)) {
                departure->still_showing++;
            }
        }
    }
    g_ptr_array_sort(departures, worse_first);
    return departures;
}

char *departure_names_text(const RecordDeparture *departure) {
    const uint32_t others = departure->cases->len - 1;
    if (others == 0) {
        return g_strdup(first_case(departure)->id);
    }
    return g_strdup_printf("%s and %u more case%s", first_case(departure)->id, others,
                           others == 1 ? "" : "s");
}

char *departure_text(const RecordDeparture *departure) {
    const CaseResult *first = first_case(departure);
    GString *text = g_string_new(first->reason);
    // The reason speaks of one case, and must not be taken to mean that the fault is fixed.
    if (first->change == CHANGE_GONE && departure->still_showing > 0) {
        g_string_printf(text, "better: not seen here any more, but still in %u other case%s",
                        departure->still_showing, departure->still_showing == 1 ? "" : "s");
    }
    for (uint32_t i = 0; i < departure->entries->len; i++) {
        const Entry *entry = departure->entries->pdata[i];
        g_autofree char *name = g_strdup_printf("[%s]", entry->name);
        if (*entry->link || !strstr(text->str, name)) {
            g_autofree char *title = entry_title(entry);
            g_string_append_printf(text, "; see %s", title);
        }
    }
    return g_string_free(text, FALSE);
}
