#include "common/report/changes.h"

#include "common/support/console.h"

enum { MOST_LINES = 25 };

// The length of "function.type.".
static size_t prefix_length(const char *id) {
    const size_t function = strcspn(id, ".");
    return id[function] ? function + 1 + strcspn(id + function + 1, ".") + 1 : function;
}

// A line for each function and type, which shows its first case.
static void print_lines(const GPtrArray *changes) {
    uint32_t first = 0;
    size_t printed = 0;
    while (first < changes->len && printed < MOST_LINES) {
        const Change *change = changes->pdata[first];
        uint32_t end = first + 1;
        while (end < changes->len && strncmp(change->id, ((const Change *)changes->pdata[end])->id,
                                             prefix_length(change->id)) == 0) {
            end++;
        }
        say(stdout, PLAIN, end - first > 1 ? "  %s and %u more" : "  %s", change->id, end - first - 1);
        say(stdout, PLAIN, ": %s -> %s\n", change->before, change->after);
        first = end;
        printed++;
    }
    if (first < changes->len) {
        say(stdout, PLAIN, "  and %u more, which the JSON report lists\n", changes->len - first);
    }
}

void print_changes(const Changes *baseline) {
    static const struct {
        const char *heading;
        Tone tone;
    } kinds[CHANGE_KINDS] = {[NEW_FAILURE] = {"New failures", BAD},
                             [FAILURE_GREW] = {"Failures that grew", BAD},
                             [LOST_COVERAGE] = {"Lost coverage", DOUBTFUL},
                             [ERROR_GREW] = {"Largest errors that grew inside the budget", DOUBTFUL},
                             [FIXED] = {"Fixed", GOOD},
                             [FAILURE_SHRANK] = {"Failures that shrank", GOOD},
                             [ERROR_SHRANK] = {"Largest errors that shrank", GOOD}};
    const GArray *all = baseline->changes;
    if (!all) {
        return;
    }
    say(stdout, STRONG, "\n%s since %s", all->len ? "Changes" : "No change", baseline->file);
    say(stdout, PLAIN, " (driver %s, %s)\n", baseline->driver_version, baseline->started);
    for (ChangeKind k = 0; k < CHANGE_KINDS; k++) {
        g_autoptr(GPtrArray) changes = g_ptr_array_new();
        for (uint32_t i = 0; i < all->len; i++) {
            if (g_array_index(all, Change, i).kind == k) {
                g_ptr_array_add(changes, &g_array_index(all, Change, i));
            }
        }
        if (changes->len) {
            say(stdout, kinds[k].tone, "%s:", kinds[k].heading);
            say(stdout, PLAIN, " %u\n", changes->len);
            print_lines(changes);
        }
    }
}
