// Times the stages of a run apart, on one thread: what the device alone needs, and what the host adds.
// Usage: floor P:D FUNCTION TYPE CHUNKS. Prints nanoseconds an input, for all six widths together.
#include "common/catalog/build_options.h"
#include "common/engines/elementwise/chunk.h"
#include "common/engines/elementwise/elementwise.h"
#include "common/opencl/discover.h"
#include "common/opencl/link.h"
#include "common/opencl/source.h"
#include "common/support/quit.h"
#include "test_convert/suite.h"
#include "test_integer/suite.h"
#include "test_math/suite.h"

enum { MAKING, TRANSFERS, KERNELS, CHECKING, STAGES };

static Shared shared;

static void open_device(const char *selector) {
    g_autoptr(GArray) devices = discover_devices();
    for (uint32_t i = 0; i < devices->len; i++) {
        shared.settings.device = g_array_index(devices, DeviceInfo, i);
        g_autofree char *place = g_strdup_printf("%u:%u", shared.settings.device.platform_index,
                                                 shared.settings.device.device_index);
        if (g_str_equal(place, selector)) {
            device_open(&shared.settings.device);
            return;
        }
    }
    quit(EXIT_NO_VERDICT, "no device %s", selector);
}

// The longest segment at the level.
static Job main_job(const char *function, const char *type, Level level) {
    Group group = BEFORE_FIRST_GROUP;
    do {
        if (!group_next(&group)) {
            quit(EXIT_BAD_USAGE, "no function %s for %s", function, type);
        }
    } while (!g_str_equal(catalog_function(group.function)->name, function) ||
             !g_str_equal(type_name(group.type), type));
    g_autoptr(GArray) segments = g_array_new(FALSE, FALSE, sizeof(Segment));
    function_engine(catalog_function(group.function))
        ->add_segments(group, &shared.settings, (Effort){.level = level}, segments);
    Job job = {group, .widths = group_widths(group), .settings = &shared.settings};
    for (uint32_t i = 0; i < segments->len; i++) {
        if (g_array_index(segments, Segment, i).inputs > job.segment.inputs) {
            job.segment = g_array_index(segments, Segment, i);
        }
    }
    return job;
}

static int64_t lap(int64_t *since) {
    const int64_t before = *since;
    *since = g_get_monotonic_time();
    return *since - before;
}

static void time_chunk(Job *job, Batch *batch, Batch *spare, Tally *totals, int64_t microseconds[STAGES]) {
    static Tally tallies[WIDTH_COUNT];
    static GArray *earlier[WIDTH_COUNT];
    job->earlier = earlier;
    FOR_EACH_WIDTH (width, job->widths) {
        job->worst_so_far[width] = tally_worst_so_far(&totals[width]);
    }
    const Layout layout = layout_of(job);
    int64_t since = g_get_monotonic_time();
    chunk_make_inputs(&layout, job, batch);
    microseconds[MAKING] += lap(&since);
    batch_begin(batch, layout.input_bytes, layout.output_bytes, FIRST_POISON);
    batch_fetch(batch, layout.output_bytes);
    batch_wait(batch);
    microseconds[TRANSFERS] += lap(&since);
    FOR_EACH_WIDTH (width, job->widths) {
        batch_launch(batch, width, layout_launch(&layout, job, width));
    }
    batch_fetch(batch, 1);
    batch_wait(batch);
    microseconds[KERNELS] += lap(&since);
    batch_fetch(batch, layout.output_bytes);
    batch_wait(batch);
    lap(&since);
    chunk_check(&layout, job, batch, spare, tallies, NULL);
    microseconds[CHECKING] += lap(&since);
    FOR_EACH_WIDTH (width, job->widths) {
        tally_merge(&totals[width], &tallies[width]);
        tally_clear(&tallies[width]);
    }
}

int main(int argc, char **argv) {
    guint64 chunks = 0;
    if (argc != 5 || !g_ascii_string_to_unsigned(argv[4], 10, 1, 4096, &chunks, NULL)) {
        quit(EXIT_BAD_USAGE, "usage: floor P:D FUNCTION TYPE CHUNKS");
    }
    catalog_load((const Function *const *const[]){math_suite, integer_suite, convert_suite, NULL},
                 &elementwise_engine);
    shared.settings.max_ulp = DOUBLE_INFINITY;
    link_open(-1, &shared, shared.activities);
    open_device(argv[1]);
    Job job = main_job(argv[2], argv[3], LEVEL_STANDARD);
    g_autofree char *source = job_source(&job);
    g_autofree char *options = group_build_options(job.group, &shared.settings);
    Program *program = program_acquire(source, options, VIA_SOURCE);
    if (!program->built) {
        quit(EXIT_DRIVER_FAILED, "%s", program->log);
    }
    static Kernels kernels;
    kernels.program = program;
    static Batch *batches[2];
    for (size_t i = 0; i < G_N_ELEMENTS(batches); i++) {
        batch_use_kernels(batches[i] = batch_new(), &kernels);
    }
    static Tally totals[WIDTH_COUNT];
    int64_t microseconds[STAGES] = {0};
    // A first launch may compile, and a run meets its first large errors among aimed inputs.
    time_chunk(&job, batches[0], batches[1], totals, (int64_t[STAGES]){0});
    job = main_job(argv[2], argv[3], LEVEL_FULL);
    // Spread over the segment, since exhaustive inputs differ from end to end.
    for (uint64_t i = 0; i < chunks; i++) {
        job.chunk = (2 * i + 1) * (segment_chunks(&job.segment) - 1) / (2 * chunks);
        time_chunk(&job, batches[0], batches[1], totals, microseconds);
    }
    static const char *const names[STAGES] = {"making", "transfers", "kernels", "checking"};
    for (size_t stage = 0; stage < STAGES; stage++) {
        g_print("%s %.3f\n", names[stage],
                1e3 * (double)microseconds[stage] / (double)(chunks * job.segment.chunk_inputs));
    }
    return 0;
}
