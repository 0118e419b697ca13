#include "common/run/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/support/clock.h"
#include "common/support/quit.h"
#include "common/support/text.h"

enum { POLL_MILLISECONDS = 100, REAP_MILLISECONDS = 5000, SUSPENDED_SECONDS = 2, PIPE_BYTES = 1 << 16 };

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
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    fcntl(lifeline, F_SETOWN, -getpid());
    fcntl(lifeline, F_SETSIG, SIGKILL);
    fcntl(lifeline, F_SETFL, O_ASYNC);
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
        execv("/proc/self/exe", arguments);
    }
    _Exit(127);
}

void child_start(Child *child, SharedFile shared) {
    int inherited[MAX_JOBS + 1] = {shared.file};
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(arguments, g_strdup("ulpgate"));
    g_ptr_array_add(arguments, g_strdup(WORKER_OPTION));
    g_ptr_array_add(arguments, g_strdup_printf("%d", shared.file));
    g_ptr_array_add(arguments, g_strdup_printf("%zu", child->first_runner));
    for (size_t i = 0; i < child->runner_count; i++) {
        int ends[2];
        require(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0, "make a socket");
        child->sockets[i] = ends[0];
        inherited[i + 1] = ends[1];
        g_ptr_array_add(arguments, g_strdup_printf("%d", ends[1]));
        shared.shared->activities[child->first_runner + i] =
            (Activity){g_get_monotonic_time(), i == 0 ? PHASE_STARTING : PHASE_IDLE};
    }
    g_ptr_array_add(arguments, NULL);
    int lifeline[2];
    int output[2];
    require(pipe2(lifeline, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0, "make a pipe");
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
    child->last_words[0] = '\0';
}

static void pass_on_output(Child *child) {
    char bytes[PIPE_BYTES + 1];
    const ssize_t size = read(child->output, bytes, PIPE_BYTES);
    if (size <= 0) {
        return;
    }
    for (ssize_t i = 0; i < size; i++) {
        bytes[i] = (char)(bytes[i] ? bytes[i] : ' ');
    }
    bytes[size] = '\0';
    g_autofree char *shown = printable_text(bytes, true);
    (void)fputs(child->is_silent ? "" : shown, stderr);
    g_autofree char *all = g_strconcat(child->last_words, shown, NULL);
    g_strlcpy(child->last_words, all + strlen(all) - MIN(strlen(all), LAST_WORDS_SIZE - 1), LAST_WORDS_SIZE);
}

bool child_has_ended(Child *child) {
    pass_on_output(child);
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid != 0;
}

char *child_stop(Child *child) {
    kill(-child->pid, SIGKILL);
    int status = SIGKILL;
    // A process that is stuck in a kernel driver cannot be killed.
    for (int waited = 0; waited < REAP_MILLISECONDS && waitpid(child->pid, &status, WNOHANG) == 0; waited++) {
        g_usleep(1000);
    }
    for (size_t i = 0; i < child->runner_count; i++) {
        close(child->sockets[i]);
    }
    pass_on_output(child);
    close(child->output);
    close(child->lifeline);
    child->pid = 0;
    const int cause = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    child->killed_from_outside = cause == SIGKILL || cause == SIGTERM || cause == SIGINT || cause == SIGHUP;
    if (!cause) {
        return g_strdup_printf("exited with status %d", WEXITSTATUS(status));
    }
    const char *name = sigabbrev_np(cause);
    return g_strdup_printf("was killed by SIG%s (%s)", name ? name : "RT", g_strsignal(cause));
}

// A worker that has died shows at the next receive.
void child_send(Child *child, size_t runner, const Order *order) {
    child->last_moved = g_get_monotonic_time();
    while (send(child->sockets[runner], order, sizeof *order, MSG_NOSIGNAL) < 0 && errno == EINTR) {
    }
}

void child_use_device(Child *child, Shared *shared, const DeviceInfo *device) {
    shared->settings.device = *device;
    shared->device_chosen = true;
    child_send(child, 0, &(Order){0});
}

bool child_receive(const Child *child, size_t runner, Reply *reply) {
    ssize_t size = 0;
    do { // A worker that dies with orders unread resets the socket, ahead of what it last said.
        size = recv(child->sockets[runner], reply, sizeof *reply - 1, MSG_DONTWAIT);
    } while (size < 0 && (errno == EINTR || errno == ECONNRESET));
    if (size > 0) {
        ((char *)reply)[size] = '\0';
    }
    return size > 0;
}

ssize_t child_overdue_runner(Child *child, const Shared *shared, double timeout_seconds, size_t runners) {
    // Time for which the whole run was suspended, as by a batch system, is not the driver's.
    const int64_t now = g_get_monotonic_time();
    if (now - child->last_look > SUSPENDED_SECONDS * G_USEC_PER_SEC) {
        child->watched_since = now;
    }
    child->last_look = now;
    for (size_t i = 0; timeout_seconds > 0 && i < runners; i++) {
        const Activity *activity = &shared->activities[child->first_runner + i];
        if (activity->phase != PHASE_IDLE &&
            (double)(now - MAX(activity->since, child->watched_since)) > timeout_seconds * G_USEC_PER_SEC) {
            return (ssize_t)i;
        }
    }
    return -1;
}

// -1 if it cannot be told.
static int64_t cpu_nanoseconds_of(pid_t process) {
    clockid_t clock = 0;
    struct timespec used;
    return clock_getcpuclockid(process, &clock) == 0 && clock_gettime(clock, &used) == 0
               ? used.tv_sec * INT64_C(1000000000) + used.tv_nsec
               : -1;
}

bool child_is_still(Child *child, const Shared *shared, double timeout_seconds) {
    const int64_t used = cpu_nanoseconds_of(child->pid);
    if (used < 0 || used != child->cpu_nanoseconds) {
        child->cpu_nanoseconds = used;
        child->last_moved = g_get_monotonic_time();
    }
    int64_t since = MAX(child->last_moved, child->watched_since);
    for (size_t i = 0; i < child->runner_count; i++) { // The processor's clock may be too coarse for a call.
        since = MAX(since, shared->activities[child->first_runner + i].since);
    }
    return timeout_seconds > 0 && seconds_since(since) > timeout_seconds;
}

uint32_t child_builds(const Child *child, const Shared *shared) {
    uint32_t builds = 0;
    for (size_t i = 0; child->pid && i < child->runner_count; i++) {
        builds += shared->activities[child->first_runner + i].builds;
    }
    return builds;
}

bool child_is_stopped(const Child *child) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child->pid, &info, WSTOPPED | WNOHANG | WNOWAIT) == 0 && info.si_pid != 0;
}

