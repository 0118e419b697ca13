#include "common/report/fault_list.h"

#include <inttypes.h>

#include "common/explain/finding_text.h"
#include "common/report/cause_text.h"
#include "common/report/wrapping.h"
#include "common/support/console.h"

enum {
    MOST_IN_DETAIL = 4,
    MOST_CAUSE_LINES = 34 // With the heading and the counts, a summary then stays under 50.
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

// Such as "FAIL sin|cos.float". Free it.
static char *heading_of(const Cause *cause) {
    g_autofree char *label = label_of(cause->faults->pdata[0]);
    g_autofree char *names = cause_names_text(cause);
    return g_strdup_printf("%s %s", label, names);
}

// The lines that follow the heading. Free them.
static char *full_account(const RunRecord *run, const Cause *cause, const char *heading,
                          const char *program) {
    const FunctionFault *first = cause->faults->pdata[0];
    g_autofree char *text = cause_text(cause);
    g_autofree char *command = failure_command(run, first->result, first->fault, program);
    return account_after(heading, text, command);
}

// One line. A sentence that does not fit is left out whole, since a part of it could claim too much.
static char *brief_account(const Cause *cause, const char *heading) {
    g_autofree char *text = cause_text(cause);
    g_autofree char *title = cause_title(cause);
    g_autofree char *account = account_after(heading, text, NULL);
    return g_strdup_printf(": %s\n", count_lines(account) == 1 ? text : title);
}

static void print_unlisted(const GPtrArray *causes, uint32_t first) {
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    for (uint32_t i = first; i < causes->len; i++) {
        const GPtrArray *faults = ((const Cause *)causes->pdata[i])->faults;
        for (uint32_t k = 0; k < faults->len; k++) {
            g_ptr_array_add(cases, (void *)((const FunctionFault *)faults->pdata[k])->result);
        }
    }
    g_autofree char *names = function_names_text(cases);
    say(stdout, BAD, "FAIL %s", names);
    say(stdout, PLAIN, ": %u other faults\n", cases->len);
}

void print_causes(const RunRecord *run, const GPtrArray *causes, const Invocation *invocation) {
    // Up to two thirds of the room goes to naming causes, and the rest to saying more of the worst.
    const uint32_t listed = invocation->verbose ? causes->len : MIN(causes->len, 2 * MOST_CAUSE_LINES / 3);
    uint32_t spare_lines =
        invocation->verbose ? UINT32_MAX : MOST_CAUSE_LINES - listed - (listed < causes->len);
    bool is_shortened = !invocation->verbose && count_faults(causes) > MOST_IN_DETAIL;
    for (uint32_t i = 0; i < listed; i++) {
        const Cause *cause = causes->pdata[i];
        g_autofree char *heading = heading_of(cause);
        g_autofree char *account = full_account(run, cause, heading, invocation->program);
        const uint32_t more_lines = count_lines(account) - 1;
        if (more_lines <= spare_lines) {
            spare_lines -= more_lines;
        } else {
            spare_lines = 0;
            is_shortened = true;
            g_free(account);
            account = brief_account(cause, heading);
        }
        say(stdout, BAD, "%s", heading);
        say(stdout, PLAIN, "%s", account);
    }
    if (listed < causes->len) {
        print_unlisted(causes, listed);
    }
    if (is_shortened) {
        say(stdout, PLAIN,
            "These are %u faults, gathered by likely cause. --verbose and --html show each in full.\n",
            count_faults(causes));
    }
}
