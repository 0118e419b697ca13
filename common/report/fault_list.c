#include "common/report/fault_list.h"

#include <inttypes.h>

#include "common/explain/failure_text.h"
#include "common/explain/replay.h"
#include "common/report/cause_text.h"
#include "common/report/entries.h"
#include "common/report/wrapping.h"
#include "common/support/console.h"
#include "common/text/fault_text.h"

enum {
    MOST_IN_DETAIL = 4,
    MOST_ITEM_LINES = 34 // With the heading and the counts, a summary then stays under 50.
};

static uint32_t count_faults(const GPtrArray *causes) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < causes->len; i++) {
        count += ((const Cause *)causes->pdata[i])->faults->len;
    }
    return count;
}

// Such as "FAIL" or "CRASH". Free it.
static char *label_of(const FunctionFault *joined) {
    return g_ascii_strup(status_names[joined->fault ? STATUS_FAIL : joined->result->status], -1);
}

static void print_detail(const RunRecord *run, const FunctionFault *joined, const char *program) {
    const CaseResult *result = joined->result;
    g_autofree char *label = label_of(joined);
    g_autofree char *text = failure_text(run, result, joined->fault, program);
    say(stdout, BAD, "\n%s %s", label, result->id);
    if (joined->fault) {
        say(stdout, PLAIN, ": %" PRIu64 " of %" PRIu64 " results", joined->fault->count,
            result->tally.inputs);
    }
    say(stdout, PLAIN, "\n");
    print_indented(text);
    if (joined->cases->len > 1) {
        g_autofree char *extent = cases_extent_text(joined->cases);
        say(stdout, PLAIN, "  in all     %u cases fail this way: %s\n", joined->cases->len, extent);
    }
}

void print_fault_details(const RunRecord *run, const GPtrArray *causes, const Invocation *invocation) {
    const bool shows_all = invocation->verbose || count_faults(causes) <= MOST_IN_DETAIL;
    if (!shows_all && causes->len > MOST_IN_DETAIL) {
        return;
    }
    for (uint32_t i = 0; i < causes->len; i++) {
        const GPtrArray *faults = ((const Cause *)causes->pdata[i])->faults;
        const uint32_t shown = shows_all ? faults->len : 1;
        for (uint32_t k = 0; k < shown; k++) {
            print_detail(run, faults->pdata[k], invocation->program);
        }
    }
}

// One thing that makes the run red, at two lengths. Each account follows the heading on its line.
typedef struct {
    char *heading; // Such as "FAIL sin|cos.float".
    char *full;    // With the replay command.
    char *brief;   // One line.
} Item;

static void clear_item(void *data) {
    Item *item = data;
    g_free(item->heading);
    g_free(item->full);
    g_free(item->brief);
}

// A text that does not fit on a line gives way to the title, since a part of it could claim too much.
static Item item_of(const char *label, const char *names, const char *title, const char *text,
                    const char *command) {
    char *heading = g_strdup_printf("%s %s", label, names);
    g_autofree char *text_alone = account_after(heading, text, NULL);
    return (Item){heading, account_after(heading, text, command),
                  g_strdup_printf(": %s\n", count_lines(text_alone) == 1 ? text : title)};
}

static Item cause_item(const RunRecord *run, const Cause *cause, const char *program) {
    const FunctionFault *first = cause->faults->pdata[0];
    g_autofree char *label = label_of(first);
    g_autofree char *names = cause_names_text(cause);
    g_autofree char *title = cause_title(cause);
    g_autofree char *text = cause_text(cause);
    g_autofree char *command = failure_command(run, first->result, first->fault, program);
    if (!first->entry) {
        return item_of(label, names, title, text, command);
    }
    g_autofree char *nearest = entry_title(first->entry);
    g_autofree char *with_entry = g_strdup_printf("%s; the nearest entry is %s", text, nearest);
    return item_of(label, names, title, with_entry, command);
}

static Item departure_item(const RunRecord *run, const RecordDeparture *departure, const char *program) {
    const CaseResult *first = departure->cases->pdata[0];
    g_autofree char *label = g_ascii_strup(status_names[first->status], -1);
    g_autofree char *names = departure_names_text(departure);
    g_autofree char *text = departure_text(departure);
    g_autofree char *command = failure_command(run, first, NULL, program);
    return item_of(label, names, "it differs from the expectations", text, command);
}

// Returns whether it left anything out.
static bool print_items(const GArray *items, bool verbose) {
    // Up to two thirds of the room goes to headings, and the rest to saying more of the first ones.
    const uint32_t listed = verbose ? items->len : MIN(items->len, 2 * MOST_ITEM_LINES / 3);
    uint32_t spare_lines = verbose ? UINT32_MAX : MOST_ITEM_LINES - listed - (listed < items->len);
    bool is_brief = false;
    for (uint32_t i = 0; i < listed; i++) {
        const Item *item = &g_array_index(items, Item, i);
        const uint32_t more_lines = count_lines(item->full) - 1;
        is_brief = is_brief || more_lines > spare_lines;
        say(stdout, BAD, "%s", item->heading);
        say(stdout, PLAIN, "%s", is_brief ? item->brief : item->full);
        if (!is_brief) {
            spare_lines -= more_lines;
        }
    }
    if (listed < items->len) {
        say(stdout, BAD, "And %u more, which are milder.\n", items->len - listed);
    }
    return is_brief || listed < items->len;
}

void print_failures(const RunRecord *run, const GPtrArray *causes, const GPtrArray *departures,
                    const Invocation *invocation) {
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(Item));
    g_array_set_clear_func(items, clear_item);
    for (uint32_t i = 0; i < causes->len; i++) {
        const Item item = cause_item(run, causes->pdata[i], invocation->program);
        g_array_append_val(items, item);
    }
    for (uint32_t i = 0; i < departures->len; i++) {
        const Item item = departure_item(run, departures->pdata[i], invocation->program);
        g_array_append_val(items, item);
    }
    const bool is_shortened = print_items(items, invocation->verbose);
    if (!invocation->verbose && count_faults(causes) > MOST_IN_DETAIL) {
        say(stdout, PLAIN,
            "These are %u faults, gathered by likely cause. --verbose and --html show each in full.\n",
            count_faults(causes));
    } else if (is_shortened) {
        say(stdout, PLAIN, "--verbose and --html show each in full.\n");
    }
}
