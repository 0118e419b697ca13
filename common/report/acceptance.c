#include "common/report/acceptance.h"

#include <inttypes.h>

// Failures are recorded only from all of a level's own inputs.
static bool can_be_recorded(const RunRecord *run) {
    return run->complete && !run->own_inputs && !run->shard_count && run->level != LEVEL_SMOKE;
}

static bool replaces_the_inputs(const char *option) {
    return g_str_has_prefix(option, "--at=") || g_str_has_prefix(option, "--inputs-from=") ||
           g_str_has_prefix(option, "--range=") || g_str_has_prefix(option, "--hunt=");
}

// The words come from the run's record and not from its command line, which may name reports to overwrite, or
// options such as --fail-fast that would leave nothing to record.
static void add_whole_run(Texts **words, const RunRecord *run) {
    texts_extend(words, run->replay_options);
    FOR_EACH_TEXT (option, run->plan_options) {
        if (!replaces_the_inputs(option)) {
            texts_add(words, "%s", option);
        }
    }
    texts_add(words, "--seed=%" PRIu64, run->seed);
    if (run->screen != SCREEN_HOST) {
        texts_add(words, "--screen=%s", screen_names[run->screen]);
    }
    if (run->timeout > 0) {
        texts_add(words, "--timeout=%g", run->timeout);
    }
    FOR_EACH_TEXT (pattern, run->excludes) {
        texts_add(words, "--exclude=%s", pattern);
    }
    texts_extend(words, run->patterns);
}

// Free it.
static char *unused_file_name(void) {
    char *name = g_strdup("known-faults.txt");
    for (uint32_t number = 2; g_file_test(name, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK); number++) {
        g_free(name);
        name = g_strdup_printf("known-faults-%u.txt", number);
    }
    return name;
}

char *acceptance_text(const RunRecord *run, const Invocation *invocation) {
    if (invocation->writes_expectations && can_be_recorded(run)) {
        return NULL;
    }
    FOR_EACH_TEXT (option, run->plan_options) {
        if (g_str_has_prefix(option, "--expression=")) { // No level has it.
            return NULL;
        }
    }
    g_autoptr(GPtrArray) words = NULL;
    if (invocation->parts && can_be_recorded(run)) {
        texts_add(&words, "--merge");
        texts_extend(&words, invocation->parts);
    } else {
        add_whole_run(&words, run);
    }
    const char *last_read = NULL;
    FOR_EACH_TEXT (path, run->expectations) {
        // A pipe cannot be read again, and a part that was run on another host may name a file of that host.
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            texts_add(&words, "--expect=%s", path);
            last_read = path;
        }
    }
    g_autofree char *written = last_read ? g_strdup(last_read) : unused_file_name();
    texts_add(&words, "--write-expect=%s", written);
    g_autofree char *command = command_text(invocation->program, words, 0);
    const char *which = run->own_inputs ? "what the level's own inputs show of these" : "these as known";
    if (last_read) {
        return g_strdup_printf("To accept %s: %s", which, command);
    }
    return g_strdup_printf("To accept %s, for --expect=%s: %s", which, written, command);
}
