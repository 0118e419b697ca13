#include "common/run/estimate.h"

#include "common/run/pool.h"
#include "common/support/clock.h"

enum { LEAST_SECONDS = 8, MOST_SECONDS = 20, FEWEST_TIMED = 4, MOST_LOST = 3, MOST_TURNS = 1000 };

typedef struct {
    enum { UNTRIED, TIMED, LOST } state;
    Timing timing;
} TimedProgram;

// Totals over the programs drawn, each divided by its chance of being drawn, so that seconds for each kernel
// and for each result hold for the whole workload.
typedef struct {
    Timing timing;
    double kernels, results;
} Sums;

// Builds are most of one run's time and results most of another's, so both count alike.
static double chance_of(const Workload *workload, const ProgramLoad *program) {
    return (program->kernels / workload->kernels + program->results / fmax(workload->results, 1)) / 2;
}

// The place of a program, chosen by its chance.
static uint32_t draw(const Workload *workload, uint64_t turn) {
    double place = spread_fraction(turn);
    for (uint32_t i = 0; i < workload->programs->len; i++) {
        place -= chance_of(workload, workload->programs->pdata[i]);
        if (place < 0) {
            return i;
        }
    }
    return workload->programs->len - 1;
}

// Programs of one form and type cost much the same, so with these together even draws meet each kind.
static int by_kind(const void *one, const void *other) {
    const Group a = g_array_index((*(ProgramLoad *const *)one)->segments, SegmentLoad, 0).planned->group;
    const Group b = g_array_index((*(ProgramLoad *const *)other)->segments, SegmentLoad, 0).planned->group;
    return a.form != b.form ? (int)a.form - (int)b.form : (int)a.type - (int)b.type;
}

static void add_timing(Timing *sum, Timing timing, double build_weight, double chunk_weight) {
    sum->cold_build += timing.cold_build * build_weight;
    sum->warm_build += timing.warm_build * build_weight;
    sum->chunks += timing.chunks * chunk_weight;
}

static Timing total_of(const Workload *workload, const TimedProgram *measurements, const Sums *sums) {
    Timing total = {0};
    for (uint32_t i = 0; i < workload->programs->len; i++) {
        const ProgramLoad *program = workload->programs->pdata[i];
        if (measurements[i].state == TIMED) {
            add_timing(&total, measurements[i].timing, 1, 1);
        } else {
            add_timing(&total, sums->timing, program->kernels / sums->kernels,
                       program->results / fmax(sums->results, 1));
        }
    }
    return total;
}

// A process builds one program at a time.
static double run_seconds(const Plan *plan, double builds, double chunks) {
    return builds / (double)usual_worker_count(plan) + chunks;
}

// A long run is worth a larger sample.
static bool is_enough(Estimate estimate, double seconds_spent) {
    const double sample_seconds = CLAMP(estimate.cold_seconds / 100, LEAST_SECONDS, MOST_SECONDS);
    return estimate.lost >= MOST_LOST || (estimate.timed >= FEWEST_TIMED && seconds_spent >= sample_seconds);
}

// A salt goes in every source, so that the driver's cache has none of them.
static uint64_t new_salt(void) {
    return (uint64_t)g_random_int() << 32 | g_random_int() | 1;
}

Estimate estimate_duration(const Stopwatch *watch, const Workload *workload) {
    Settings *settings = &watch->plan->shared.shared->settings;
    const size_t processes = settings->device.takes_one_thread ? usual_worker_count(watch->plan) : 1;
    if (processes > 1) { // One of them stands for all.
        child_stop(watch->child);
        watch->child->runner_count = 1;
    }
    g_ptr_array_sort(workload->programs, by_kind);
    const int64_t began = g_get_monotonic_time();
    settings->salt = new_salt();
    Estimate estimate = {.lost = !stopwatch_warm_up(watch, workload->programs->pdata[0])};
    const double start_seconds = seconds_since(began);
    settings->salt = new_salt();
    g_autofree TimedProgram *measurements = g_new0(TimedProgram, workload->programs->len);
    Sums sums = {0};
    for (uint64_t turn = 0; turn < MOST_TURNS; turn++) {
        if (is_enough(estimate, seconds_since(began))) {
            break;
        }
        const uint32_t i = draw(workload, turn);
        const ProgramLoad *program = workload->programs->pdata[i];
        if (measurements[i].state == UNTRIED) {
            measurements[i].state = stopwatch_time(watch, program, &measurements[i].timing) ? TIMED : LOST;
            estimate.timed += measurements[i].state == TIMED;
            estimate.lost += measurements[i].state == LOST;
        }
        const double weight = measurements[i].state == TIMED ? 1 / chance_of(workload, program) : 0;
        add_timing(&sums.timing, measurements[i].timing, weight, weight);
        sums.kernels += program->kernels * weight;
        sums.results += program->results * weight;
        if (estimate.timed > 0) {
            const Timing total = total_of(workload, measurements, &sums);
            const double chunks = total.chunks / (double)processes;
            estimate.cold_seconds = start_seconds + run_seconds(watch->plan, total.cold_build, chunks);
            estimate.warm_seconds = run_seconds(watch->plan, total.warm_build, chunks);
        }
    }
    child_stop(watch->child);
    return estimate;
}
