#include "common/report/verdict.h"

Counted case_counts_as(const json_t *item) {
    static const char *const passed[] = {"pass", "measured", "xfail", "flake", NULL};
    static const char *const skipped[] = {"skip", "not_run", NULL};
    const char *status = text_of(item, "status");
    return g_strv_contains(passed, status)    ? COUNTS_AS_PASSED
           : g_strv_contains(skipped, status) ? COUNTS_AS_SKIPPED
                                              : COUNTS_AS_FAILED;
}

ExitCode verdict_decide(json_t *report) {
    json_t *run = json_object_get(report, "run");
    bool failed = json_array_size(json_object_get(run, "incidents")) > 0;
    bool judged = json_is_object(json_object_get(run, "shard")); // A shard's part may be empty.
    size_t i = 0;
    const json_t *item = NULL;
    json_array_foreach (json_object_get(report, "cases"), i, item) {
        failed = failed || case_counts_as(item) == COUNTS_AS_FAILED;
        judged = judged || case_counts_as(item) == COUNTS_AS_PASSED;
    }
    const bool whole =
        judged && flag_of(run, "complete") && json_array_size(json_object_get(run, "errors")) == 0;
    const ExitCode code = flag_of(run, "harness_error") ? EXIT_NO_VERDICT
                          : failed                      ? EXIT_DRIVER_FAILED
                          : whole                       ? EXIT_AS_EXPECTED
                                                        : EXIT_NO_VERDICT;
    set_text(run, "verdict",
             code == EXIT_AS_EXPECTED     ? "pass"
             : code == EXIT_DRIVER_FAILED ? "fail"
                                          : "none");
    set_count(run, "exit_code", code);
    return code;
}
