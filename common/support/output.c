#include "common/support/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/support/quit.h"
#include "common/support/text.h"

static struct {
    char path[PATH_MAX];
    int file;
} reserved = {.file = -1};

void reserve_standard_output(const char *path) {
    g_strlcpy(reserved.path, path, sizeof reserved.path);
    reserved.file = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    if (reserved.file < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
        quit(EXIT_NO_VERDICT, "cannot keep standard output for %s: %s", path, g_strerror(errno));
    }
    (void)setvbuf(stdout, NULL, _IOLBF, 0); // It keeps its order with what goes to standard error.
}

static bool is_reserved(const char *path) {
    return reserved.file >= 0 && g_str_equal(path, reserved.path);
}

bool is_stream(const char *path) {
    struct stat status;
    return is_reserved(path) || g_str_has_prefix(path, "/dev/std") ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

// Renaming must replace a link's target, not the link.
static char *resolved(const char *path) {
    char *target = realpath(path, NULL);
    return target ? target : g_strdup(path);
}

void require_writable(const char *path) {
    if (!path || is_reserved(path)) {
        return;
    }
    if (!*path || g_file_test(path, G_FILE_TEST_IS_DIR)) {
        quit(EXIT_BAD_USAGE, "cannot write '%s': %s", path, *path ? "it is a folder" : "the name is empty");
    }
    g_autofree char *target = resolved(path);
    g_autofree char *trial = g_strconcat(target, ".XXXXXX", NULL);
    const int file = is_stream(path) ? -1 : g_mkstemp(trial);
    if (file >= 0) {
        close(file);
        unlink(trial);
    } else if (!is_stream(path) || access(path, W_OK) != 0) {
        quit(EXIT_BAD_USAGE, "cannot write %s: %s", path, g_strerror(errno));
    }
}

char *replace_file(const char *path, const char *contents, size_t size) {
    g_autoptr(GError) error = NULL;
    g_autofree char *target = resolved(path);
    struct stat status;
    const int mode = stat(target, &status) == 0 ? (int)(status.st_mode & 0777) : 0666;
    return g_file_set_contents_full(target, contents, (gssize)size,
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, mode,
                                    &error)
               ? NULL
               : g_strdup(error->message);
}

static char *send_to_stream(const char *path, const char *contents, size_t size) {
    (void)fflush(NULL);
    FILE *stream = is_reserved(path) ? fdopen(dup(reserved.file), "w") : fopen(path, "a");
    const bool sent = stream && fwrite(contents, 1, size, stream) == size;
    return stream && fclose(stream) == 0 && sent ? NULL : g_strdup(g_strerror(errno));
}

bool write_output(const char *path, const char *contents, size_t size) {
    g_autofree char *problem = (is_stream(path) ? send_to_stream : replace_file)(path, contents, size);
    if (problem) {
        g_autofree char *message = g_strdup_printf("ulpgate: cannot write %s: %s\n", path, problem);
        g_autofree char *shown = printable_text(message, true);
        (void)fputs(shown, stderr);
    }
    return !problem;
}
