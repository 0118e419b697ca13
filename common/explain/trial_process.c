#include "common/explain/trial_process.h"

#include <poll.h>

#include "common/opencl/plain_run.h"

enum { POLL_MILLISECONDS = 50 };

typedef struct {
    Trials trials;
    SharedFile shared;
    TrialLimits limits;
    Child child;
    Reply reply;
} TrialProcess;

static uint64_t share(const TrialProcess *process, const void *bytes, size_t size) {
    static GMutex mutex;
    g_mutex_lock(&mutex);
    const uint64_t offset = shared_file_add_bytes(process->shared, bytes, size);
    g_mutex_unlock(&mutex);
    return offset;
}

static bool has_time(TrialProcess *process) {
    process->trials.is_out_of_time |=
        g_get_monotonic_time() > process->limits.deadline || *process->limits.interrupted;
    return !process->trials.is_out_of_time;
}

// False if the worker ended or hung first.
static bool receive(TrialProcess *process) {
    Child *child = &process->child;
    while (poll(&(struct pollfd){child->sockets[0], POLLIN, 0}, 1, POLL_MILLISECONDS) <= 0) {
        if (child_has_ended(child) || !has_time(process) ||
            child_overdue_runner(child, process->shared.shared, process->limits.timeout_seconds, 1) >= 0) {
            return false;
        }
    }
    return child_receive(child, 0, &process->reply);
}

// The bytes of the answer, or NULL.
static GByteArray *ask(TrialProcess *process, const Order *order) {
    if (!has_time(process)) {
        return NULL;
    }
    if (!process->child.pid) {
        child_start(&process->child, process->shared);
    }
    child_send(&process->child, 0, order);
    g_autoptr(GByteArray) answer = g_byte_array_new();
    const Reply *reply = &process->reply;
    while (receive(process) && reply->kind < REPLY_DRIVER_ERROR) {
        g_byte_array_append(answer, (const uint8_t *)reply->text,
                            reply->kind == REPLY_NOTICE ? 0 : reply->size);
        if (reply->kind == REPLY_DONE || reply->kind == REPLY_BUILD_ERROR ||
            reply->kind == REPLY_NOT_TRANSLATED) {
            return reply->kind == REPLY_DONE ? g_steal_pointer(&answer) : NULL;
        }
    }
    g_free(child_stop(&process->child));
    return NULL;
}

static uint8_t *run(Trials *trials, const Reproducer *reproducer) {
    TrialProcess *process = (TrialProcess *)trials;
    g_autoptr(GByteArray) packed = plain_run_pack(reproducer);
    const Order order = {ORDER_RUN_PLAIN, .source_offset = share(process, packed->data, packed->len),
                         packed->len};
    GByteArray *answer = ask(process, &order);
    shared_file_discard(process->shared, order.source_offset, order.source_bytes);
    return answer ? g_byte_array_free(answer, FALSE) : NULL;
}

void trial_process_run_job(Trials *trials, Job job, const GArray *inputs, Tally *tally) {
    TrialProcess *process = (TrialProcess *)trials;
    if (inputs) {
        job.segment.listed_offset = share(process, inputs->data, inputs->len * sizeof(Arguments));
    }
    g_autoptr(GByteArray) answer = ask(process, &(Order){ORDER_RUN, job});
    const uint8_t *next = answer ? answer->data : NULL;
    FOR_EACH_WIDTH (width, answer ? job.widths : 0) {
        next = tally_unpack(next, tally); // Those of idle widths are empty.
    }
}

Trials *trial_process_new(SharedFile shared, size_t number, TrialLimits limits) {
    const Settings *settings = &shared.shared->settings;
    TrialProcess *process = g_new0(TrialProcess, 1);
    // The source of --impl comes last, and is seldom a tenth of its room.
    Settings *copy = memcpy(g_malloc(sizeof *copy), settings,
                            offsetof(Settings, impl.source) + strlen(settings->impl.source) + 1);
    process->trials = (Trials){copy, settings->build_options, run};
    process->shared = shared;
    process->limits = limits;
    process->child = (Child){.first_runner = number, .runner_count = 1, .is_silent = true};
    return &process->trials;
}

void trial_process_free(Trials *trials) {
    TrialProcess *process = (TrialProcess *)trials;
    if (process->child.pid) {
        g_free(child_stop(&process->child));
    }
    g_free(trials->settings);
    g_free(process);
}
