// A worker: the only process that loads the driver. Each of its threads, a runner, takes orders from its own
// socket, has an engine run them, and replies to each in turn.
#include "common/run/worker.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/catalog/build_options.h"
#include "common/check/memo.h"
#include "common/opencl/discover.h"
#include "common/opencl/held_programs.h"
#include "common/opencl/link.h"
#include "common/opencl/plain_run.h"
#include "common/support/platform.h"

// A job between its start and its reply.
typedef struct {
    Job job;
    Arguments *listed;
    Region known[WIDTH_COUNT][MAX_KNOWN_REGIONS];
    Batch *batch;
    Kernels *kernels;        // NULL for an engine that builds its own programs.
    uint32_t ordered_widths; // The idle ones too.
} Slot;

// The failures that a runner has reported in a group's present segment. They spare it finding examples again.
typedef struct {
    Group group;
    uint64_t order; // Of its last job.
    GArray *cells[WIDTH_COUNT];
} Earlier;

typedef struct {
    int socket, shared_file;
    bool overlaps_jobs; // It starts a job on the device before it checks the last.
    Shared *shared;
    Activity *activity;
    Slot slots[2];
    Batch *spare;
    Order order;
    Tally tallies[WIDTH_COUNT];
    GArray *earlier; // Of Earlier, for groups that may be siblings.
    HeldPrograms *programs;
    Memo *memo;
    uint32_t memo_function; // The memo serves one at a time.
} Runner;

typedef enum { RECEIVED, NOTHING_YET, CLOSED } Receipt;

static Receipt receive(Runner *runner, bool wait) {
    ssize_t size = 0;
    do {
        size = recv(runner->socket, &runner->order, sizeof runner->order, wait ? 0 : MSG_DONTWAIT);
    } while (size < 0 && errno == EINTR);
    if (size > 0) {
        return RECEIVED;
    }
    return size < 0 && errno == EAGAIN ? NOTHING_YET : CLOSED;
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
    if (program->built) {
        g_autofree char *kernels = program_kernel_names(program);
        link_reply_text(REPLY_DONE, kernels);
    } else {
        link_reply_text(program->failure, program->log);
    }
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

static bool has_failed_to_build(const Slot *slot) {
    return slot->kernels && !slot->kernels->program->built;
}

// Builds the program of the slot's job if need be, and queues the job.
static void queue_job(Runner *runner, Slot *slot) {
    Job *job = &slot->job;
    const Engine *engine = function_engine(catalog_function(job->group.function));
    if (engine->write_kernels) {
        slot->kernels = held_kernels(runner->programs, job, other_slot(runner, slot)->kernels);
    }
    batch_use_kernels(slot->batch, slot->kernels);
    job->widths &= ~job->segment.idle_widths;
    if (!has_failed_to_build(slot) && engine->start && job->widths) {
        engine->start(slot->batch, job);
    } else {
        job->inputs_id = 0; // Its batch has not got them.
    }
}

// Siblings have the same inputs. Returns where the slot now has those with this id.
static InputsPlace take_earlier_inputs(Runner *runner, Slot *slot, uint64_t id) {
    const Slot *other = other_slot(runner, slot);
    if (id && slot->job.inputs_id == id) {
        return ON_THE_DEVICE;
    }
    if (id && other->job.inputs_id == id && batch_copy_input(slot->batch, other->batch)) {
        return IN_THE_BATCH;
    }
    return NOT_MADE_YET;
}

static void start_job(Runner *runner, Slot *slot) {
    if (runner->order.builds_anew) {
        held_programs_release(runner->programs);
    }
    const InputsPlace inputs_place = take_earlier_inputs(runner, slot, runner->order.job.inputs_id);
    Job *job = &slot->job;
    *job = runner->order.job;
    job->settings = &runner->shared->settings;
    job->memo = job->inputs_id ? runner->memo : NULL;
    job->inputs_place = inputs_place;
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

// Forgets the groups that cannot be its siblings, and adds this one if need be.
static Earlier *earlier_of(GArray *all, Group group) {
    for (uint32_t i = all->len; i-- > 0;) {
        Earlier *one = &g_array_index(all, Earlier, i);
        if (one->group.type != group.type || !functions_share_inputs(catalog_function(one->group.function),
                                                                     catalog_function(group.function))) {
            g_array_remove_index_fast(all, i);
        } else if (one->group.function == group.function && same_but_for_function(one->group, group)) {
            return one;
        }
    }
    g_array_append_vals(all, &(Earlier){group}, 1);
    return &g_array_index(all, Earlier, all->len - 1);
}

// An answer may rely on another's examples only if it cannot enter a tally without that one. answers.h
// promises this of an earlier chunk of the same segment, in the case's own program.
static GArray **earlier_cells(GArray *all, const Job *job) {
    if (job->sharers.count) {
        return NULL;
    }
    Earlier *earlier = earlier_of(all, job->group);
    const uint64_t order = job_order(job, 0);
    const uint64_t segment_start = order - job_first_input(job);
    if (earlier->order < segment_start || earlier->order > order) {
        clear_earlier(earlier);
    }
    earlier->order = order;
    return earlier->cells;
}

static void finish_job(Runner *runner, Slot *slot) {
    Job *job = &slot->job;
    if (has_failed_to_build(slot)) {
        link_reply_text(slot->kernels->program->failure, slot->kernels->program->log);
    } else {
        if (job->widths) {
            job->earlier = earlier_cells(runner->earlier, job);
            if (runner->memo_function != job->group.function) {
                runner->memo_function = job->group.function;
                memo_forget(runner->memo);
            }
            batch_use_kernels(runner->spare, slot->kernels);
            function_engine(catalog_function(job->group.function))
                ->finish(slot->batch, runner->spare, job, runner->tallies);
        }
        send_tallies(runner, slot->ordered_widths);
    }
    slot->kernels = NULL;
}

static void *run(void *context) {
    Runner *runner = context;
    link_open(runner->socket, runner->shared, runner->activity);
    Slot *pending = NULL; // Started, and not yet checked.
    while (true) {
        const Receipt receipt = receive(runner, !pending);
        if (receipt == CLOSED) {
            break;
        }
        Slot *started = NULL;
        if (receipt == RECEIVED && runner->order.kind == ORDER_RUN) {
            started = other_slot(runner, pending);
            start_job(runner, started);
        } else if (receipt == RECEIVED) {
            try_source(runner);
        }
        if (pending) {
            finish_job(runner, pending);
        }
        pending = started;
        if (pending && !runner->overlaps_jobs) {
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

// The arguments are the shared file, the place of the first runner's activity, and a socket for each runner.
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
    static Runner *runners; // Static, so that a leak checker can reach them at the exit.
    runners = g_new0(Runner, runner_count);
    for (size_t i = 0; i < runner_count; i++) {
        Runner *runner = &runners[i];
        runner->socket = number(arguments[FIXED_ARGUMENTS + i]);
        runner->shared_file = number(arguments[0]);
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
    const bool is_on_cpu = is_cpu(&shared->settings.device);
    if (is_on_cpu) {
        // Each command wakes the driver's threads, which would take the core from a runner that is about to
        // queue the next.
        stop_threads_preempting();
    }
    for (size_t i = 0; i < runner_count; i++) {
        // On a CPU, other runners keep the cores busy, and a second job would only crowd the cache.
        runners[i].overlaps_jobs = !is_on_cpu || runner_count == 1;
    }
    for (size_t i = 1; i < runner_count; i++) {
        g_thread_unref(g_thread_new("runner", run, &runners[i]));
    }
    run(&runners[0]);
    return 0;
}
