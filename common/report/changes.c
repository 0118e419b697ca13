#include "common/report/changes.h"

#include "common/report/console.h"

enum { SHOWN_ROWS = 25 };

// The length of "function.type.".
static size_t stem_length(const char *id) {
    const size_t function = strcspn(id, ".");
    return id[function] ? function + 1 + strcspn(id + function + 1, ".") + 1 : function;
}

// A row for each function and type, which shows its first case.
static void print_rows(const GPtrArray *changes) {
    uint32_t first = 0;
    for (size_t row = 0; first < changes->len && row < SHOWN_ROWS; row++) {
        const json_t *change = changes->pdata[first];
        const char *id = text_of(change, "id");
        uint32_t end = first + 1;
        while (end < changes->len && strncmp(id, text_of(changes->pdata[end], "id"), stem_length(id)) == 0) {
            end++;
        }
        say(stdout, PLAIN, end - first > 1 ? "  %s and %u more" : "  %s", id, end - first - 1);
        say(stdout, PLAIN, ": %s -> %s\n", text_of(change, "before"), text_of(change, "after"));
        first = end;
    }
    if (first < changes->len) {
        say(stdout, PLAIN, "  and %u more, which the JSON report lists\n", changes->len - first);
    }
}

void print_changes(const json_t *baseline) {
    static const struct {
        const char *kind, *heading;
        Tone tone;
    } kinds[] = {{"new_failure", "New failures", BAD},
                 {"failure_grew", "Failures that grew", BAD},
                 {"lost_coverage", "Lost coverage", DOUBTFUL},
                 {"error_grew", "Largest errors that grew inside the budget", DOUBTFUL},
                 {"fixed", "Fixed", GOOD}};
    if (!baseline) {
        return;
    }
    const json_t *all = json_object_get(baseline, "changes");
    say(stdout, STRONG, "\n%s since %s", json_array_size(all) ? "Changes" : "No change",
        text_of(baseline, "file"));
    say(stdout, PLAIN, " (driver %s, %s)\n", text_of(baseline, "driver_version"),
        text_of(baseline, "started"));
    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++) {
        g_autoptr(GPtrArray) changes = g_ptr_array_new();
        for (size_t i = 0; i < json_array_size(all); i++) {
            if (text_is(json_array_get(all, i), "kind", kinds[k].kind)) {
                g_ptr_array_add(changes, json_array_get(all, i));
            }
        }
        if (changes->len) {
            say(stdout, kinds[k].tone, "%s:", kinds[k].heading);
            say(stdout, PLAIN, " %u\n", changes->len);
            print_rows(changes);
        }
    }
}
