// Holds every screen in the catalog to its written bound on many inputs, on every core. scripts/check-screens
// builds and runs it.
#include "reference/judge.h"
#include "test_integer/suite.h"
#include "test_math/suite.h"
#include "tests/support/trials.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char usage[] =
    "Usage: check-screens [--bits=N] [[!]FUNCTION.TYPE]...\n"
    "Tries each screen on 2^N inputs, 2^24 by default, or on all if there are no more.\n"
    "Patterns are the shell's, such as 'exp*.double'; '!' leaves out what one matches.\n";

enum { MOST_TRIED = 1 << 14, MOST_BITS = 40 };

static struct {
    int32_t bits;
    char **patterns;
    size_t pattern_count;
} options = {.bits = 24};

static size_t passed, failed;

typedef struct {
    uint64_t judged, misses;
    double share; // Of the bound. Infinite for a miss that has no size, such as a wrong sign.
    Arguments worst;
} Outcomes;

// One output of a trial: the blocks of `grid`, then those of `aimed`.
typedef struct {
    Subject subject;
    Stream grid;
    const Stream *aimed;
    uint64_t grid_blocks, blocks;
    atomic_uint_fast64_t next_block;
} Work;

typedef struct {
    pthread_t id;
    Work *work;
    Outcomes outcomes;
} Thread;

static double bound_of(const Subject *subject) {
    return subject->slack[0] * power_of_two(-subject->format.precision);
}

// As Screen defines it, which is up to twice as strict as screen_encloses's test in ulps.
static double relative_error(Format format, Truth screened, Truth exact) {
    const Target near = target_of(format, screened), truth = target_of(format, exact);
    if (!isfinite(near.high + near.low) || !(magnitude(truth.high) < power_of_two(format.precision + 1))) {
        return 0; // Left to MPFR, or to screen_encloses.
    }
    const int64_t shift = near.ulp_exponent - truth.ulp_exponent;
    const double error = (scaled(near.high, shift) - truth.high) + (scaled(near.low, shift) - truth.low);
    return magnitude(error) < 0x1p-60 && magnitude(truth.high) < 0x1p-60
               ? 0
               : magnitude(error) / fmax(magnitude(truth.high), power_of_two(format.precision - 1));
}

static double share_of_bound(const Subject *subject, const Truths *screened, const Truths *exact) {
    const Format format = subject->output_formats[0];
    const Truth near = screened->outputs[0];
    const double error = is_real(format) ? relative_error(format, near, exact->outputs[0]) : 0;
    const double share = error > 0 ? error / bound_of(subject) : 0;
    const bool misrounded = is_real(format) && subject->outputs[0]->screen->rounds_correctly &&
                            !isnan(near.high) &&
                            expected_of(format, near, 0, 0).nearest != judge_wanted(subject, exact, 0);
    return share <= 1 && (misrounded || !screen_encloses(subject, screened, exact)) ? DOUBLE_INFINITY : share;
}

// Ties go to the lesser bits, so that the threads' order changes nothing.
static void merge(Outcomes *all, Outcomes more) {
    all->judged += more.judged;
    all->misses += more.misses;
    if (more.share > all->share ||
        (more.share == all->share && memcmp(&more.worst, &all->worst, sizeof more.worst) < 0)) {
        all->share = more.share;
        all->worst = more.worst;
    }
}

static void *try_blocks(void *argument) {
    Thread *thread = argument;
    Work *work = thread->work;
    const Subject *subject = &work->subject;
    Outcomes outcomes = {0};
    ScreenedBlock block;
    for (uint64_t number = work->next_block++; number < work->blocks; number = work->next_block++) {
        screen_block(subject, number < work->grid_blocks ? &work->grid : work->aimed, number, &block);
        for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
            const Arguments in = arguments_at(&block.in, lane);
            if (judge_bound(subject, in).force != UNDEFINED) {
                const Truths exact = subject_truths(subject, BY_REFERENCE, in);
                const Truths screened = screened_truths(subject, &block, lane);
                const double share = share_of_bound(subject, &screened, &exact);
                merge(&outcomes, (Outcomes){1, share > 1, share, in});
            }
        }
    }
    thread->outcomes = outcomes;
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    return NULL;
}

static Outcomes try_on_every_core(Work *work) {
    static Thread threads[CPU_SETSIZE];
    cpu_set_t cores;
    const bool may_share = mpfr_buildopt_tls_p() && sched_getaffinity(0, sizeof cores, &cores) == 0;
    const int32_t count = may_share ? CPU_COUNT(&cores) : 1;
    for (int32_t i = 0; i < count; i++) {
        threads[i].work = work;
        if (pthread_create(&threads[i].id, NULL, try_blocks, &threads[i]) != 0) {
            (void)fputs("Cannot start a thread.\n", stderr);
            exit(2);
        }
    }
    Outcomes all = {0};
    for (int32_t i = 0; i < count; i++) {
        pthread_join(threads[i].id, NULL);
        merge(&all, threads[i].outcomes);
    }
    return all;
}

