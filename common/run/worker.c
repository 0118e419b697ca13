#include "common/run/worker.h"

#include <errno.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/catalog/build_options.h"
#include "common/device/batch.h"
#include "common/device/discover.h"
#include "common/device/link.h"
#include "common/device/plain_run.h"
#include "common/device/source.h"

// A job between its start and its reply.
typedef struct {
    Job job;
    Arguments *listed;
    Region known[WIDTH_COUNT][MAX_KNOWN_REGIONS];
    Batch *batch;
    Program *program;
    Job built_for; // It has the idle widths too.
} Slot;

typedef struct {
    int socket, shared_file;
    bool has_company; // Its process has other runners.
    Shared *shared;
    Activity *activity;
    Slot slots[2];
    Batch *spare;
    Order order;
    Tally tallies[WIDTH_COUNT];
    Group last_group;
    GArray *earlier[WIDTH_COUNT]; // Of that group.
    // Each group of a set needs all its programs again, so they are held until the next set comes.
    GPtrArray *set_programs;
    Job set_job;
} Runner;

typedef enum { RECEIVED, NOTHING_YET, CLOSED } Receipt;

static Receipt receive(Runner *runner, bool wait) {
    ssize_t size = 0;
    do {
        size = recv(runner->socket, &runner->order, sizeof runner->order, wait ? 0 : MSG_DONTWAIT);
    } while (size < 0 && errno == EINTR);
    return size > 0 ? RECEIVED : size < 0 && errno == EAGAIN ? NOTHING_YET : CLOSED;
}

static void read_shared(const Runner *runner, void *into, size_t bytes, uint64_t offset) {
    if (pread(runner->shared_file, into, bytes, (off_t)offset) != (ssize_t)bytes) {
        link_abandon(REPLY_HARNESS_ERROR, "cannot read the shared file: %s", g_strerror(errno));
    }
}

static void try_source(const Runner *runner) {
    const Order *order = &runner->order;
    g_autofree char *source = g_malloc0(order->source_bytes + 1);
    read_shared(runner, source, order->source_bytes, order->source_offset);
    if (order->kind == ORDER_RUN_PLAIN) {
        plain_run((uint8_t *)source);
        return;
    }
    g_autofree char *options = group_build_options(order->job.group, &runner->shared->settings);
    Program *program = program_acquire(source, options, runner->shared->settings.route);
    g_autofree char *kernels = program->built ? program_kernel_names(program) : NULL;
    link_reply_text(kernels ? REPLY_DONE : program->failure, kernels ? kernels : program->log);
    program_release(program);
}

static bool same_calls(const Job *a, const Job *b) {
    return same_but_for_function(a->group, b->group) && a->sharers.count == b->sharers.count &&
           (a->sharers.count ? a->sharers.functions[0] == b->sharers.functions[0]
                             : a->group.function == b->group.function);
}

static bool same_program(const Job *a, const Job *b) {
    return same_calls(a, b) && a->segment.program == b->segment.program && a->widths == b->widths &&
           a->is_from_source == b->is_from_source && a->segment.listed_offset == b->segment.listed_offset;
}

static void read_listed(Runner *runner, Slot *slot) {
    const size_t bytes = job_inputs(&slot->job) * sizeof(Arguments);
    const uint64_t offset = slot->job.segment.listed_offset + job_first_input(&slot->job) * sizeof(Arguments);
    slot->job.listed = slot->listed = g_realloc(slot->listed, bytes);
    read_shared(runner, slot->listed, bytes, offset);
}

static void release_program(void *program) {
    program_release(program);
}

