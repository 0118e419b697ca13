#include "common/support/preprocessor.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <stdbool.h>

char *preprocess(const char *text, const char *option, char **problem) {
    g_autoptr(GError) error = NULL;
    g_autofree char *path = NULL;
    g_autofree char *messages = NULL;
    const int file = g_file_open_tmp("ulpgate-XXXXXX.c", &path, &error);
    const char *words[] = {"cpp", option, "-undef", "-nostdinc", "-w", path, NULL};
    char *expanded = NULL;
    int status = 0;
    (void)signal(SIGCHLD, SIG_DFL); // An inherited SIG_IGN would discard the status.
    const bool ran = file >= 0 && g_close(file, &error) &&
                     g_file_set_contents_full(path, text, -1, 0, 0600, &error) &&
                     g_spawn_sync(NULL, (char **)words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &expanded,
                                  &messages, &status, &error);
    if (path) {
        g_unlink(path);
    }
    *problem = !ran ? g_strdup(error->message) : status != 0 ? g_steal_pointer(&messages) : NULL;
    return expanded;
}
