#include "common/report/fault_list.h"

#include <inttypes.h>

#include "common/explain/finding_text.h"
#include "common/support/console.h"

enum { FEW_FAULTS = 8, SHOWN_OF_MANY = 2 };

static const char *label_of(const FunctionFault *failure) {
    g_autofree char *label =
        g_ascii_strup(status_names[failure->fault ? STATUS_FAIL : failure->result->status], -1);
    return kept_text(label);
}

void print_faults(const RunResults *results, const GPtrArray *failures, const char *program, bool verbose) {
    const uint32_t shown = verbose || failures->len <= FEW_FAULTS ? failures->len : SHOWN_OF_MANY;
    for (uint32_t i = 0; i < shown; i++) {
        const FunctionFault *failure = failures->pdata[i];
        const CaseResult *result = failure->result;
        g_autofree char *text = failure_text(&results->run, result, failure->fault, program);
        g_autofree char *extent = cases_extent_text(failure->cases);
        say(stdout, BAD, "\n%s %s", label_of(failure), result->id);
        if (failure->fault) {
            say(stdout, PLAIN, ": %" PRIu64 " of %" PRIu64 " results", failure->fault->count,
                result->tally.inputs);
        }
        say(stdout, PLAIN, "\n");
        print_indented(text);
        if (failure->cases->len > 1) {
            say(stdout, PLAIN, "  in all     %u cases fail this way: %s\n", failure->cases->len, extent);
        }
    }
    if (shown < failures->len) {
        say(stdout, PLAIN, "\nThese are the worst %u of %u faults. --verbose and --html show all in full.\n",
            shown, failures->len);
    }
}

// Such as "ulp-budget, up to 5.2 ulp: wrong for x > 100".
static const char *gist_of(const FunctionFault *failure) {
    const CaseResult *result = failure->result;
    if (!failure->fault) {
        return result->halt == HALT_BUILD_ERROR ? "it does not build" : result->reason;
    }
    const Rule rule = failure->fault->region.rule;
    const bool has_size = failure->gravity > 0 && isfinite(failure->gravity);
    return rule == RULE_UNWRITTEN && g_str_has_prefix(fault_sentence(failure->fault), "unwritten")
               ? fault_sentence(failure->fault)
               : kept_format("%s%s: %s", rule_terms[rule].name,
                             has_size ? kept_format(", up to %.3g ulp", failure->gravity) : "",
                             fault_sentence(failure->fault));
}

// The run's own command, with its last expectation file to be updated or a new one to be made.
static void print_acceptance(const RunRecord *run, const char *program) {
    const Texts *command = run->merge_command ? run->merge_command : run->command;
    const uint32_t files = texts_count(run->expectations);
    g_autoptr(GPtrArray) words = NULL;
    bool writes = false;
    for (uint32_t i = 1; i < texts_count(command); i++) {
        texts_add(&words, "%s", texts_at(command, i));
        writes = writes || g_str_has_prefix(texts_at(command, i), "--wr") ||
                 g_str_equal(texts_at(command, i), "--");
    }
    texts_add(&words, "--write-expect=%s",
              files ? texts_at(run->expectations, files - 1) : "known-faults.txt");
    g_autofree char *text = command_text(program, words, 0);
    if (!writes && run->complete && !run->own_inputs && !run->shard_count) {
        say(stdout, PLAIN, "To accept these as known%s: %s\n",
            files ? "" : ", and then pass with --expect=known-faults.txt", text);
    }
}

// Where there are many, functions whose faults read alike share a line, with the first one's command.
void print_fault_lines(const RunResults *results, const GPtrArray *failures, const char *program,
                       bool verbose) {
    g_autoptr(GHashTable) printed = g_hash_table_new(NULL, NULL);
    const bool joins = !verbose && failures->len > FEW_FAULTS;
    for (uint32_t i = 0; i < failures->len; i++) {
        const FunctionFault *failure = failures->pdata[i];
        const char *gist = gist_of(failure);
        if (joins && !g_hash_table_add(printed, (char *)gist)) {
            continue;
        }
        g_autoptr(GPtrArray) names = NULL;
        for (uint32_t k = i; k < (joins ? failures->len : i + 1); k++) {
            const FunctionFault *other = failures->pdata[k];
            if (k == i || gist_of(other) == gist) {
                texts_add_once(&names, "%s.%s", other->result->parts[CASE_FUNCTION],
                               other->result->parts[CASE_TYPE]);
            }
        }
        g_autofree char *joined = texts_joined(names, " ");
        g_autofree char *command = failure_command(&results->run, failure->result, failure->fault, program);
        say(stdout, BAD, "%s %s", label_of(failure), joined);
        say(stdout, PLAIN, ": %.*s%s%s\n", (int)strcspn(gist, "\n"), gist, command ? ". Replay: " : "",
            command ? command : "");
    }
    if (failures->len > 0) {
        print_acceptance(&results->run, program);
    }
}
