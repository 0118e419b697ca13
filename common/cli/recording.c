#include "common/cli/recording.h"

#include "common/cli/run_plan.h"
#include "common/plan/recorded.h"
#include "common/run/record.h"
#include "common/support/console.h"
#include "common/support/file_identity.h"
#include "common/support/interrupts.h"
#include "common/support/output.h"
#include "common/verdict/update.h"
#include "common/verdict/verdict.h"

// Runs the cases whose records would change once more, at quick and in new processes. NULL if there are none,
// or there is no time. Free the results.
static RunResults *run_again(const Command *command, const RunResults *results, const Plan *plan) {
    g_autoptr(GHashTable) cases = cases_to_run_again(results);
    Command again = *command;
    Options *options = &again.options;
    if (options->time_limit_seconds > 0) {
        options->time_limit_seconds -= results->run.seconds;
    }
    const bool has_time = command->options.time_limit_seconds <= 0 || options->time_limit_seconds > 0;
    if (g_hash_table_size(cases) == 0 || !has_time || *catch_interrupts()) {
        return NULL;
    }
    options->resume = NULL;
    options->fail_fast = options->verbose = false;
    options->selection.level = LEVEL_QUICK;
    options->selection.only = cases;
    if (options->selection.inputs > MOST_RECORDED_INPUTS) {
        options->selection.inputs = 0;
    }
    Child child = {.runner_count = options->selection.jobs};
    child_start(&child, plan->shared);
    RunResults *second = record_command(&options->selection, command->words);
    Plan *second_plan = plan_new(&options->selection, plan->shared);
    run_plan(&again, second_plan, &child, second);
    plan_free(second_plan);
    return second;
}

static bool is_among(const GPtrArray *paths, const char *path) {
    FOR_EACH_TEXT (other, paths) {
        if (is_same_file(other, path)) {
            return true;
        }
    }
    return false;
}

// A file that the run has not read would be lost, with its names, links and comments.
static bool set_aside(const Command *command, const char *path, const char *new_text, RunRecord *run) {
    g_autofree char *text = NULL;
    size_t size = 0;
    if (is_stream(path) || !g_file_get_contents(path, &text, &size, NULL) || size == 0 ||
        g_str_equal(text, new_text)) {
        return true;
    }
    if (texts_have(command->expectations->texts, text) || is_among(command->options.expect, path)) {
        return true;
    }
    g_autofree char *copy = g_strconcat(path, ".old", NULL);
    for (uint32_t number = 2; g_file_test(copy, G_FILE_TEST_EXISTS); number++) {
        g_free(copy);
        copy = g_strdup_printf("%s.old%u", path, number);
    }
    texts_add(&run->notices, "the former %s is kept as %s. To update a file, give it to --expect too", path,
              copy);
    return write_output(copy, text, size);
}

// NULL if nothing stands against it.
static const char *why_not_to_write(const Expectations *earlier, const RunResults *results) {
    const RunRecord *run = &results->run;
    if (!run->complete || run->harness_error || run->own_inputs) {
        return "it needs a finished run of a level's inputs";
    }
    if (run->level == LEVEL_SMOKE) {
        return "it needs all of quick's cases, and the parts were run at smoke";
    }
    FOR_EACH_CASE (result, results->cases) {
        if (!has_run_recorded_inputs(earlier, result)) {
            return "the parts were not given the inputs that its record holds";
        }
    }
    return NULL;
}

static void note_unrecorded(RunResults *results, const char *path) {
    FOR_EACH_CASE (result, results->cases) {
        if (result->recorded.present) {
            return;
        }
    }
    texts_add(&results->run.notices,
              "%s has no record of these cases, since the run lacks quick's inputs. An update at quick makes "
              "the gate exact",
              path);
}

bool write_expectations(const Command *command, RunResults *results, const Plan *plan) {
    const char *path = command->options.write_expect;
    const Expectations *earlier = command->expectations;
    const char *obstacle = why_not_to_write(earlier, results);
    if (obstacle) {
        say(stderr, PLAIN, "ulpgate: %s is not written: %s\n", path, obstacle);
        return !results->run.complete; // Such a run does not exit with 0 in any case.
    }
    note_unrecorded(results, path);
    g_autoptr(RunResults) again = plan ? run_again(command, results, plan) : NULL;
    g_autofree char *text = expectations_text(results, again, earlier, path);
    return set_aside(command, path, text, &results->run) && write_output(path, text, strlen(text));
}
