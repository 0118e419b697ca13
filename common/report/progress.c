#include "common/report/progress.h"

#include <inttypes.h>

#include "common/support/console.h"

// A short run says nothing before its summary.
enum { QUIET_MICROSECONDS = 2000000, TERMINAL_MICROSECONDS = 250000, PIPE_MICROSECONDS = 60000000 };

static double results_so_far(const Plan *plan) {
    double results = 0;
    for (uint32_t i = 0; i < plan->groups->len; i++) {
        const PlannedGroup *planned = plan->groups->pdata[i];
        FOR_EACH_WIDTH (width, planned->widths) {
            results += (double)planned->cases[width]->tally.inputs;
        }
    }
    return results;
}

Progress progress_begin(const Plan *plan, bool verbose) {
    const int64_t now = g_get_monotonic_time();
    return (Progress){
        plan, now, now, results_so_far(plan), plan_share_done(plan), is_terminal(stderr), .verbose = verbose};
}

void progress_end(Progress *progress) {
    if (progress->line_open) {
        (void)fputs("\r\033[K", stderr);
        progress->line_open = false;
    }
}

static void announce(Progress *progress, Group finished) {
    uint32_t cases = 0;
    uint32_t wrong = 0;
    double largest = -1;
    for (uint32_t i = 0; i < progress->plan->groups->len; i++) {
        const PlannedGroup *planned = progress->plan->groups->pdata[i];
        if (planned->group.function != finished.function || planned->group.type != finished.type) {
            continue;
        }
        if (!planned_is_finished(planned)) {
            return;
        }
        FOR_EACH_WIDTH (width, planned->widths) {
            const Case *result = planned->cases[width];
            cases += result->own_chunks > 0;
            wrong += tally_failures(&result->tally) > 0 || is_drivers_halt(result->halt);
            if (result->tally.worst.present && planned->group.mode == MODE_STRICT) {
                largest = fmax(largest, result->tally.worst.error);
            }
        }
    }
    progress->announced[finished.function][finished.type] = true;
    if (cases == 0) {
        return;
    }
    progress_end(progress);
    say(stderr, PLAIN, "%s.%s: %u cases, ", catalog_function(finished.function)->name,
        type_name(finished.type), cases);
    say(stderr, wrong ? BAD : GOOD, "%u with faults", wrong);
    say(stderr, PLAIN, largest < 0 ? "\n" : ", largest strict error %.4g ulp\n", largest);
}

static void show_status(Progress *progress, double seconds) {
    const double count = results_so_far(progress->plan);
    const double done = plan_share_done(progress->plan);
    g_autofree char *results = short_count(count);
    g_autofree char *rate = short_count((count - progress->results_at_start) / seconds);
    progress_end(progress);
    say(stderr, PLAIN, "%3.0f%%  %s results  %s/s", floor(100 * done), results, rate);
    if (done > progress->done_at_start) {
        const uint64_t left =
            (uint64_t)fmin(seconds * (1 - done) / (done - progress->done_at_start), G_MAXUINT32);
        say(stderr, PLAIN, "  %" PRIu64 ":%02" PRIu64 ":%02" PRIu64 " left", left / 3600, left / 60 % 60,
            left % 60);
    }
    say(stderr, PLAIN, "%s", progress->on_terminal ? "" : "\n");
    progress->line_open = progress->on_terminal;
}

void progress_update(Progress *progress, const PlannedGroup *changed) {
    const int64_t now = g_get_monotonic_time();
    if (changed && progress->verbose && now - progress->started > QUIET_MICROSECONDS &&
        planned_is_finished(changed) && !progress->announced[changed->group.function][changed->group.type]) {
        announce(progress, changed->group);
    }
    if (now - progress->last_shown > (progress->on_terminal ? TERMINAL_MICROSECONDS : PIPE_MICROSECONDS)) {
        progress->last_shown = now;
        show_status(progress, (double)(now - progress->started) / G_USEC_PER_SEC);
    }
}
