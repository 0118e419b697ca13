#include "common/run/stopwatch.h"

#include "common/run/pool.h"
#include "common/support/clock.h"
#include "common/support/quit.h"

// A short program's chunks are sent before any result is back, so they get no worst so far.
enum { SHORT_PROGRAM_CHUNKS = 16 };

#define CHUNK_SECONDS 0.15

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

static Assignment chunk_of_piece(const Piece *piece, uint64_t chunk) {
    return assignment_of(piece->planned, (Task){piece->left.first_ordinal + chunk, piece->widths});
}

// Any run of turns is spread evenly over the program's chunks.
static Assignment spread_chunk(const ProgramLoad *program, uint64_t turn) {
    double place = spread_fraction(turn) * program->chunks;
    const Piece *piece = &g_array_index(program->pieces, Piece, 0);
    const Piece *last = piece + program->pieces->len - 1;
    while (piece < last && place >= (double)piece->left.own_chunks) {
        place -= (double)piece->left.own_chunks;
        piece++;
    }
    const double chunk = place / (double)piece->left.own_chunks * (double)piece->left.chunks;
    return chunk_of_piece(piece, MIN((uint64_t)chunk, piece->left.chunks - 1));
}

// Drivers may put off compiling until a launch, so this runs a chunk of each piece that compiles.
static bool time_first_chunks(Traffic *traffic, const ProgramLoad *program, bool builds_anew,
                              double *seconds) {
    const int64_t began = g_get_monotonic_time();
    for (uint32_t i = 0; i < program->pieces->len; i++) {
        const Piece *piece = &g_array_index(program->pieces, Piece, i);
        if (piece->compiles) {
            send_task(traffic, 0, chunk_of_piece(piece, 0), builds_anew && i == 0);
        }
        if (!drain(traffic)) {
            return false;
        }
    }
    *seconds = seconds_since(began);
    return true;
}

// Keeps every runner's pipeline full for that long, and gives the time for each chunk.
static bool time_a_chunk(Traffic *traffic, const ProgramLoad *program, double seconds, double *each) {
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
    Assignment assignment = chunk_of_piece(&g_array_index(program->pieces, Piece, 0), 0);
    assignment.task.widths = ONLY(first_width(assignment.task.widths));
    send_task(traffic, 0, assignment, true);
    return drain(traffic);
}

bool stopwatch_time(const Stopwatch *watch, const ProgramLoad *program, Timing *timing) {
    g_autoptr(Traffic) traffic = traffic_new(watch);
    // The first chunks three times: with the driver's cache cold, with it warm, and with no build at all.
    double cold = 0, warm = 0, built = 0, each = 0;
    bool alive = time_first_chunks(traffic, program, true, &cold) &&
                 time_first_chunks(traffic, program, true, &warm) &&
                 time_first_chunks(traffic, program, false, &built);
    traffic->keeps_tallies = program->chunks > SHORT_PROGRAM_CHUNKS;
    // The first round makes each runner's kernels and buffers.
    alive = alive && time_a_chunk(traffic, program, 0, &each) &&
            time_a_chunk(traffic, program, MIN(CHUNK_SECONDS, each * program->chunks), &each);
    *timing = (Timing){fmax(cold - built, 0), fmax(fmin(warm, cold) - built, 0), each * program->chunks};
    return alive;
}
