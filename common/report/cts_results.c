#include "common/report/cts_results.h"

#include <jansson.h>

#include "common/plan/selection.h"

char *cts_results_text(const RunResults *results) {
    static const char *const words[] = {"skip", "pass", "fail"};
    const RunRecord *run = &results->run;
    // What no one case can be blamed for leaves none with a pass.
    const bool in_doubt = events_fail_the_run(run->events) || texts_count(run->errors) > 0;
    json_t *functions = json_object();
    FOR_EACH_CASE (result, results->cases) {
        const char *so_far = json_string_value(json_object_get(functions, result->parts[CASE_FUNCTION]));
        const bool is_lacking =
            result->status == STATUS_SKIP && !g_str_equal(result->reason, LEFT_OUT_REASON);
        const bool passed = (result->status == STATUS_PASS || result->status == STATUS_MEASURED) && !in_doubt;
        const uint32_t word = MAX(is_lacking ? 0U
                                  : passed   ? 1U
                                             : 2U,
                                  so_far ? index_of_name(words, G_N_ELEMENTS(words), so_far) : 0);
        json_object_set_new(functions, result->parts[CASE_FUNCTION], json_string(words[word]));
    }
    g_autofree char *command = texts_joined(run->command, " ");
    const char *program = texts_count(run->command) ? texts_at(run->command, 0) : "";
    const char *arguments = command + MIN(strlen(program) + 1, strlen(command));
    json_t *file = json_pack("{s:s, s:s, s:o}", "cmd", program, "args", arguments, "results", functions);
    g_autofree char *text = json_dumps(file, JSON_INDENT(4));
    json_decref(file);
    return g_strconcat(text, "\n", NULL);
}
