#include "common/report/page_faults.h"

#include <inttypes.h>

#include "common/explain/failure_text.h"
#include "common/report/cause_text.h"
#include "common/report/entries.h"
#include "common/report/page_results.h"

// A longer list starts folded.
enum { MOST_SHOWN_OPEN = 6 };

static void open_details(Markup *markup, const char *class, bool is_open) {
    markup_open(markup, "details", class);
    if (is_open) {
        markup_attribute(markup, "open", "open");
    }
}

// Only a web address becomes a link. Any other could run a script.
static void write_entry(Markup *markup, const Entry *entry) {
    markup_text(markup, "[%s] ", entry->name);
    if (g_str_has_prefix(entry->link, "https://") || g_str_has_prefix(entry->link, "http://")) {
        markup_open(markup, "a", NULL);
        markup_attribute(markup, "href", "%s", entry->link);
        markup_text(markup, "%s", entry->link);
        markup_close(markup);
    } else {
        markup_text(markup, "%s", entry->link);
    }
}

static void write_fault(Markup *markup, const RunRecord *run, const FunctionFault *joined, bool is_open) {
    const CaseResult *result = joined->result;
    g_autofree char *gist = function_fault_text(joined);
    g_autofree char *extent = cases_extent_text(joined->cases);
    g_autofree char *text = failure_text(run, result, joined->fault, "ulpgate");
    open_details(markup, "failure", is_open);
    markup_open(markup, "summary", NULL);
    markup_element(markup, "b", NULL, "%s.%s", result->parts[CASE_FUNCTION], result->parts[CASE_TYPE]);
    markup_text(markup, " %s", gist);
    markup_open(markup, "small", NULL);
    if (joined->fault) {
        markup_text(markup, " %" PRIu64 " wrong", joined->wrong_results);
    }
    markup_text(markup, " in %u case%s: %s", joined->cases->len, joined->cases->len == 1 ? "" : "s", extent);
    markup_close(markup);
    markup_close(markup);
    markup_element(markup, "pre", NULL, "case       %s\n%s", result->id, text);
    if (!joined->fault) {
        markup_folded(markup, "Build log", result->build_log);
        markup_folded(markup, "Kernel source", result->kernel_source);
    }
    markup_close(markup);
}

void write_causes(Markup *markup, const RunRecord *run, const GPtrArray *faults) {
    const bool is_short = faults->len <= MOST_SHOWN_OPEN;
    g_autoptr(GPtrArray) causes = causes_of(faults);
    for (uint32_t i = 0; i < causes->len; i++) {
        const Cause *cause = causes->pdata[i];
        const FunctionFault *first = cause->faults->pdata[0];
        g_autofree char *names = cause_names_text(cause);
        g_autofree char *text = cause_text(cause);
        open_details(markup, "cause", is_short);
        markup_open(markup, "summary", NULL);
        markup_element(markup, "b", NULL, "%s", names);
        write_status(markup, first->result->status);
        markup_open(markup, "span", NULL);
        markup_text(markup, " %s", text);
        if (first->entry) {
            markup_text(markup, "; the nearest entry is ");
            write_entry(markup, first->entry);
        }
        markup_close(markup);
        markup_close(markup);
        for (uint32_t k = 0; k < cause->faults->len; k++) {
            write_fault(markup, run, cause->faults->pdata[k], is_short || k == 0);
        }
        markup_close(markup);
    }
}

void write_departures(Markup *markup, const RunRecord *run, const GPtrArray *departures) {
    for (uint32_t i = 0; i < departures->len; i++) {
        const RecordDeparture *departure = departures->pdata[i];
        const CaseResult *first = departure->cases->pdata[0];
        g_autofree char *names = departure_names_text(departure);
        g_autofree char *text = departure_text(departure);
        open_details(markup, "cause", false);
        markup_open(markup, "summary", NULL);
        markup_element(markup, "b", NULL, "%s", names);
        write_status(markup, first->status);
        markup_element(markup, "span", NULL, " %s", text);
        markup_close(markup);
        for (uint32_t k = 0; k < departure->entries->len; k++) {
            markup_open(markup, "p", NULL);
            write_entry(markup, departure->entries->pdata[k]);
            markup_close(markup);
        }
        FOR_EACH_CASE (result, departure->cases) {
            g_autofree char *account = failure_text(run, result, NULL, "ulpgate");
            markup_element(markup, "pre", NULL, "case       %s\n%s", result->id, account);
        }
        markup_close(markup);
    }
}

void write_known_faults(Markup *markup, const RunRecord *run, const GArray *used, const GPtrArray *faults) {
    for (uint32_t i = 0; i < used->len; i++) {
        const UsedEntry *use = &g_array_index(used, UsedEntry, i);
        g_autofree char *where = entry_use_text(use);
        open_details(markup, "cause", false);
        markup_open(markup, "summary", NULL);
        markup_open(markup, "b", NULL);
        write_entry(markup, use->entry);
        markup_close(markup);
        markup_element(markup, "span", "note", " %s; %s", where, use->entry->source);
        markup_close(markup);
        for (uint32_t k = 0; k < faults->len; k++) {
            const FunctionFault *joined = faults->pdata[k];
            if (joined->entry == use->entry) {
                write_fault(markup, run, joined, false);
            }
        }
        markup_close(markup);
    }
}
