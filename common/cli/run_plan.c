#include "common/cli/run_plan.h"

#include "common/report/progress.h"
#include "common/run/record.h"
#include "common/store/resume.h"
#include "common/support/clock.h"
#include "common/support/interrupts.h"
#include "common/verdict/case_verdict.h"

typedef struct {
    const Options *options;
    const RunRecord *run;
    Resume *resume; // NULL without --resume.
    Progress progress;
} Watch;

static bool fails_unexpectedly(const Watch *watch, const PlannedGroup *planned, Width width) {
    if (tally_failures(&planned->cases[width]->tally) == 0 && !is_drivers_halt(planned->cases[width]->halt)) {
        return false;
    }
    g_autoptr(CaseResult) result = record_case(watch->progress.plan, planned, width);
    case_verdict(result, (Circumstances){.has_own_inputs = true});
    return case_counts_as(result) == COUNTS_AS_FAILED;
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

static void note_ending(RunRecord *run, const Supervision *supervision) {
    run->harness_error = supervision->harness_error;
    FOR_EACH_TEXT (incident, supervision->incidents) {
        events_add(run->events, EVENT_OTHER, incident);
    }
    texts_extend_once(&run->notices, supervision->notices);
    if (supervision->stop_reason && (!run->complete || run->harness_error)) {
        texts_add(run->harness_error ? &run->errors : &run->notices, "%s", supervision->stop_reason);
    }
}

void run_plan(const Command *command, Plan *plan, Child *child, RunResults *results) {
    const Options *options = &command->options;
    RunRecord *run = &results->run;
    g_autofree Watch *watch = g_new(Watch, 1);
    g_autoptr(GPtrArray) incidents = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) notices = g_ptr_array_new_with_free_func(g_free);
    Supervision supervision = {options->timeout_seconds,
                               options->time_limit_seconds,
                               NULL,
                               watch_progress,
                               watch,
                               !options->has_timeout,
                               incidents,
                               notices};
    run->timeout = options->has_timeout ? options->timeout_seconds : DOUBLE_NAN;
    Resume *resume = options->resume ? resume_open(options->resume, plan, results, &supervision) : NULL;
    write_no_verdict(command, "the run was killed, or is still going on", false);
    *watch = (Watch){options, run, resume, progress_begin(plan, options->verbose)};
    supervision.interrupted = catch_interrupts();
    (void)fflush(stdout);
    supervise(plan, child, &supervision);
    progress_end(&watch->progress);
    run->seconds = seconds_since(watch->progress.started);
    if (resume) {
        run->seconds += resume_earlier_seconds(resume);
        resume_close(resume);
    }
    record_cases(results, plan);
    note_ending(run, &supervision);
    g_free(supervision.stop_reason);
}
