#include "common/run/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/support/platform.h"
#include "common/support/quit.h"
#include "common/support/text.h"

enum { REAP_MILLISECONDS = 5000, SUSPENDED_SECONDS = 2, PIPE_BYTES = 1 << 16 };

static void require(bool succeeded, const char *action) {
    if (!succeeded) {
        quit(EXIT_NO_VERDICT, "cannot %s: %s", action, g_strerror(errno));
    }
}

// In its own process group, so that Ctrl-C reaches the parent alone and a kill reaches the driver's linkers.
// The kernel kills that whole group when the parent's end of the lifeline closes, however the parent ends.
static _Noreturn void become_worker(pid_t parent, int lifeline, int output, const int *inherited,
                                    size_t count, char **arguments) {
    setpgid(0, 0);
    die_with_parent();
    kill_group_when_pipe_closes(lifeline, getpid());
    fcntl(lifeline, F_SETFD, 0);
    // Batch systems send these to every process of a job. The parent acts on them.
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    sigaddset(&stops, SIGHUP);
    sigprocmask(SIG_BLOCK, &stops, NULL);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    for (size_t i = 0; i < count; i++) {
        fcntl(inherited[i], F_SETFD, 0);
    }
    if (getppid() == parent) {
        exec_self(arguments);
    }
    _Exit(127);
}

void child_start(Child *child, SharedFile shared) {
    *child = (Child){child->first_runner, child->runner_count, child->is_silent, .shared = shared.shared};
    int inherited[MAX_JOBS + 1] = {shared.file};
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(arguments, g_strdup("ulpgate"));
    g_ptr_array_add(arguments, g_strdup(WORKER_OPTION));
    g_ptr_array_add(arguments, g_strdup_printf("%d", shared.file));
    g_ptr_array_add(arguments, g_strdup_printf("%zu", child->first_runner));
    for (size_t i = 0; i < child->runner_count; i++) {
        int ends[2];
        require(socket_pair_new(ends), "make a socket");
        child->sockets[i] = ends[0];
        inherited[i + 1] = ends[1];
        g_ptr_array_add(arguments, g_strdup_printf("%d", ends[1]));
        *child_activity(child, i) = (Activity){g_get_monotonic_time(), i == 0 ? PHASE_STARTING : PHASE_IDLE};
    }
    g_ptr_array_add(arguments, NULL);
    int lifeline[2];
    int output[2];
    require(pipe_new(lifeline) && pipe_new(output), "make a pipe");
    const pid_t parent = getpid();
    child->pid = fork();
    require(child->pid >= 0, "start a worker");
    if (child->pid == 0) {
        become_worker(parent, lifeline[0], output[1], inherited, child->runner_count + 1,
                      (char **)arguments->pdata);
    }
    setpgid(child->pid, child->pid);
    for (size_t i = 0; i < child->runner_count; i++) {
        close(inherited[i + 1]);
    }
    close(lifeline[0]);
    close(output[1]);
    child->lifeline = lifeline[1];
    child->output = output[0];
    fcntl(child->output, F_SETFL, O_NONBLOCK);
}

void child_use_device(Child *child, const DeviceInfo *device) {
    child->shared->settings.device = *device;
    child->shared->device_chosen = true;
    child_send(child, 0, &(Order){0});
}

static void close_runners_from(Child *child, size_t first) {
    for (size_t i = first; i < child->runner_count; i++) {
        close(child->sockets[i]);
        g_clear_pointer(&child->parts[i], g_byte_array_unref);
    }
}

void child_keep_runners(Child *child, size_t count) {
    close_runners_from(child, count);
    child->runner_count = count;
}

// If the worker has died, that shows when the parent next listens.
void child_send(Child *child, size_t runner, const Order *order) {
    child->processor_time.changed_at = g_get_monotonic_time();
    child_activity(child, runner)->longest_launch = 0;
    ssize_t sent = 0;
    do {
        sent = send(child->sockets[runner], order, sizeof *order, MSG_NOSIGNAL);
    } while (sent < 0 && errno == EINTR);
}

// -1 if it cannot be told.
static int64_t processor_nanoseconds_of(pid_t process) {
    clockid_t clock = 0;
    struct timespec used;
    if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &used) != 0) {
        return -1;
    }
    return used.tv_sec * INT64_C(1000000000) + used.tv_nsec;
}