// Builds the program of the slot's job if need be, and queues the job.
static void queue_job(Runner *runner, Slot *slot, bool is_in_set) {
    Job *job = &slot->job;
    if (!slot->program || !same_program(job, &slot->built_for)) {
        g_autofree char *source = job_source(job);
        g_autofree char *options = group_build_options(job->group, job->settings);
        const Route route = job->is_from_source ? VIA_SOURCE : job->settings->route;
        Program *program = program_acquire(source, options, route);
        if (is_in_set && !g_ptr_array_find(runner->set_programs, program, NULL)) {
            g_ptr_array_add(runner->set_programs, program_acquire(source, options, route));
        }
        batch_use_program(slot->batch, program);
        batch_use_program(runner->spare, NULL);
        if (slot->program) {
            program_release(slot->program);
        }
        slot->program = program;
        slot->built_for = *job;
    }
    const Engine *engine = function_engine(catalog_function(job->group.function));
    job->widths &= ~job->segment.idle_widths;
    if (slot->program->built && engine->start && job->widths) {
        engine->start(slot->batch, job);
    }
}

static void forget_program(Runner *runner, Slot *slot) {
    batch_use_program(slot->batch, NULL);
    batch_use_program(runner->spare, NULL);
    g_clear_pointer(&slot->program, program_release);
    g_ptr_array_set_size(runner->set_programs, 0);
}

static void start_job(Runner *runner, Slot *slot) {
    if (runner->order.builds_anew) {
        forget_program(runner, slot);
    }
    Job *job = &slot->job;
    *job = runner->order.job;
    job->settings = &runner->shared->settings;
    if (job->segment.kind == INPUTS_LISTED) {
        read_listed(runner, slot);
    }
    FOR_EACH_WIDTH (width, job->widths) {
        KnownRegions *known = &job->known[width];
        known->regions = slot->known[width];
        if (known->count) {
            read_shared(runner, slot->known[width], known->count * sizeof(Region), known->offset);
        }
    }
    if (job->sharers.count && !same_calls(job, &runner->set_job)) {
        g_ptr_array_set_size(runner->set_programs, 0);
        runner->set_job = *job;
    }
    queue_job(runner, slot, job->sharers.count > 0);
}

static void send_tallies(Runner *runner, uint32_t widths) {
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    FOR_EACH_WIDTH (width, widths) {
        tally_pack(&runner->tallies[width], bytes);
        tally_clear(&runner->tallies[width]);
    }
    link_reply_bytes(bytes->data, bytes->len);
}

static void check_job(Runner *runner, Slot *slot, Tally *tallies) {
    Job *job = &slot->job;
    job->earlier = job->sharers.count ? NULL : runner->earlier;
    if (slot->program->built && job->widths) {
        batch_use_program(runner->spare, slot->program);
        function_engine(catalog_function(job->group.function))
            ->finish(slot->batch, runner->spare, job, tallies);
    }
}

static void note_sharing(Tally *tally) {
    for (uint32_t i = 0; i < tally->cells->len; i++) {
        Finding *example = g_array_index(tally->cells, Cell, i).example;
        if (example) {
            g_strlcpy(example->note,
                      "only in a program shared with other functions: repeat the whole run to see it",
                      sizeof example->note);
        }
    }
}

// Replay commands and reproducers have the case's own program, so the failures to report are that one's.
static void check_failures_alone(Runner *runner, Slot *slot) {
    uint32_t failing = 0;
    FOR_EACH_WIDTH (width, slot->job.widths) {
        failing |= tally_failures(&runner->tallies[width]) ? ONLY(width) : 0;
    }
    if (!failing) {
        return;
    }
    g_autofree Tally *alone = g_new0(Tally, WIDTH_COUNT);
    slot->job.sharers.count = 0;
    slot->job.widths = failing;
    queue_job(runner, slot, true);
    check_job(runner, slot, alone);
    FOR_EACH_WIDTH (width, failing) {
        if (tally_failures(&alone[width])) {
            tally_clear(&runner->tallies[width]);
            runner->tallies[width] = alone[width];
        } else {
            note_sharing(&runner->tallies[width]);
            tally_clear(&alone[width]);
        }
    }
}

static void finish_job(Runner *runner, Slot *slot) {
    if (!slot->program->built) {
        link_reply_text(slot->program->failure, slot->program->log);
        return;
    }
    Job *job = &slot->job;
    FOR_EACH_WIDTH (width, memcmp(&runner->last_group, &job->group, sizeof job->group) ? ALL_WIDTHS : 0) {
        g_clear_pointer(&runner->earlier[width], g_array_unref);
    }
    runner->last_group = job->group;
    const uint32_t ordered = slot->built_for.widths;
    check_job(runner, slot, runner->tallies);
    if (job->sharers.count) {
        check_failures_alone(runner, slot);
    }
    send_tallies(runner, ordered);
}

