#include "common/support/filter.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/support/clock.h"
#include "common/support/platform.h"

enum { OUTPUT, MESSAGES, STREAMS };
enum { READ_END, WRITE_END };
enum { POLL_MILLISECONDS = 2, MOST_SHOWN_BYTES = 16 << 10 };

typedef struct {
    pid_t pid; // And its process group.
    int input; // A file, since a pipe would fill.
    int pipes[STREAMS][2];
    int lifeline[2]; // The kernel kills the group if this process ends, which closes the write end.
    GByteArray *received[STREAMS];
} Filter;

static void close_file(int *file) {
    if (*file >= 0) {
        close(*file);
        *file = -1;
    }
}

static void filter_clear(Filter *filter) {
    close_file(&filter->input);
    for (size_t end = READ_END; end <= WRITE_END; end++) {
        close_file(&filter->pipes[OUTPUT][end]);
        close_file(&filter->pipes[MESSAGES][end]);
        close_file(&filter->lifeline[end]);
    }
    g_byte_array_unref(filter->received[OUTPUT]);
    g_byte_array_unref(filter->received[MESSAGES]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Filter, filter_clear)

static bool open_files(Filter *filter, GBytes *input) {
    size_t size = 0;
    const void *bytes = g_bytes_get_data(input, &size);
    filter->input = memory_file_new("filter");
    return filter->input >= 0 && pwrite(filter->input, bytes, size, 0) == (ssize_t)size &&
           pipe_new(filter->pipes[OUTPUT]) && pipe_new(filter->pipes[MESSAGES]) && pipe_new(filter->lifeline);
}

// Not by fork, which would copy a driver's mappings. Returns 0 or the error's number.
static int start(Filter *filter, const char *const *words, char **environment) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, filter->input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, filter->pipes[OUTPUT][WRITE_END], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, filter->pipes[MESSAGES][WRITE_END], STDERR_FILENO);
    // This leaves it open across exec.
    posix_spawn_file_actions_adddup2(&actions, filter->lifeline[READ_END], filter->lifeline[READ_END]);
    // It must not inherit the signals that ulpgate blocks or ignores.
    sigset_t none;
    sigset_t all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    const int error = posix_spawnp(&filter->pid, words[0], &actions, &attributes, (char **)words,
                                   environment ? environment : environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (!error) {
        kill_group_when_pipe_closes(filter->lifeline[READ_END], filter->pid);
    }
    close_file(&filter->pipes[OUTPUT][WRITE_END]);
    close_file(&filter->pipes[MESSAGES][WRITE_END]);
    return error;
}

// Returns whether there was anything to read.
static bool receive(Filter *filter, int milliseconds) {
    struct pollfd files[STREAMS] = {{filter->pipes[OUTPUT][READ_END], POLLIN, 0},
                                    {filter->pipes[MESSAGES][READ_END], POLLIN, 0}};
    if (poll(files, STREAMS, milliseconds) <= 0) {
        return false;
    }
    for (size_t i = 0; i < STREAMS; i++) {
        if (!files[i].revents) {
            continue;
        }
        uint8_t bytes[1 << 16];
        const ssize_t size = read(files[i].fd, bytes, sizeof bytes);
        if (size > 0) {
            g_byte_array_append(filter->received[i], bytes, (guint)size);
        } else if (size == 0) {
            close_file(&filter->pipes[i][READ_END]);
        }
    }
    return true;
}

// It is not reaped, so that no other process can take its group's number.
static bool has_ended(const Filter *filter) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)filter->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

// Returns NULL once the program has ended and its pipes are empty, or else the limit that it has passed.
static char *await(Filter *filter, FilterOptions options) {
    for (;;) {
        const bool had_ended = has_ended(filter);
        if (!receive(filter, had_ended ? 0 : POLL_MILLISECONDS) && had_ended) {
            return NULL;
        }
        if (MAX(filter->received[OUTPUT]->len, filter->received[MESSAGES]->len) > MOST_FILTER_OUTPUT_BYTES) {
            return g_strdup_printf("it wrote more than the limit of %d MiB", MOST_FILTER_OUTPUT_BYTES >> 20);
        }
        if (options.timeout_seconds > 0 && seconds_since(options.started) > options.timeout_seconds) {
            return g_strdup_printf("it did not finish in %g s", options.timeout_seconds);
        }
        if (options.waiting) {
            options.waiting();
        }
    }
}

// Kills what is left of its group. Returns NULL if the program had exited with 0, or else how it ended.
static char *stop(const Filter *filter) {
    kill(-filter->pid, SIGKILL);
    int status = 0;
    while (waitpid(filter->pid, &status, 0) < 0) {
        if (errno != EINTR) {
            return g_strdup(g_strerror(errno));
        }
    }
    g_autoptr(GError) error = NULL;
    return g_spawn_check_wait_status(status, &error) ? NULL : g_strdup(error->message);
}

GBytes *run_filter(const char *const *words, GBytes *input, FilterOptions options, char **problem) {
    g_auto(Filter) filter = {0, -1, {{-1, -1}, {-1, -1}}, {-1, -1}, {g_byte_array_new(), g_byte_array_new()}};
    const int error = open_files(&filter, input) ? start(&filter, words, options.environment) : errno;
    if (error || filter.pid <= 0) {
        *problem = g_strdup_printf("%s: it cannot be run: %s", words[0], g_strerror(error));
        return NULL;
    }
    g_autofree char *passed_limit = await(&filter, options);
    g_autofree char *ending = stop(&filter);
    *problem = NULL;
    if (passed_limit || ending) {
        const GByteArray *messages = filter.received[MESSAGES];
        *problem = g_strchomp(g_strdup_printf("%s: %s\n%.*s", words[0], passed_limit ? passed_limit : ending,
                                              (int)MIN(messages->len, MOST_SHOWN_BYTES),
                                              messages->len ? (const char *)messages->data : ""));
    }
    return g_bytes_new(filter.received[OUTPUT]->data, filter.received[OUTPUT]->len);
}
