#include "common/run/loss.h"

#include <signal.h>
#include <sys/wait.h>

#include "common/opencl/link.h"
#include "common/support/platform.h"

// Takes the reason.
static Loss loss_of(LossKind kind, Phase phase, const char *last_words, char *reason) {
    Loss loss = {.kind = kind, .phase = phase, .last_words = last_words};
    g_strlcpy(loss.reason, reason, sizeof loss.reason);
    g_free(reason);
    return loss;
}

static bool is_sent_from_outside(int signal_number) {
    return signal_number == SIGKILL || signal_number == SIGTERM || signal_number == SIGINT ||
           signal_number == SIGHUP;
}

Loss loss_by_exit(const int *status, Phase phase, const char *last_words) {
    LossKind kind = LOST_TO_CRASH;
    g_autofree char *ending = NULL;
    if (!status) {
        ending = g_strdup("stopped answering and did not end");
    } else if (WIFSIGNALED(*status)) {
        const int cause = WTERMSIG(*status);
        kind = is_sent_from_outside(cause) ? LOST_TO_KILL : LOST_TO_CRASH;
        ending = g_strdup_printf("was killed by SIG%s (%s)", signal_abbreviation(cause), g_strsignal(cause));
    } else {
        ending = g_strdup_printf("exited with status %d", WEXITSTATUS(*status));
    }
    return loss_of(kind, phase, last_words,
                   g_strdup_printf("the driver's process %s %s", ending, phase_text(phase)));
}

Loss loss_by_error(const char *error, Phase phase, const char *last_words) {
    return loss_of(LOST_TO_ERROR, phase, last_words, g_strdup_printf("%.360s %s", error, phase_text(phase)));
}

Loss loss_by_hang(const WorkerStatus *status, double seconds) {
    const char *when = phase_text(status->phase);
    if (status->is_stopped) {
        return loss_of(LOST_TO_KILL, status->phase, status->last_words,
                       g_strdup_printf("the driver's process was stopped from outside %s", when));
    }
    return loss_of(LOST_TO_HANG, status->phase, status->last_words,
                   seconds > 0 ? g_strdup_printf("the driver hung %s for %g s", when, seconds)
                               : g_strdup_printf("the driver hung %s", when));
}

bool is_overdue(const WorkerStatus *status, double timeout_seconds) {
    if (timeout_seconds == 0) {
        return false;
    }
    if (status->phase == PHASE_IDLE) {
        return status->still_seconds > timeout_seconds;
    }
    // While other runners get on, a call may only be waiting for its turn behind each of theirs.
    return status->stalled_seconds > timeout_seconds ||
           status->call_seconds > timeout_seconds * (double)status->runner_count;
}

double allowed_quiet_seconds(const WorkerStatus *status, double seconds, double least_seconds) {
    enum { FACTOR = 3 };
    return MAX(FACTOR * (seconds - status->quiet_seconds), least_seconds);
}
