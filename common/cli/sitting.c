#include "common/cli/sitting.h"

#include "common/gate/expected.h"
#include "common/gate/resume.h"
#include "common/report/document.h"
#include "common/report/progress.h"
#include "common/report/verdict.h"
#include "common/support/clock.h"
#include "common/support/interrupts.h"

typedef struct {
    const Options *options;
    const Expectations *expectations;
    const json_t *run;
    Resume *resume; // NULL without --resume.
    Progress progress;
} Watch;

static bool fails_unexpectedly(const Watch *watch, const PlannedGroup *planned, Width width) {
    const Case *result = planned->cases[width];
    if (tally_failures(&result->tally) == 0 && !result->kernel_source) {
        return false;
    }
    g_autoptr(json_t) item = document_case(watch->progress.plan, planned, width, watch->run);
    expected_excuse(item, expectations_entry(watch->expectations, text_of(item, "id")));
    return case_counts_as(item) == COUNTS_AS_FAILED;
}

static bool watch_progress(void *context, const PlannedGroup *changed) {
    Watch *watch = context;
    progress_update(&watch->progress, changed);
    if (watch->resume) {
        resume_note(watch->resume, changed);
    }
    bool failed = false;
    FOR_EACH_WIDTH (width, changed && watch->options->fail_fast ? changed->widths : 0) {
        failed = failed || fails_unexpectedly(watch, changed, width);
    }
    return !failed;
}

static void move_messages(json_t *run, const char *key, GPtrArray *messages) {
    for (uint32_t i = 0; i < messages->len; i++) {
        append_once(json_object_get(run, key), "%s", (char *)messages->pdata[i]);
    }
    g_ptr_array_unref(messages);
}

static void note_ending(json_t *run, Supervision *supervision) {
    set_flag(run, "harness_error", supervision->harness_error);
    move_messages(run, "incidents", supervision->incidents);
    move_messages(run, "notices", supervision->notices);
    if (supervision->stop_reason && (!flag_of(run, "complete") || supervision->harness_error)) {
        json_array_append_new(json_object_get(run, supervision->harness_error ? "errors" : "notices"),
                              any_string(supervision->stop_reason));
    }
    g_free(supervision->stop_reason);
}

void run_sitting(const Options *options, const Expectations *expectations, Plan *plan, Child *child,
                 json_t *report) {
    json_t *run = json_object_get(report, "run");
    g_autofree Watch *watch = g_new(Watch, 1);
    Supervision supervision = {options->timeout_seconds,
                               options->time_limit_seconds,
                               NULL,
                               watch_progress,
                               watch,
                               !options->has_timeout,
                               .incidents = g_ptr_array_new_with_free_func(g_free),
                               .notices = g_ptr_array_new_with_free_func(g_free)};
    if (options->has_timeout) {
        json_object_set_new(run, "timeout", json_real(options->timeout_seconds));
    }
    Resume *resume = options->resume ? resume_open(options->resume, plan, run, &supervision) : NULL;
    *watch = (Watch){options, expectations, run, resume, progress_begin(plan)};
    supervision.interrupted = catch_interrupts();
    (void)fflush(stdout);
    supervise(plan, child, &supervision);
    progress_end(&watch->progress);
    double seconds = seconds_since(watch->progress.started);
    if (resume) {
        seconds += resume_earlier_seconds(resume);
        resume_close(resume);
    }
    document_set_cases(report, plan);
    json_object_set_new(run, "seconds", json_real(seconds));
    note_ending(run, &supervision);
}