// The next job starts on the device before the last one is checked. On a CPU, other runners keep the cores
// busy, and a second job would only crowd the cache.
static void *run(void *context) {
    Runner *runner = context;
    link_open(runner->socket, runner->shared, runner->activity);
    Slot *pending = NULL;
    for (Receipt receipt = receive(runner, true); receipt != CLOSED; receipt = receive(runner, !pending)) {
        Slot *next = NULL;
        if (receipt == RECEIVED && runner->order.kind != ORDER_RUN) {
            try_source(runner);
        } else if (receipt == RECEIVED) {
            next = &runner->slots[pending == &runner->slots[0]];
            start_job(runner, next);
        }
        if (pending) {
            finish_job(runner, pending);
        }
        pending = next;
        if (pending && runner->has_company && is_cpu(&runner->shared->settings.device)) {
            finish_job(runner, g_steal_pointer(&pending));
        }
    }
    mpfr_free_cache();
    return NULL;
}

// False if the parent wants none of them.
static bool offer_devices(Runner *first) {
    g_autoptr(GArray) devices = discover_devices();
    for (uint32_t i = 0; i < devices->len; i++) {
        link_reply(REPLY_DEVICE, &g_array_index(devices, DeviceInfo, i), sizeof(DeviceInfo));
    }
    link_reply(REPLY_DONE, NULL, 0);
    return receive(first, true) == RECEIVED;
}

static int number(const char *text) {
    return (int)g_ascii_strtoll(text, NULL, 10);
}

// Each command wakes a CPU driver's threads, which would otherwise take the core from the runner that is
// about to queue the next. Later threads inherit this.
static void stop_threads_preempting(void) {
    g_autoptr(GDir) threads =
        sched_getscheduler(0) == SCHED_OTHER ? g_dir_open("/proc/self/task", 0, NULL) : NULL;
    for (const char *name = NULL; threads && (name = g_dir_read_name(threads));) {
        sched_setscheduler(number(name), SCHED_BATCH, &(struct sched_param){0});
    }
}

int worker_main(int count, char **arguments) {
    enum { FIXED_ARGUMENTS = 2 };
    Shared *shared = count > FIXED_ARGUMENTS ? mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED,
                                                    number(arguments[0]), 0)
                                             : MAP_FAILED;
    // A driver that writes astray must not loosen the rules that it is judged by.
    if (shared == MAP_FAILED || mprotect(&shared->settings, sizeof shared->settings, PROT_READ) != 0) {
        return 2;
    }
    const size_t runner_count = (size_t)count - FIXED_ARGUMENTS;
    static Runner *runners;
    runners = g_new0(Runner, runner_count);
    for (size_t i = 0; i < runner_count; i++) {
        Runner *runner = &runners[i];
        runner->socket = number(arguments[FIXED_ARGUMENTS + i]);
        runner->shared_file = number(arguments[0]);
        runner->has_company = runner_count > 1;
        runner->shared = shared;
        runner->activity = &shared->activities[(size_t)number(arguments[1]) + i];
        runner->slots[0].batch = batch_new();
        runner->slots[1].batch = batch_new();
        runner->spare = batch_new();
        runner->set_programs = g_ptr_array_new_with_free_func(release_program);
    }
    link_open(runners[0].socket, shared, runners[0].activity);
    link_enter(PHASE_STARTING);
    if (!shared->device_chosen && !offer_devices(&runners[0])) {
        return 0;
    }
    link_enter(PHASE_STARTING);
    device_open(&shared->settings.device);
    link_enter(PHASE_IDLE);
    if (is_cpu(&shared->settings.device)) {
        stop_threads_preempting();
    }
    for (size_t i = 1; i < runner_count; i++) {
        g_thread_unref(g_thread_new("runner", run, &runners[i]));
    }
    run(&runners[0]);
    return 0;
}
