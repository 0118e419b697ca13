#include "common/cli/main.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "common/cli/devices.h"
#include "common/cli/dry_run.h"
#include "common/cli/impl.h"
#include "common/cli/route.h"
#include "common/cli/run_plan.h"
#include "common/engines/elementwise/elementwise.h"
#include "common/opencl/device_limits.h"
#include "common/report/summary.h"
#include "common/run/record.h"
#include "common/run/worker.h"
#include "common/store/identity.h"
#include "common/store/merge.h"
#include "common/store/report_json.h"
#include "common/support/console.h"
#include "common/support/platform.h"

static void report_quitting(void *command, const char *message) {
    write_no_verdict(command, message, true);
}

static void prepare_outputs(const Command *command) {
    require_outputs(&command->options);
    before_quitting(report_quitting, (Command *)command);
}

static ExitCode merge(const Command *command) {
    prepare_outputs(command);
    g_autoptr(RunResults) results = merge_parts(command->options.parts);
    for (char **word = command->words; *word; word++) {
        texts_add(&results->run.merge_command, "%s", *word);
    }
    if (command->options.outputs.failures && !*pairs_find(results->run.identity, "--failures")) {
        quit(EXIT_BAD_USAGE, "the parts hold no failing inputs: give --failures to their runs too");
    }
    // Without --expect, the parts are held to the files that they were run with.
    g_autoptr(Expectations) of_parts = command->options.expect->len ? NULL : expectations_of_parts(results);
    Command merging = *command;
    if (of_parts) {
        merging.expectations = of_parts;
    } else {
        g_clear_pointer(&results->run.expectations, g_ptr_array_unref);
        texts_extend(&results->run.expectations, command->options.expect);
    }
    expectations_check_device(merging.expectations, results);
    print_heading(results);
    return conclude(&merging, results, NULL);
}

static ExitCode test_device(const Command *command, SharedFile shared, Child *child) {
    const Options *options = &command->options;
    g_autoptr(RunResults) results = record_command(&options->selection, command->words);
    results->run.route = options->route;
    results->device = record_device(&shared.shared->settings.device);
    texts_extend(&results->run.expectations, options->expect);
    texts_extend(&results->run.expectation_texts, command->expectations->texts);
    expectations_check_device(command->expectations, results);
    route_prepare(options, &shared.shared->settings);
    impl_confirm(child, shared, &options->selection, options->timeout_seconds);
    Plan *plan = plan_new(&options->selection, shared);
    record_plan(results, plan);
    identity_set(results, plan, options->resume || options->selection.shard_count > 1);
    print_heading(results);
    impl_print(&shared.shared->settings.impl);
    if (!options->dry_run) {
        run_plan(command, plan, child, results);
    }
    const ExitCode code =
        options->dry_run ? dry_run(options, plan, child, results) : conclude(command, results, plan);
    plan_free(plan);
    return code;
}

// The worker was started before the device was known, so it starts again with the threads that are left.
static void fit_threads(Selection *selection, SharedFile shared, Child *child) {
    const uint32_t fitting = threads_that_fit(&shared.shared->settings, selection->jobs);
    if (fitting < selection->jobs) {
        say(stderr, PLAIN, "ulpgate: the device's memory has room for %u of the %u threads\n", fitting,
            selection->jobs);
        selection->jobs = fitting;
        child_stop(child);
        child->runner_count = fitting;
        child_start(child, shared);
    }
}

static ExitCode use_driver(Command *command, SharedFile shared) {
    const Options *options = &command->options;
    if (!options->dry_run) {
        prepare_outputs(command);
    }
    Child child = {.runner_count = options->selection.jobs};
    child_start(&child, shared);
    g_autoptr(GArray) devices = devices_receive(&child, options->timeout_seconds);
    if (options->list_devices) {
        devices_print(devices);
        child_stop(&child);
        return EXIT_AS_EXPECTED;
    }
    child_use_device(&child, devices_choose(devices, options->device, options->local_rank));
    fit_threads(&command->options.selection, shared, &child);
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

static ExitCode run_or_list(Command *command) {
    const Options *options = &command->options;
    selection_check_patterns(&options->selection);
    const SharedFile shared = shared_file_new();
    Settings *settings = &shared.shared->settings;
    settings->screen = options->screen;
    settings->route = options->route;
    settings->has_own_budget = isfinite(options->budget);
    settings->max_ulp = settings->has_own_budget ? options->budget : options->max_ulp;
    settings->timeout_seconds = options->timeout_seconds;
    settings->has_timeout = options->has_timeout;
    settings->lists_failures = options->outputs.failures != NULL;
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
    catalog_load(suites, &elementwise_engine);
    if (argc > 1 && g_str_equal(argv[1], WORKER_OPTION)) {
        remember_environment();
        _Exit(worker_main(argc - 2, argv + 2)); // A driver's exit handlers are not worth waiting for.
    }
    guard_streams();
    (void)signal(SIGCHLD, SIG_DFL); // An inherited SIG_IGN would discard the status of every child.
    Command command = {argv, options_parse(argc, argv)};
    command.expectations = expectations_load(command.options.expect);
    expectations_guide(command.expectations, &command.options.selection);
    command.options.selection.records = command.options.write_expect != NULL;
    command.baseline = command.options.baseline ? report_load(command.options.baseline) : NULL;
    const ExitCode code = command.options.parts ? merge(&command) : run_or_list(&command);
    g_clear_pointer(&command.baseline, results_free);
    expectations_free(command.expectations);
    options_free(&command.options);
    return (int)code;
}
