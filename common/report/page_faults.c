#include "common/report/page_faults.h"

#include <inttypes.h>

#include "common/explain/finding_text.h"
#include "common/report/cause_text.h"
#include "common/report/page_results.h"

// A longer list starts folded.
enum { MOST_SHOWN_OPEN = 6 };

static void open_details(Markup *markup, const char *class, bool is_open) {
    markup_open(markup, "details", class);
    if (is_open) {
        markup_attribute(markup, "open", "open");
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
    const Entry *entry = joined->fault ? joined->fault->entry : NULL;
    const char *source = entry ? entry->source : "";
    markup_element(markup, "pre", NULL, "case       %s\n%s%s%s", result->id, text,
                   *source ? "listed at  " : "", source);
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
        markup_element(markup, "span", NULL, " %s", text);
        markup_close(markup);
        for (uint32_t k = 0; k < cause->faults->len; k++) {
            write_fault(markup, run, cause->faults->pdata[k], is_short || k == 0);
        }
        markup_close(markup);
    }
}
