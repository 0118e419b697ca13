#include "common/run/stopwatch.h"

#include "common/run/pool.h"
#include "common/support/clock.h"
#include "common/support/quit.h"

// A chunk is checked faster once its case has a worst error to beat. A real run sends up to about this many
// chunks before the first answer, so a program with no more is timed without that help.
enum { SHORT_PROGRAM_CHUNKS = 16 };

// The most time to spend on a sample of one program's chunks.
#define SAMPLING_SECONDS 0.15

// The jobs that the worker owes an answer.
typedef struct {
    const Stopwatch *watch;
    GQueue sent[MAX_JOBS]; // Of Assignment, by runner.
    size_t count;
    bool keeps_tallies;
} Traffic;

static Traffic *traffic_new(const Stopwatch *watch) {
    if (!watch->child->pid) {
        child_start(watch->child, watch->plan->shared);
    }
    Traffic *traffic = g_new0(Traffic, 1);
    traffic->watch = watch;
    return traffic;
}

static void traffic_free(Traffic *traffic) {
    for (size_t i = 0; i < traffic->watch->child->runner_count; i++) {
        g_queue_clear_full(&traffic->sent[i], g_free);
    }
    g_free(traffic);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Traffic, traffic_free)

static void send_task(Traffic *traffic, size_t runner, Assignment assignment, bool builds_anew) {
    const Order order = {ORDER_RUN, assignment_job(traffic->watch->plan, assignment),
                         .builds_anew = builds_anew};
    queue_last(&traffic->sent[runner], assignment);
    traffic->count++;
    child_send(traffic->watch->child, runner, &order);
}

// False if the worker is lost instead.
static bool take_reply(Traffic *traffic) {
    const Stopwatch *watch = traffic->watch;
    const Heard heard = child_await(watch->child, watch->limits);
    if (heard.kind != HEARD_REPLY) {
        child_stop(watch->child);
        return false;
    }
    if (heard.reply == REPLY_HARNESS_ERROR) {
        quit(EXIT_NO_VERDICT, "%s", heard.body);
    }
    const Assignment done = dequeue(&traffic->sent[heard.runner]);
    traffic->count--;
    // Later chunks are checked faster for knowing the worst so far, as in a run.
    if (traffic->keeps_tallies && heard.reply == REPLY_DONE) {
        const uint8_t *next = (const uint8_t *)heard.body;
        FOR_EACH_WIDTH (width, done.task.widths) {
            next = tally_unpack(next, &done.planned->cases[width]->tally);
        }
    }
    return true;
}

static bool drain(Traffic *traffic) {
    while (traffic->count > 0) {
        if (!take_reply(traffic)) {
            return false;
        }
    }
    return true;
}

static Assignment chunk_of_segment(const SegmentLoad *load, uint64_t chunk) {
    return assignment_of(load->planned, (Task){load->left.first_ordinal + chunk, load->widths});
}

// The sample's chunk with this number. However long the sample gets, it is spread evenly over the program.
// Each segment is weighed by the chunks that this shard has left of it, and any of its chunks may stand for
// those.
static Assignment spread_chunk(const ProgramLoad *program, uint64_t turn) {
    double place = spread_fraction(turn) * program->chunks;
    const SegmentLoad *load = &g_array_index(program->segments, SegmentLoad, 0);
    const SegmentLoad *last = load + program->segments->len - 1;
    while (load < last && place >= (double)load->left.own_chunks) {
        place -= (double)load->left.own_chunks;
        load++;
    }
    const double chunk = place / (double)load->left.own_chunks * (double)load->left.chunks;
    return chunk_of_segment(load, MIN((uint64_t)chunk, load->left.chunks - 1));
}

// Drivers may put off compiling until a launch, so this runs a chunk of each segment that compiles.
static bool time_first_chunks(Traffic *traffic, const ProgramLoad *program, bool builds_anew,
                              double *seconds) {
    const int64_t began = g_get_monotonic_time();
    for (uint32_t i = 0; i < program->segments->len; i++) {
        const SegmentLoad *load = &g_array_index(program->segments, SegmentLoad, i);
        if (load->compiles) {
            send_task(traffic, 0, chunk_of_segment(load, 0), builds_anew && i == 0);
        }
        if (!drain(traffic)) {
            return false;
        }
    }
    *seconds = seconds_since(began);
    return true;
}

// Fills every runner's pipeline, keeps them full for that long, and gives the mean time for a chunk.
static bool time_chunks(Traffic *traffic, const ProgramLoad *program, double seconds, double *each) {
    const int64_t began = g_get_monotonic_time();
    uint64_t turn = 0;
    bool alive = true;
    do {
        for (size_t i = 0; i < traffic->watch->child->runner_count; i++) {
            while (traffic->sent[i].length < PIPELINE_DEPTH) {
                send_task(traffic, i, spread_chunk(program, turn++), false);
            }
        }
        alive = take_reply(traffic);
    } while (alive && seconds_since(began) < seconds);
    alive = alive && drain(traffic);
    *each = seconds_since(began) / (double)turn;
    return alive;
}

bool stopwatch_warm_up(const Stopwatch *watch, const ProgramLoad *program) {
    g_autoptr(Traffic) traffic = traffic_new(watch);
    Assignment assignment = chunk_of_segment(&g_array_index(program->segments, SegmentLoad, 0), 0);
    assignment.task.widths = ONLY(first_width(assignment.task.widths));
    send_task(traffic, 0, assignment, true);
    return drain(traffic);
}

bool stopwatch_time(const Stopwatch *watch, const ProgramLoad *program, Timing *timing) {
    g_autoptr(Traffic) traffic = traffic_new(watch);
    // The first chunks three times. The first build fills the driver's cache, the second is answered from it,
    // and the third time the worker still holds the program.
    double cold = 0, warm = 0, built = 0;
    if (!time_first_chunks(traffic, program, true, &cold) ||
        !time_first_chunks(traffic, program, true, &warm) ||
        !time_first_chunks(traffic, program, false, &built)) {
        return false;
    }
    // Noise may make a difference negative.
    timing->cold_build = fmax(cold - built, 0);
    timing->warm_build = fmax(fmin(warm, cold) - built, 0);

    // One filling of the pipelines makes each runner's kernels and buffers, and tells how long a sample is
    // worth.
    traffic->keeps_tallies = program->chunks > SHORT_PROGRAM_CHUNKS;
    double rough = 0, each = 0;
    if (!time_chunks(traffic, program, 0, &rough) ||
        !time_chunks(traffic, program, MIN(SAMPLING_SECONDS, rough * program->chunks), &each)) {
        return false;
    }
    timing->chunks = each * program->chunks;
    return true;
}
