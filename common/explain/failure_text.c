#include "common/explain/failure_text.h"

#include "common/explain/finding_text.h"
#include "common/explain/replay.h"
#include "common/support/text.h"

enum { SHOWN_LOG_LINES = 12 };

// Nothing, for an empty text.
static void append_line(GString *lines, const char *label, const char *text) {
    if (*text) {
        g_string_append_printf(lines, "%-10s %s\n", label, text);
    }
}

static void append_entry(GString *lines, const char *label, const Entry *entry) {
    if (entry) {
        g_autofree char *name = entry_title(entry);
        g_string_append_printf(lines, "%-10s %s %s\n", label, entry->source, name);
    }
}

static void append_seen(GString *lines, const CaseResult *result, const Fault *fault) {
    g_autofree char *region = fault_region_text(fault);
    const double error = fault_error(result, fault);
    g_string_append_printf(lines, "seen       %s", region);
    if (isfinite(error) && error > 0) {
        g_string_append_printf(lines, ", up to %.4g ulp", error);
    }
    g_string_append_c(lines, '\n');
}

static void append_fault(GString *lines, const CaseResult *result, const Fault *fault, bool shows_smallest) {
    const Explanation *explanation = fault_explanation(fault);
    if (explanation) {
        append_line(lines, "fault", explanation->sentence);
    }
    if (shows_smallest && !g_str_equal(explanation->case_id, result->id)) {
        append_line(lines, "shrunk to", explanation->case_id);
    }
    g_autofree char *call =
        finding_text(result, shows_smallest ? &explanation->smallest : fault_example(result, fault));
    g_string_append(lines, call);
    if (fault->example->intermittent) {
        append_line(lines, "", "intermittent: a second run gave another result");
    }
    // What exceeds a known fault is counted with that, so its region would be the known one's.
    if (fault->count > 1 && fault->region.arity && !exceeds_known_fault(fault)) {
        append_seen(lines, result, fault);
    }
    if (fault->surprise) {
        append_line(lines, "reason", fault->surprise);
    }
    append_entry(lines, fault->is_expected ? "listed at" : "nearest", fault->entry);
}

static void append_ending(GString *lines, const CaseResult *result) {
    append_line(lines, "reason", result->reason);
    g_auto(GStrv) log = g_strsplit(result->build_log, "\n", SHOWN_LOG_LINES + 1);
    for (size_t line = 0; line < MIN(g_strv_length(log), SHOWN_LOG_LINES); line++) {
        append_line(lines, line ? "" : "build log", log[line]);
    }
    if (!differs_only_from_record(result)) {
        append_entry(lines, "listed at", expectation_entry_for_halt(result->expectation, result->halt));
        return;
    }
    g_autoptr(GPtrArray) entries = entries_behind_change(result);
    for (uint32_t i = 0; i < entries->len; i++) {
        append_entry(lines, "listed at", entries->pdata[i]);
    }
}

static char *account_of(const RunRecord *run, const CaseResult *result, const Fault *fault,
                        bool shows_smallest, const char *program) {
    g_autoptr(GString) lines = g_string_new(NULL);
    if (fault) {
        append_fault(lines, result, fault, shows_smallest);
    } else {
        append_ending(lines, result);
    }
    g_autofree char *command = failure_command(run, result, fault, program);
    append_line(lines, "replay", command);
    return printable_text(lines->str, true);
}

char *failure_text(const RunRecord *run, const CaseResult *result, const Fault *fault, const char *program) {
    const Explanation *explanation = fault_explanation(fault);
    return account_of(run, result, fault, explanation && has_witness(&explanation->smallest), program);
}

char *reproduced_text(const RunRecord *run, const CaseResult *result, const Fault *fault,
                      const char *program) {
    const Explanation *explanation = fault_explanation(fault);
    return account_of(run, result, fault, explanation && explanation->smallest.present, program);
}