const char *phase_text(Phase phase) {
    static const char *const texts[] = {[PHASE_IDLE] = "between calls",
                                        [PHASE_STARTING] = "while starting",
                                        [PHASE_BUILDING] = "in a build",
                                        [PHASE_LAUNCHING] = "in a launch"};
    return texts[phase];
}

void child_await(Child *child, const Shared *shared, double timeout_seconds, Reply *reply) {
    bool overdue = false;
    while (!overdue && !child_has_ended(child) &&
           poll(&(struct pollfd){child->sockets[0], POLLIN, 0}, 1, POLL_MILLISECONDS) <= 0) {
        overdue = child_overdue_runner(child, shared, timeout_seconds, 1) >= 0 ||
                  child_is_still(child, shared, timeout_seconds);
    }
    const bool replied = !overdue && child_receive(child, 0, reply);
    if (!replied || reply->kind >= REPLY_DRIVER_ERROR) {
        if (child_is_stopped(child)) {
            quit(EXIT_NO_VERDICT,
                 "the worker was stopped from outside, and did not answer within the timeout");
        }
        const Phase phase = shared->activities[child->first_runner].phase;
        g_autofree char *ending = child_stop(child);
        quit(phase == PHASE_STARTING ? EXIT_NO_VERDICT : EXIT_DRIVER_FAILED, "the driver failed %s: %s%s",
             phase_text(phase), replied || overdue ? "" : "its process ",
             replied   ? reply->text
             : overdue ? "it did not answer within the timeout"
                       : ending);
    }
}
