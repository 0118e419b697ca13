#include "common/cli/conclude.h"

#include "common/cli/paths.h"
#include "common/cli/recording.h"
#include "common/explain/explain.h"
#include "common/explain/repro.h"
#include "common/report/cts_results.h"
#include "common/report/failures_csv.h"
#include "common/report/junit.h"
#include "common/report/page.h"
#include "common/report/summary.h"
#include "common/run/record.h"
#include "common/store/report_json.h"
#include "common/support/console.h"
#include "common/support/interrupts.h"
#include "common/support/output.h"
#include "common/verdict/baseline.h"
#include "common/verdict/verdict.h"

enum { REPORT_KINDS = 5 };

typedef struct {
    const char *path; // Or NULL.
    char *(*text)(const RunResults *results);
} Report;

typedef struct {
    Report all[REPORT_KINDS];
} Reports;

static char *junit_for_this_program(const RunResults *results) {
    return junit_text(results, program_name());
}

static Reports reports_of(const Options *options) {
    return (Reports){{{options->outputs.json, report_text},
                      {options->outputs.junit, junit_for_this_program},
                      {options->outputs.html, page_text},
                      {options->outputs.failures, failures_csv_text},
                      {options->cts_results, cts_results_text}}};
}

void require_outputs(const Options *options) {
    const Reports reports = reports_of(options);
    for (size_t i = 0; i < REPORT_KINDS; i++) {
        require_writable(reports.all[i].path);
    }
    require_writable(options->write_expect);
    if (options->outputs.repro) {
        repro_require_folder(options->outputs.repro);
    }
}

// Takes the text.
static bool write_made(const char *path, char *text) {
    const bool written = write_output(path, text, strlen(text));
    g_free(text);
    return written;
}

static void note_lost(RunRecord *run, const char *path) {
    run->harness_error = true;
    texts_add_once(&run->errors, "%s was not written", path);
}

// A report that is lost takes the verdict from the others, so files are then written again. A stream cannot
// be, and comes last.
static void write_reports(const Options *options, RunResults *results) {
    Reports reports = reports_of(options);
    for (bool again = true; again;) {
        again = false;
        for (size_t i = 0; i < 2 * REPORT_KINDS && !again; i++) {
            Report *report = &reports.all[i % REPORT_KINDS];
            const bool streams = i >= REPORT_KINDS;
            if (report->path && is_stream(report->path) == streams) {
                again = !write_made(report->path, report->text(results));
                if (again) {
                    note_lost(&results->run, report->path);
                }
                report->path = again || streams ? NULL : report->path;
            }
        }
    }
}

// A time limit or a signal may be followed by a kill, which must not come before the reports.
static void explain(const Options *options, RunResults *results, const Plan *plan) {
    enum { LEAST_SECONDS = 30, MOST_SECONDS = 600, SECONDS_A_TRIAL = 15 };
    const RunRecord *run = &results->run;
    double seconds = isnan(options->explain_seconds) ? CLAMP(run->seconds / 3, LEAST_SECONDS, MOST_SECONDS)
                                                     : options->explain_seconds;
    seconds =
        options->time_limit_seconds > 0 ? MIN(seconds, options->time_limit_seconds - run->seconds) : seconds;
    const TrialLimits limits = {g_get_monotonic_time() + (int64_t)(seconds * G_USEC_PER_SEC),
                                options->has_timeout ? options->timeout_seconds : SECONDS_A_TRIAL,
                                catch_interrupts()};
    if (seconds > 0 && !*limits.interrupted && !run->harness_error) {
        explain_faults(results, plan, limits);
    }
}

// Files come before the summary, which a full or closed pipe may hold up.
ExitCode conclude(const Command *command, RunResults *results, const Plan *plan) {
    const Options *options = &command->options;
    verdict_apply(command->expectations, results, options->write_expect != NULL, program_name());
    note_unmet_patterns(results);
    if (command->baseline) {
        baseline_compare(results, command->baseline, options->baseline);
    }
    if (plan) {
        explain(options, results, plan);
    }
    if (options->write_expect && !write_expectations(command, results, plan)) {
        note_lost(&results->run, options->write_expect);
    }
    if (options->outputs.repro && !repro_write(options->outputs.repro, results, plan)) {
        note_lost(&results->run, "a reproducer");
    }
    write_reports(options, results);
    print_summary(results, &(Invocation){program_name(), options->verbose, options->parts,
                                         options->write_expect != NULL});
    return results_exit_code(results);
}

void write_no_verdict(const Command *command, const char *reason, bool is_final) {
    g_autoptr(RunResults) results = record_command(&command->options.selection, command->words);
    results->run.route = command->options.route;
    texts_add(&results->run.errors, "%s", reason);
    const Reports reports = reports_of(&command->options);
    for (const Report *report = reports.all; report < reports.all + REPORT_KINDS; report++) {
        if (report->path && !paths_is_input(&command->options, report->path) &&
            (is_final || (!is_stream(report->path) && g_file_test(report->path, G_FILE_TEST_EXISTS)))) {
            write_made(report->path, report->text(results));
        }
    }
}
