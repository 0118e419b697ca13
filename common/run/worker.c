#include "common/run/worker.h"

#include <errno.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/catalog/build_options.h"
#include "common/check/memo.h"
#include "common/opencl/discover.h"
#include "common/opencl/held_programs.h"
#include "common/opencl/link.h"
#include "common/opencl/plain_run.h"

// A job between its start and its reply.
typedef struct {
    Job job;
    Arguments *listed;
    Region known[WIDTH_COUNT][MAX_KNOWN_REGIONS];
    Batch *batch;
    Kernels *kernels;
    uint32_t ordered_widths; // The idle ones too.
} Slot;

typedef struct {
    Group group;
    GArray *cells[WIDTH_COUNT];
} Earlier;

typedef struct {
    int socket, shared_file;
    bool has_company; // Its process has other runners.
    Shared *shared;
    Activity *activity;
    Slot slots[2];
    Batch *spare;
    Order order;
    Tally tallies[WIDTH_COUNT];
    GArray *earlier; // Of Earlier, for the groups of one function and type.
    HeldPrograms *programs;
    Memo *memo;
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

static void read_listed(Runner *runner, Slot *slot) {
    const size_t bytes = job_inputs(&slot->job) * sizeof(Arguments);
    const uint64_t offset = slot->job.segment.listed_offset + job_first_input(&slot->job) * sizeof(Arguments);
    slot->job.listed = slot->listed = g_realloc(slot->listed, bytes);
    read_shared(runner, slot->listed, bytes, offset);
}

static Slot *other_slot(Runner *runner, const Slot *slot) {
    return &runner->slots[slot == runner->slots];
}

// Builds the program of the slot's job if need be, and queues the job.
static void queue_job(Runner *runner, Slot *slot) {
    Job *job = &slot->job;
    slot->kernels = held_kernels(runner->programs, job, other_slot(runner, slot)->kernels);
    batch_use_kernels(slot->batch, slot->kernels);
    const Engine *engine = function_engine(catalog_function(job->group.function));
    job->widths &= ~job->segment.idle_widths;
    if (slot->kernels->program->built && engine->start && job->widths) {
        engine->start(slot->batch, job);
    } else {
        job->inputs_id = 0; // Its batch has not got them.
    }
}

static bool take_earlier_inputs(Runner *runner, Slot *slot, uint64_t id) {
    const Slot *other = other_slot(runner, slot);
    return id && (slot->job.inputs_id == id ||
                  (other->job.inputs_id == id && batch_copy_input(slot->batch, other->batch)));
}

static void start_job(Runner *runner, Slot *slot) {
    if (runner->order.builds_anew) {
        held_programs_release(runner->programs);
    }
    const bool has_inputs = take_earlier_inputs(runner, slot, runner->order.job.inputs_id);
    Job *job = &slot->job;
    *job = runner->order.job;
    job->settings = &runner->shared->settings;
    job->memo = job->inputs_id ? runner->memo : NULL;
    job->batch_has_inputs = has_inputs;
    slot->ordered_widths = job->widths;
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
    queue_job(runner, slot);
}

static void send_tallies(Runner *runner, uint32_t widths) {
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    FOR_EACH_WIDTH (width, widths) {
        tally_pack(&runner->tallies[width], bytes);
        tally_clear(&runner->tallies[width]);
    }
    link_reply_bytes(bytes->data, bytes->len);
}

static void clear_earlier(void *earlier) {
    FOR_EACH_WIDTH (width, ALL_WIDTHS) {
        g_clear_pointer(&((Earlier *)earlier)->cells[width], g_array_unref);
    }
}

static GArray **earlier_cells(GArray *all, Group group) {
    for (uint32_t i = all->len; i-- > 0;) {
        Earlier *one = &g_array_index(all, Earlier, i);
        if (one->group.function != group.function || one->group.type != group.type) {
            g_array_remove_index_fast(all, i);
        } else if (same_but_for_function(one->group, group)) {
            return one->cells;
        }
    }
    g_array_append_vals(all, &(Earlier){group}, 1);
    return g_array_index(all, Earlier, all->len - 1).cells;
}

static void check_job(Runner *runner, Slot *slot, Tally *tallies) {
    Job *job = &slot->job;
    job->earlier = job->sharers.count ? NULL : earlier_cells(runner->earlier, job->group);
    if (slot->kernels->program->built && job->widths) {
        batch_use_kernels(runner->spare, slot->kernels);
        function_engine(catalog_function(job->group.function))
            ->finish(slot->batch, runner->spare, job, tallies);
    }
}

static void note_sharing(Tally *tally) {
    for (uint32_t i = 0; tally->cells && i < tally->cells->len; i++) {
        Finding *example = g_array_index(tally->cells, Cell, i).example;
        if (example) {
            g_strlcpy(example->note,
                      "only in a program shared with other calls: repeat the whole run to see it",
                      sizeof example->note);
        }
    }
}

// Replay commands and reproducers have the case's own program, so the failures to report are that one's. A
// witness may have been found there, at a level that shares less.
static void check_failures_alone(Runner *runner, Slot *slot) {
    uint32_t failing = slot->job.segment.number == WITNESS_SEGMENT ? slot->job.widths : 0;
    FOR_EACH_WIDTH (width, slot->job.widths) {
        failing |= tally_failures(&runner->tallies[width]) ? ONLY(width) : 0;
    }
    if (!failing) {
        return;
    }
    g_autofree Tally *alone = g_new0(Tally, WIDTH_COUNT);
    slot->job.sharers = (Sharers){0};
    slot->job.widths = slot->ordered_widths; // So that one program serves, whichever widths fail.
    slot->job.segment.idle_widths = slot->ordered_widths & ~failing;
    queue_job(runner, slot);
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
    const Program *program = slot->kernels->program;
    if (program->built) {
        check_job(runner, slot, runner->tallies);
        if (slot->job.sharers.count) {
            check_failures_alone(runner, slot);
        }
        send_tallies(runner, slot->ordered_widths);
    } else {
        link_reply_text(program->failure, program->log);
    }
    slot->kernels = NULL;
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
        runner->programs = held_programs_new();
        runner->memo = memo_new();
        runner->earlier = g_array_new(FALSE, FALSE, sizeof(Earlier));
        g_array_set_clear_func(runner->earlier, clear_earlier);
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
