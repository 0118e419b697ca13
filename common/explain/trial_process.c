#include "common/explain/trial_process.h"

#include "common/opencl/plain_run.h"
#include "common/run/replies.h"

typedef struct {
    Trials trials; // First, so that a pointer to it is one to the whole.
    SharedFile shared;
    TrialLimits limits;
    Child child;
} TrialProcess;

// Returns their offset, which an order can name. Several threads add to the one file.
static uint64_t put_in_shared_file(const TrialProcess *process, const void *bytes, size_t size) {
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

static void set_halt(TrialProcess *process, Halt halt, const char *reason) {
    process->trials.halt = halt;
    g_free(process->trials.reason);
    process->trials.reason = g_strdup(reason);
}

// A driver that compiles in a launch may be quiet meanwhile, which a probing runner tells from a hang.
// Returns the loss if that one hangs or crashes, and otherwise nothing.
static Heard try_in_new_process(SharedFile shared, const Order *order, WaitLimits limits) {
    g_autofree Child *spare = g_new(Child, 1);
    *spare = (Child){.first_runner = PROBING_RUNNER, .runner_count = 1, .is_silent = true};
    child_start(spare, shared);
    child_send(spare, 0, order);
    const Heard heard = child_await(spare, limits);
    child_stop(spare);
    const bool has_failed =
        heard.kind == HEARD_QUIET || (heard.kind == HEARD_LOSS && is_drivers_fault(heard.loss));
    return has_failed ? (Heard){HEARD_LOSS, .loss = heard.loss} : (Heard){HEARD_NOTHING};
}

// A hang that a new process does not repeat still meets the timeout.
static Heard await_answer(TrialProcess *process, const Order *order) {
    WaitLimits limits = {process->limits.timeout_seconds, process->trials.quiet_seconds,
                         process->limits.deadline, process->limits.interrupted};
    const Heard heard = child_await(&process->child, limits);
    if (heard.kind != HEARD_QUIET) {
        return heard;
    }
    const Heard again = try_in_new_process(process->shared, order, limits);
    if (again.kind == HEARD_LOSS) {
        child_stop(&process->child);
        return again;
    }
    limits.quiet_seconds = 0;
    return child_await(&process->child, limits);
}

// The bytes of the answer, or NULL.
static GByteArray *ask(TrialProcess *process, const Order *order) {
    set_halt(process, HALT_NOT_RUN, "no time was left");
    if (!has_time(process)) {
        return NULL;
    }
    Child *child = &process->child;
    if (!child->pid) {
        child_start(child, process->shared);
    }
    child_send(child, 0, order);
    const Heard heard = await_answer(process, order);
    if (heard.kind == HEARD_NOTHING) {
        process->trials.is_out_of_time = true;
        child_stop(child);
    } else if (heard.kind == HEARD_LOSS) {
        set_halt(process, is_drivers_fault(heard.loss) ? halt_of_loss(heard.loss) : HALT_NOT_RUN,
                 heard.loss.reason);
    } else if (heard.reply == REPLY_DONE) {
        set_halt(process, HALT_NONE, "");
        return g_byte_array_append(g_byte_array_new(), (const uint8_t *)heard.body, (guint)heard.size);
    } else {
        set_halt(process, heard.reply == REPLY_BUILD_ERROR ? HALT_BUILD_ERROR : HALT_NOT_RUN, heard.body);
        if (heard.reply == REPLY_HARNESS_ERROR) {
            child_stop(child);
        }
    }
    return NULL;
}

static uint8_t *run(Trials *trials, const Reproducer *reproducer) {
    TrialProcess *process = (TrialProcess *)trials;
    g_autoptr(GByteArray) packed = plain_run_pack(reproducer);
    const Order order = {ORDER_RUN_PLAIN,
                         .source_offset = put_in_shared_file(process, packed->data, packed->len),
                         packed->len};
    GByteArray *answer = ask(process, &order);
    shared_file_discard(process->shared, order.source_offset, order.source_bytes);
    return answer ? g_byte_array_free(answer, FALSE) : NULL;
}

void trial_process_run_job(Trials *trials, Job job, const GArray *inputs, Tally *tally) {
    TrialProcess *process = (TrialProcess *)trials;
    if (inputs) {
        job.segment.listed_offset =
            put_in_shared_file(process, inputs->data, inputs->len * sizeof(Arguments));
    }
    g_autoptr(GByteArray) answer = ask(process, &(Order){ORDER_RUN, job});
    if (!answer) {
        return;
    }
    const uint8_t *next = answer->data;
    FOR_EACH_WIDTH (width, job.widths) {
        next = tally_unpack(next, tally); // Those of idle widths are empty.
    }
}

Trials *trial_process_new(SharedFile shared, size_t number, TrialLimits limits) {
    const Settings *settings = &shared.shared->settings;
    TrialProcess *process = g_new0(TrialProcess, 1);
    // The last member is a large buffer for the source of --impl, and only its used part is copied.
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
    child_stop(&process->child);
    g_free(trials->reason);
    g_free(trials->settings);
    g_free(process);
}
