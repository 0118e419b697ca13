#include "common/cli/main.h"

#include "common/cli/devices.h"
#include "common/cli/impl.h"
#include "common/cli/options.h"
#include "common/report/console.h"
#include "common/report/document.h"
#include "common/report/progress.h"
#include "common/report/summary.h"
#include "common/report/verdict.h"
#include "common/run/supervisor.h"
#include "common/run/worker.h"

static volatile sig_atomic_t interrupted;

static void note_interrupt(int signal_number) {
    interrupted = signal_number;
}

typedef struct {
    const Options *options;
    Progress progress;
} Watch;

static bool watch_progress(void *context, const PlannedGroup *changed) {
    Watch *watch = context;
    progress_update(&watch->progress, changed);
    bool failed = false;
    FOR_EACH_WIDTH (width, changed && watch->options->fail_fast ? changed->widths : 0) {
        failed = failed || tally_failures(&changed->cases[width]->tally) > 0 ||
                 changed->cases[width]->kernel_source;
    }
    return !failed;
}

static void list_cases(const Selection *selection, const Impl *impl) {
    for (Group group = BEFORE_FIRST_GROUP; group_next(&group);) {
        const uint32_t widths = selection_choose(selection, impl, group).widths;
        FOR_EACH_WIDTH (width, widths) {
            (void)puts(case_name(group, width).text);
        }
    }
}

static void move_messages(json_t *run, const char *key, GPtrArray *messages) {
    for (uint32_t i = 0; i < messages->len; i++) {
        json_array_append_new(json_object_get(run, key), any_string(messages->pdata[i]));
    }
    g_ptr_array_unref(messages);
}

static void run_plan(const Options *options, Plan *plan, Child *child, json_t *report) {
    g_autofree Watch *watch = g_new(Watch, 1);
    *watch = (Watch){options, progress_begin(plan)};
    Supervision supervision = {options->timeout_seconds,
                               options->time_limit_seconds,
                               &interrupted,
                               watch_progress,
                               watch,
                               .incidents = g_ptr_array_new_with_free_func(g_free),
                               .notices = g_ptr_array_new_with_free_func(g_free)};
    const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        sigaction(signals[i], &(struct sigaction){.sa_handler = note_interrupt, .sa_flags = SA_RESTART},
                  NULL);
    }
    supervise(plan, child, &supervision);
    progress_end(&watch->progress);
    document_set_cases(report, plan);
    json_t *run = json_object_get(report, "run");
    json_object_set_new(
        run, "seconds",
        json_real((double)(g_get_monotonic_time() - watch->progress.started) / G_USEC_PER_SEC));
    json_object_set_new(run, "harness_error", json_boolean(supervision.harness_error));
    move_messages(run, "incidents", supervision.incidents);
    move_messages(run, "notices", supervision.notices);
    if (supervision.stop_reason && (!flag_of(run, "complete") || supervision.harness_error)) {
        json_array_append_new(json_object_get(run, supervision.harness_error ? "errors" : "notices"),
                              any_string(supervision.stop_reason));
    }
    g_free(supervision.stop_reason);
}

static ExitCode conclude(const Options *options, json_t *report, const Plan *plan) {
    const ExitCode code = verdict_decide(report);
    const bool written = outputs_write(&options->outputs, report, plan, program_name());
    print_summary(report, program_name());
    return written ? code : EXIT_NO_VERDICT;
}

static ExitCode test_device(const Options *options, SharedFile shared, char **command) {
    Settings *settings = &shared.shared->settings;
    outputs_require_writable(&options->outputs);
    Child child = {.runner_count = options->selection.jobs};
    child_start(&child, shared);
    g_autoptr(GArray) devices = devices_receive(&child, shared.shared, options->timeout_seconds);
    if (options->list_devices) {
        devices_print(devices);
        g_free(child_stop(&child));
        return EXIT_AS_EXPECTED;
    }
    settings->device = *devices_choose(devices, options->device);
    shared.shared->device_chosen = true;
    child_send(&child, 0, &(Order){0}, "");
    impl_confirm(&child, shared.shared, options->timeout_seconds);
    Plan *plan = plan_new(&options->selection, shared);
    g_autoptr(json_t) report = document_begin(plan, command);
    print_heading(report);
    if (options->impl) {
        g_autofree char *names = impl_names(settings);
        say(stdout, PLAIN, "Testing from %s: %s\n", options->impl, names);
    }
    run_plan(options, plan, &child, report);
    const ExitCode code = conclude(options, report, plan);
    plan_free(plan);
    return code;
}

int ulpgate_main(int argc, char **argv, const Function *const *const *suites) {
    catalog_load(suites);
    if (argc > 1 && g_str_equal(argv[1], WORKER_OPTION)) {
        _Exit(worker_main(argc - 2, argv + 2)); // A driver's exit handlers are not worth waiting for.
    }
    Options options = options_parse(argc, argv);
    selection_check_patterns(&options.selection);
    const SharedFile shared = shared_file_new();
    Settings *settings = &shared.shared->settings;
    settings->screen = options.screen;
    settings->max_ulp = options.max_ulp;
    g_strlcpy(settings->build_options, options.build_options, sizeof settings->build_options);
    if (options.impl) {
        impl_read(options.impl, &settings->impl);
    }
    ExitCode code = EXIT_AS_EXPECTED;
    if (options.list) {
        list_cases(&options.selection, &settings->impl);
    } else {
        code = test_device(&options, shared, argv);
    }
    options_free(&options);
    return (int)code;
}
