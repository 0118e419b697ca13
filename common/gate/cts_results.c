#include "common/gate/cts_results.h"

#include "common/report/verdict.h"

char *cts_results_text(const json_t *report) {
    const json_t *run = json_object_get(report, "run");
    // What no one case can be blamed for leaves none with a pass.
    const bool in_doubt = json_array_size(json_object_get(run, "incidents")) > 0 ||
                          json_array_size(json_object_get(run, "errors")) > 0;
    json_t *results = json_object();
    size_t i = 0;
    const json_t *item = NULL;
    json_array_foreach (json_object_get(report, "cases"), i, item) {
        g_autofree char *function = g_strndup(text_of(item, "id"), strcspn(text_of(item, "id"), "."));
        const bool skipped = text_is(item, "status", "skip");
        if (!text_is(results, function, "fail") && !(skipped && json_object_get(results, function))) {
            const bool passed = case_counts_as(item) == COUNTS_AS_PASSED && !in_doubt;
            set_text(results, function, skipped ? "skip" : passed ? "pass" : "fail");
        }
    }
    const json_t *command = json_object_get(run, "command");
    g_autoptr(GString) arguments = g_string_new(NULL);
    for (size_t k = 1; k < json_array_size(command); k++) {
        g_string_append_printf(arguments, "%s%s", k > 1 ? " " : "", text_at(command, k));
    }
    g_autoptr(json_t) file =
        json_pack("{s:s, s:s, s:o}", "cmd", text_at(command, 0), "args", arguments->str, "results", results);
    g_autofree char *text = json_dumps(file, JSON_INDENT(4));
    return g_strconcat(text, "\n", NULL);
}
