#include "common/cli/dry_run.h"

#include <inttypes.h>

#include "common/run/estimate.h"
#include "common/store/resume.h"
#include "common/support/console.h"

// With no more digits than an estimate has. Free it.
static char *duration_text(double seconds) {
    if (seconds < 100) {
        return g_strdup_printf("%.0f s", fmax(seconds, 1));
    }
    if (seconds < 6000) {
        return g_strdup_printf("%.0f min", seconds / 60);
    }
    return g_strdup_printf("%.1f h", seconds / 3600);
}

static void print_size(const Workload *workload) {
    g_autofree char *results = short_count(workload->results);
    say(stdout, PLAIN,
        "Cases     %" PRIu64 " to run, %" PRIu64 " skipped\nBuilds    %u\nResults   about %s\n",
        workload->cases, workload->skipped, workload->programs->len, results);
    (void)fflush(stdout);
}

static void print_duration(const Options *options, const Workload *workload, Estimate estimate) {
    g_autofree char *cold = duration_text(estimate.cold_seconds);
    g_autofree char *warm = duration_text(estimate.warm_seconds);
    say(stdout, PLAIN, "Duration  about %s with a cold kernel cache, %s with a warm one\n", cold, warm);
    say(stdout, PLAIN, "          from %u of the %u programs, at --jobs=%u\n", estimate.timed,
        workload->programs->len, options->selection.jobs);
    if (estimate.lost > 0) {
        say(stdout, DOUBTFUL, "Some programs crashed or hung, so the run may take much longer.\n");
    }
    if (options->time_limit_seconds > 0 && options->time_limit_seconds < estimate.cold_seconds) {
        say(stdout, DOUBTFUL, "--time-limit may stop the run before its end.\n");
    }
}

ExitCode dry_run(const Options *options, Plan *plan, Child *child, const RunResults *results) {
    if (options->resume) {
        resume_read(options->resume, plan, results);
    }
    g_auto(Workload) workload = workload_of(plan);
    print_size(&workload);
    if (workload.programs->len == 0) {
        child_stop(child);
    } else {
        // Any launch that is long quiet counts as hung. Nothing is judged, so a mistake costs little.
        const WaitLimits limits = {options->timeout_seconds, options->has_timeout ? 0 : QUIET_SECONDS};
        const Estimate estimate = estimate_duration(&(Stopwatch){plan, child, limits}, &workload);
        if (estimate.timed == 0) {
            say(stderr, BAD,
                "ulpgate: no estimate: every program tried crashed or hung; a run would say why. If the "
                "device is only slow, give a --timeout\n");
            return EXIT_NO_VERDICT;
        }
        print_duration(options, &workload, estimate);
    }
    say(stdout, PLAIN, "Dry run: nothing was judged.\n");
    return EXIT_AS_EXPECTED;
}