// Returns when it last changed. A count that cannot be told is taken to keep changing.
static int64_t read_gauge(Gauge *gauge, int64_t count, int64_t now) {
    if (count < 0 || count != gauge->count) {
        *gauge = (Gauge){count, now};
    }
    return gauge->changed_at;
}

static bool has_changed_state(const Child *child, int states) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child->pid, &info, states | WNOHANG | WNOWAIT) == 0 && info.si_pid != 0;
}

static double seconds_between(int64_t earlier, int64_t later) {
    return (double)(later - earlier) / G_USEC_PER_SEC;
}

WorkerStatus child_status(Child *child) {
    // After a gap, the whole run may have been suspended, as by a batch system. That time is not the
    // driver's.
    const int64_t now = g_get_monotonic_time();
    if (seconds_between(child->last_look, now) > SUSPENDED_SECONDS) {
        child->watched_since = now;
    }
    child->last_look = now;
    WorkerStatus status = {.runner_count = child->runner_count,
                           .is_stopped = has_changed_state(child, WSTOPPED),
                           .last_words = child->last_words};
    int64_t last_call = child->watched_since;
    bool is_in_empty_launch = false;
    for (size_t i = 0; i < child->runner_count; i++) {
        const Activity *activity = child_activity(child, i);
        // These two are read first, since a runner sets them after the time.
        is_in_empty_launch |= activity->is_empty_launch;
        const Phase phase = activity->phase;
        const int64_t since = MAX(activity->since, child->watched_since);
        last_call = MAX(last_call, since);
        status.builds += activity->builds;
        status.is_building |= phase == PHASE_BUILDING;
        if (phase != PHASE_IDLE && seconds_between(since, now) >= status.call_seconds) {
            status.phase = phase;
            status.call_seconds = seconds_between(since, now);
        }
    }
    const int64_t last_memory = read_gauge(&child->memory_use, memory_use_of(child->pid), now);
    const int64_t last_work = read_gauge(&child->processor_time, processor_nanoseconds_of(child->pid), now);
    status.stalled_seconds = seconds_between(last_call, now);
    status.still_seconds = seconds_between(MAX(last_call, last_work), now);
    status.quiet_seconds =
        is_in_empty_launch ? status.still_seconds : seconds_between(MAX(last_call, last_memory), now);
    return status;
}

void child_pass_on_output(Child *child) {
    char bytes[PIPE_BYTES + 1];
    const ssize_t size = read(child->output, bytes, PIPE_BYTES);
    child->has_closed_output = size == 0;
    if (size <= 0) {
        return;
    }
    for (ssize_t i = 0; i < size; i++) {
        if (bytes[i] == '\0') {
            bytes[i] = ' ';
        }
    }
    bytes[size] = '\0';
    g_autofree char *shown = printable_text(bytes, true);
    if (!child->is_silent) {
        (void)fputs(shown, stderr);
    }
    g_autofree char *all = g_strconcat(child->last_words, shown, NULL);
    g_strlcpy(child->last_words, all + strlen(all) - MIN(strlen(all), LAST_WORDS_SIZE - 1), LAST_WORDS_SIZE);
}

bool child_has_exited(const Child *child) {
    return has_changed_state(child, WEXITED);
}

// The wait has a limit because a process that is stuck in a kernel driver cannot even be killed.
static bool wait_for_exit(const Child *child) {
    for (int waited = 0; waited < REAP_MILLISECONDS; waited++) {
        if (child_has_exited(child)) {
            return true;
        }
        g_usleep(1000);
    }
    return false;
}

// Returns its status, as waitpid gives it.
static int kill_and_close(Child *child) {
    kill(-child->pid, SIGKILL);
    wait_for_exit(child);
    int status = 0;
    waitpid(child->pid, &status, WNOHANG);
    child_pass_on_output(child);
    close_runners_from(child, 0);
    g_clear_pointer(&child->body, g_byte_array_unref);
    close(child->output);
    close(child->lifeline);
    child->pid = 0;
    return status;
}

Loss child_reap(Child *child) {
    // Before our own SIGKILL, which would look like one from outside.
    const bool has_exited = wait_for_exit(child);
    const int status = kill_and_close(child);
    Phase phase = PHASE_IDLE;
    for (size_t i = 0; i < child->runner_count && phase == PHASE_IDLE; i++) {
        phase = child_activity(child, i)->phase;
    }
    return loss_by_exit(has_exited ? &status : NULL, phase, child->last_words);
}

void child_stop(Child *child) {
    if (child->pid) {
        kill_and_close(child);
    }
}
