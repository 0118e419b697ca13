#include "common/cli/main.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "common/cli/devices.h"
#include "common/cli/impl.h"
#include "common/cli/sitting.h"
#include "common/gate/baseline.h"
#include "common/gate/cts_results.h"
#include "common/gate/expect_write.h"
#include "common/gate/expected.h"
#include "common/gate/identity.h"
#include "common/gate/merge.h"
#include "common/gate/stored.h"
#include "common/report/console.h"
#include "common/report/document.h"
#include "common/report/summary.h"
#include "common/report/verdict.h"
#include "common/run/worker.h"
#include "common/support/output.h"

// The command, with the files that it names read before anything runs.
typedef struct {
    char **words;
    Options options;
    Expectations *expectations;
    json_t *baseline;
} Command;

// Takes the text.
static bool write_made(const char *path, char *text) {
    const bool written = write_output(path, text, strlen(text));
    g_free(text);
    return written;
}

static bool write_expectations(const Command *command, const json_t *report) {
    const json_t *run = json_object_get(report, "run");
    const char *path = command->options.write_expect;
    if (!flag_of(run, "complete") || flag_of(run, "harness_error") || flag_of(run, "own_inputs")) {
        say(stderr, PLAIN, "ulpgate: %s is not written: it needs a finished run of a level's inputs\n", path);
        return !flag_of(run, "complete"); // Such a run does not exit with 0 in any case.
    }
    return write_made(path, expectations_text(report, command->expectations));
}

// Files come before the summary, which a full or closed pipe may hold up.
static ExitCode conclude(const Command *command, json_t *report, const Plan *plan) {
    const Options *options = &command->options;
    expected_apply(command->expectations, report);
    if (command->baseline) {
        baseline_compare(report, command->baseline, options->baseline);
    }
    const ExitCode code = verdict_decide(report);
    bool written = outputs_write(&options->outputs, report, plan, program_name());
    written &= !options->write_expect || write_expectations(command, report);
    written &= !options->cts_results || write_made(options->cts_results, cts_results_text(report));
    print_summary(report, program_name());
    return written ? code : EXIT_NO_VERDICT;
}

static void require_outputs(const Options *options) {
    outputs_require_writable(&options->outputs);
    require_writable(options->write_expect);
    require_writable(options->cts_results);
}

static ExitCode merge(const Command *command) {
    require_outputs(&command->options);
    g_autoptr(json_t) report = merge_reports(command->options.parts, command->words);
    expectations_check_device(command->expectations, report);
    print_heading(report);
    return conclude(command, report, NULL);
}

static ExitCode test_device(const Command *command, SharedFile shared, Child *child) {
    const Options *options = &command->options;
    impl_confirm(child, shared, &options->selection, options->timeout_seconds);
    Plan *plan = plan_new(&options->selection, shared);
    g_autoptr(json_t) report = document_begin(plan, command->words);
    identity_set(report, plan, options->resume || options->selection.shard_count > 1);
    expectations_check_device(command->expectations, report);
    print_heading(report);
    impl_print(&shared.shared->settings.impl);
    run_sitting(options, command->expectations, plan, child, report);
    const ExitCode code = conclude(command, report, plan);
    plan_free(plan);
    return code;
}

static ExitCode use_driver(const Command *command, SharedFile shared) {
    const Options *options = &command->options;
    require_outputs(options);
    Child child = {.runner_count = options->selection.jobs};
    child_start(&child, shared);
    g_autoptr(GArray) devices = devices_receive(&child, shared.shared, options->timeout_seconds);
    if (options->list_devices) {
        devices_print(devices);
        g_free(child_stop(&child));
        return EXIT_AS_EXPECTED;
    }
    child_use_device(&child, shared.shared, devices_choose(devices, options->device, options->local_rank));
    return test_device(command, shared, &child);
}

static ExitCode list_cases(const Selection *selection, const Impl *impl) {
    for (Group group = BEFORE_FIRST_GROUP; group_next(&group);) {
        const uint32_t widths = selection_choose(selection, impl, group).widths;
        FOR_EACH_WIDTH (width, widths) {
            (void)puts(case_name(group, width).text);
        }
    }
    if ((fflush(stdout) != 0 || ferror(stdout)) && errno != EPIPE) {
        quit(EXIT_NO_VERDICT, "cannot write the list: %s", g_strerror(errno));
    }
    return EXIT_AS_EXPECTED;
}

static ExitCode run_or_list(const Command *command) {
    const Options *options = &command->options;
    selection_check_patterns(&options->selection);
    const SharedFile shared = shared_file_new();
    Settings *settings = &shared.shared->settings;
    settings->screen = options->screen;
    settings->max_ulp = options->max_ulp;
    sources_apply(&options->sources, settings);
    if (options->list) {
        impl_guess(settings);
    }
    return options->list ? list_cases(&options->selection, &settings->impl) : use_driver(command, shared);
}

// A reader that leaves must not cost the reports, and what is printed must not land in a file that has taken
// the number of a closed stream.
static void guard_streams(void) {
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    int file = 0;
    while ((file = open("/dev/null", O_RDWR)) >= 0 && file <= STDERR_FILENO) {
    }
    close(file);
}

int ulpgate_main(int argc, char **argv, const Function *const *const *suites) {
    catalog_load(suites);
    if (argc > 1 && g_str_equal(argv[1], WORKER_OPTION)) {
        _Exit(worker_main(argc - 2, argv + 2)); // A driver's exit handlers are not worth waiting for.
    }
    guard_streams();
    Command command = {argv, options_parse(argc, argv)};
    command.expectations = expectations_load(command.options.expect);
    expectations_guide(command.expectations, &command.options.selection);
    command.baseline = command.options.baseline ? report_load(command.options.baseline) : NULL;
    const ExitCode code = command.options.parts ? merge(&command) : run_or_list(&command);
    json_decref(command.baseline);
    expectations_free(command.expectations);
    options_free(&command.options);
    return (int)code;
}
