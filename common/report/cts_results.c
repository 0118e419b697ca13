#include "common/report/cts_results.h"

#include <jansson.h>

#include "common/plan/selection.h"

// A function gets the latest of its cases' words.
typedef enum { CTS_SKIP, CTS_PASS, CTS_FAIL, CTS_WORDS } CtsWord;

static const char *const cts_words[CTS_WORDS] = {"skip", "pass", "fail"};

// The CTS has no expectations, so a case that they skip or excuse has not passed.
static CtsWord word_for(const RunRecord *run, const CaseResult *result) {
    if (result->status == STATUS_SKIP && !g_str_equal(result->reason, LEFT_OUT_REASON)) {
        return CTS_SKIP;
    }
    // What no one case can be blamed for leaves none with a pass.
    if (events_fail_the_run(run->events) || texts_count(run->errors) > 0) {
        return CTS_FAIL;
    }
    return result->status == STATUS_PASS || result->status == STATUS_MEASURED ? CTS_PASS : CTS_FAIL;
}

char *cts_results_text(const RunResults *results) {
    const RunRecord *run = &results->run;
    json_t *functions = json_object();
    FOR_EACH_CASE (result, results->cases) {
        const char *function = result->parts[CASE_FUNCTION];
        const char *so_far = json_string_value(json_object_get(functions, function));
        const CtsWord word = word_for(run, result);
        if (!so_far || word > index_of_name(cts_words, CTS_WORDS, so_far)) {
            json_object_set_new(functions, function, json_string(cts_words[word]));
        }
    }
    g_autofree char *command = texts_joined(run->command, " ");
    const char *program = texts_count(run->command) ? texts_at(run->command, 0) : "";
    const char *arguments = command + MIN(strlen(program) + 1, strlen(command));
    json_t *file = json_pack("{s:s, s:s, s:o}", "cmd", program, "args", arguments, "results", functions);
    g_autofree char *text = json_dumps(file, JSON_INDENT(4));
    json_decref(file);
    return g_strconcat(text, "\n", NULL);
}
