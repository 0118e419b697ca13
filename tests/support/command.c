#include "tests/support/command.h"

#include <glib/gstdio.h>
#include <sys/wait.h>

#include "common/explain/finding_text.h"

static char *scratch;

static void remove_scratch(void) {
    const char *words[] = {"rm", "-rf", scratch, NULL};
    g_spawn_sync(NULL, (char **)words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL);
}

const char *scratch_folder(void) {
    if (!scratch) {
        scratch = g_dir_make_tmp("ulpgate-test-XXXXXX", NULL);
        assert_non_null(scratch);
        assert_int_equal(atexit(remove_scratch), 0);
        g_autofree char *path = g_strconcat(BUILD_DIR "/bin:", g_getenv("PATH"), NULL);
        g_setenv("PATH", path, TRUE);
        g_setenv("SOURCE_DIR", SOURCE_DIR, TRUE);
        g_setenv("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/pocl.icd", FALSE);
        // PoCL would compile each kernel again for each work-group size, which is much of a test's time.
        g_setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", FALSE);
    }
    return scratch;
}

void write_scratch_file(const char *name, const char *contents) {
    g_autofree char *path = g_build_filename(scratch_folder(), name, NULL);
    assert_true(g_file_set_contents(path, contents, -1, NULL));
}

void ran_clear(Ran *ran) {
    g_free(ran->out);
    g_free(ran->err);
    json_decref(ran->report);
}

Ran run_shell(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *report = g_build_filename(scratch_folder(), "report.json", NULL);
    g_unlink(report);
    const char *words[] = {"/bin/sh", "-c", line, NULL};
    Ran ran = {0};
    int status = 0;
    assert_true(g_spawn_sync(scratch_folder(), (char **)words, NULL, G_SPAWN_DEFAULT, NULL, NULL, &ran.out,
                             &ran.err, &status, NULL));
    ran.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    ran.report = json_load_file(report, 0, NULL);
    return ran;
}

Ran run_ulpgate(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *words = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const bool explains = strstr(words, "--explain-time") || strstr(words, "--merge");
    return run_shell("ulpgate --json=report.json %s %s", explains ? "" : "--explain-time=0", words);
}

Ran run_replay(const json_t *replay) {
    assert_true(json_array_size(replay) > 0);
    g_autoptr(GPtrArray) words = NULL;
    for (size_t i = 0; i < json_array_size(replay); i++) {
        texts_add(&words, "%s", text_at(replay, i));
    }
    g_autofree char *command = command_text("ulpgate", words, 0);
    return run_shell("%s --json=report.json --explain-time=0", command);
}

const json_t *case_of(const Ran *ran, const char *id) {
    size_t i = 0;
    const json_t *item = NULL;
    json_array_foreach (json_object_get(ran->report, "cases"), i, item) {
        if (text_is(item, "id", id)) {
            return item;
        }
    }
    fail_msg("the report has no case %s:\n%s%s", id, ran->out, ran->err);
    return NULL;
}

void check_exit(const Ran *ran, int expected) {
    if (ran->exit_code != expected) {
        fail_msg("exit code %d, not %d:\n%s%s", ran->exit_code, expected, ran->out, ran->err);
    }
}

void check_status(const Ran *ran, const char *id, const char *expected) {
    const char *status = text_of(case_of(ran, id), "status");
    if (!g_str_equal(status, expected)) {
        fail_msg("%s is %s, not %s:\n%s%s", id, status, expected, ran->out, ran->err);
    }
}
