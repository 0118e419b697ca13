#include "common/cli/run_plan.h"

#include "common/report/progress.h"
#include "common/run/loop.h"
#include "common/run/record.h"
#include "common/store/resume.h"
#include "common/support/clock.h"
#include "common/support/interrupts.h"
#include "common/verdict/case_verdict.h"

typedef struct {
    const Options *options;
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

static bool watch_group(void *context, const PlannedGroup *planned) {
    Watch *watch = context;
    progress_update(&watch->progress, planned);
    if (watch->resume) {
        resume_note_group(watch->resume, planned);
    }
    if (!watch->options->fail_fast) {
        return true;
    }
    FOR_EACH_WIDTH (width, planned->widths) {
        if (fails_unexpectedly(watch, planned, width)) {
            return false;
        }
    }
    return true;
}

static void watch_events(void *context) {
    const Watch *watch = context;
    if (watch->resume) {
        resume_save(watch->resume);
    }
}

static void watch_time(void *context) {
    Watch *watch = context;
    progress_update(&watch->progress, NULL);
    if (watch->resume) {
        resume_save_if_due(watch->resume);
    }
}

void run_plan(const Command *command, Plan *plan, Child *child, RunResults *results) {
    const Options *options = &command->options;
    RunRecord *run = &results->run;
    run->timeout = options->has_timeout ? options->timeout_seconds : DOUBLE_NAN;
    g_auto(EventLog) log = event_log_new();
    Resume *resume = options->resume ? resume_open(options->resume, plan, results, &log) : NULL;
    if (resume) {
        resume_announce(resume);
    }
    write_no_verdict(command, "the run was killed, or is still going on", false);
    g_autofree Watch *watch = g_new(Watch, 1);
    *watch = (Watch){options, resume, progress_begin(plan, options->verbose)};
    const RunLimits limits = {options->timeout_seconds, options->time_limit_seconds,
                              .probes_hangs = !options->has_timeout};
    const Observer observer = {watch, watch_group, watch_events, watch_time, catch_interrupts()};
    (void)fflush(stdout);
    const RunEnd end = supervise(plan, &log, limits, child, observer);
    progress_end(&watch->progress);
    run->seconds = seconds_since(watch->progress.started);
    if (resume) {
        run->seconds += resume_earlier_seconds(resume);
        resume_close(resume, end.is_harness_error);
    }
    record_run(results, plan, &log, end);
}
