#include "common/support/filter.h"

#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/support/clock.h"

enum { STREAMS = 3, POLL_MICROSECONDS = 2000 };

static bool await(GPid child, FilterOptions options, GError **error) {
    const int64_t started = g_get_monotonic_time();
    int status = 0;
    pid_t ended = 0;
    while ((ended = waitpid(child, &status, WNOHANG)) == 0) {
        if (options.timeout_seconds > 0 && seconds_since(started) > options.timeout_seconds) {
            kill(child, SIGKILL);
            waitpid(child, NULL, 0);
            g_set_error(error, G_SPAWN_ERROR, 0, "it did not finish in %g s", options.timeout_seconds);
            return false;
        }
        if (options.waiting) {
            options.waiting();
        }
        g_usleep(POLL_MICROSECONDS);
    }
    return ended == child && g_spawn_check_wait_status(status, error);
}

static GBytes *contents_of(int file) {
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(file, FALSE, NULL);
    return mapped ? g_mapped_file_get_bytes(mapped) : g_bytes_new(NULL, 0);
}

GBytes *run_filter(const char *const *words, GBytes *input, FilterOptions options, char **problem) {
    // Files, since a pipe would fill.
    int files[STREAMS];
    bool opened = true;
    for (size_t i = 0; i < STREAMS; i++) {
        opened &= (files[i] = memfd_create("filter", MFD_CLOEXEC)) >= 0;
    }
    size_t size = 0;
    const void *bytes = g_bytes_get_data(input, &size);
    // With descriptors left open GLib does not fork, which would copy the driver's mappings.
    const GSpawnFlags flags =
        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN;
    g_autoptr(GError) error = NULL;
    GPid child = 0;
    const bool started = opened && pwrite(files[0], bytes, size, 0) == (ssize_t)size &&
                         g_spawn_async_with_fds(NULL, (char **)words, options.environment, flags, NULL, NULL,
                                                &child, files[0], files[1], files[2], &error);
    *problem = NULL;
    if (!started || !await(child, options, &error)) {
        const char *cause = error ? error->message : g_strerror(errno);
        g_autoptr(GBytes) messages = contents_of(files[2]);
        const char *said = g_bytes_get_data(messages, &size);
        *problem = g_strchomp(
            g_strdup_printf("%s: %s\n%.*s", *words, cause, (int)MIN(size, G_MAXUINT16), said ? said : ""));
    }
    GBytes *output = started ? contents_of(files[1]) : NULL;
    for (size_t i = 0; i < STREAMS; i++) {
        close(files[i]);
    }
    return output;
}