static bool is_selected(const char *name) {
    bool any_listed = false, listed = false;
    for (size_t i = 0; i < options.pattern_count; i++) {
        const bool excludes = options.patterns[i][0] == '!';
        const bool matches = fnmatch(options.patterns[i] + excludes, name, 0) == 0;
        if (excludes && matches) {
            return false;
        }
        any_listed |= !excludes;
        listed |= matches;
    }
    return listed || !any_listed;
}

// Rows such as exp and native_exp share all of these.
static bool is_new(const Subject *subject, const WeightedFamily *inputs) {
    static struct {
        const Definition *definition;
        const WeightedFamily *inputs;
        Type type;
    } tried[MOST_TRIED];
    static size_t count;
    for (size_t i = 0; i < count; i++) {
        if (tried[i].definition == subject->outputs[0] && tried[i].inputs == inputs &&
            tried[i].type == subject->type) {
            return false;
        }
    }
    if (count < MOST_TRIED) {
        tried[count].definition = subject->outputs[0];
        tried[count].inputs = inputs;
        tried[count++].type = subject->type;
    }
    return true;
}

static void try_output(const ScreenedFunction *trial, size_t output, const char *name) {
    Work work = {subject_of(trial->subject.outputs[output], NULL, trial->subject.type), trial->special,
                 &trial->aimed};
    const Subject *subject = &work.subject;
    if (!is_new(subject, trial->inputs)) {
        return;
    }
    int32_t bits = 0;
    for (size_t k = 0; k < subject->arity; k++) {
        bits += subject->argument_formats[k].bits;
    }
    const bool exhaustive = bits <= options.bits;
    for (size_t k = 0; exhaustive && k < subject->arity; k++) {
        work.grid.lists[k] = (ValueList){UINT64_C(1) << subject->argument_formats[k].bits, true};
    }
    work.grid_blocks = blocks_of_grid(&work.grid);
    work.blocks = work.grid_blocks + (exhaustive ? 0 : (UINT64_C(1) << options.bits) / BLOCK_LANES + 1);

    const clock_t start = clock();
    const Outcomes outcomes = try_on_every_core(&work);
    const bool holds = outcomes.misses == 0 && outcomes.judged > 0;
    passed += holds;
    failed += !holds;
    printf("%-4s %-34s %10" PRIu64 " %-3s %7.1f", holds ? "ok" : "MISS", name, outcomes.judged,
           exhaustive ? "all" : "", (double)(clock() - start) / CLOCKS_PER_SEC);
    if (outcomes.share == 0) {
        printf("  exact");
    } else {
        printf("  %.4f of %a at", outcomes.share, bound_of(subject));
        for (size_t k = 0; k < subject->arity; k++) {
            const Format format = subject->argument_formats[k];
            if (is_real(format)) {
                printf(" %a", decode_real(format, outcomes.worst.bits[k]));
            } else {
                printf(" %" PRId64, decode_integer(format, outcomes.worst.bits[k]));
            }
        }
    }
    const char *part = output > 0 ? "the stored output" : trial->expression;
    printf(part == trial->function ? "\n" : "  (%s)\n", part);
    (void)fflush(stdout);
}

static void try_trial(const ScreenedFunction *trial) {
    char name[128];
    (void)snprintf(name, sizeof name, "%s.%s", trial->function, type_name(trial->subject.type));
    for (size_t k = 0; is_selected(name) && k < trial->subject.output_count; k++) {
        try_output(trial, k, name);
    }
}

int main(int argc, char **argv) {
    options.patterns = argv + 1;
    for (int i = 1; i < argc; i++) {
        char *end = NULL;
        const long bits = strncmp(argv[i], "--bits=", 7) == 0 ? strtol(argv[i] + 7, &end, 10) : 0;
        if (argv[i][0] != '-') {
            options.patterns[options.pattern_count++] = argv[i];
        } else if (bits > 0 && bits <= MOST_BITS && *end == '\0') {
            options.bits = (int32_t)bits;
        } else {
            (void)fputs(usage, stderr);
            return 2;
        }
    }
    printf("%-39s %10s %11s  %s\n", "", "inputs", "CPU s", "largest share of the bound");
    for_each_trial(math_suite, try_trial);
    for_each_trial(integer_suite, try_trial);
    printf("%zu passed, %zu failed\n", passed, failed);
    return failed > 0 ? 1 : passed == 0 ? 2 : 0;
}
