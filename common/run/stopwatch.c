#include "common/run/stopwatch.h"

#include <poll.h>

#include "common/run/supervisor.h"
#include "common/support/clock.h"

// A short program's chunks are sent before any result is back, so they get no worst so far.
enum { POLL_MILLISECONDS = 100, SHORT_PROGRAM_CHUNKS = 16 };

#define CHUNK_SECONDS 0.15

typedef struct {
    const Stopwatch *watch;
    GQueue sent[MAX_JOBS];
    GByteArray *answers[MAX_JOBS];
    size_t out;
    bool keeps_tallies;
    Reply reply;
} Traffic;

static Traffic *traffic_new(const Stopwatch *watch) {
    if (!watch->child->pid) {
        child_start(watch->child, watch->plan->shared);
    }
    Traffic *traffic = g_new0(Traffic, 1);
    traffic->watch = watch;
    for (size_t i = 0; i < watch->child->runner_count; i++) {
        traffic->answers[i] = g_byte_array_new();
    }
    return traffic;
}

static void traffic_free(Traffic *traffic) {
    for (size_t i = 0; i < traffic->watch->child->runner_count; i++) {
        g_queue_clear_full(&traffic->sent[i], g_free);
        g_byte_array_unref(traffic->answers[i]);
    }
    g_free(traffic);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Traffic, traffic_free)

static void send_task(Traffic *traffic, size_t runner, Assignment assignment, bool builds_anew) {
    const Order order = {ORDER_RUN, job_for(traffic->watch->plan, assignment), .builds_anew = builds_anew};
    queue_assignment(&traffic->sent[runner], assignment);
    traffic->out++;
    child_send(traffic->watch->child, runner, &order);
}

// Later chunks are checked faster for knowing the worst so far, as in a run.
static void take_reply(Traffic *traffic, size_t runner) {
    const Reply *reply = &traffic->reply;
    GByteArray *answer = traffic->answers[runner];
    if (reply->kind == REPLY_PART || reply->kind == REPLY_DONE) {
        g_byte_array_append(answer, (const uint8_t *)reply->text, reply->size);
    }
    if (reply->kind == REPLY_PART || reply->kind == REPLY_NOTICE) {
        return;
    }
    g_autofree Assignment *done = g_queue_pop_head(&traffic->sent[runner]);
    const uint8_t *next = answer->data;
    FOR_EACH_WIDTH (width, traffic->keeps_tallies && reply->kind == REPLY_DONE ? done->task.widths : 0) {
        next = tally_unpack(next, &done->planned->cases[width]->tally);
    }
    g_byte_array_set_size(answer, 0);
    traffic->out--;
}

static bool take_replies(Traffic *traffic) {
    const Stopwatch *watch = traffic->watch;
    Child *child = watch->child;
    const Shared *shared = watch->plan->shared.shared;
    struct pollfd watched[MAX_JOBS];
    for (size_t i = 0; i < child->runner_count; i++) {
        watched[i] = (struct pollfd){child->sockets[i], POLLIN, 0};
    }
    const bool any = poll(watched, child->runner_count, POLL_MILLISECONDS) > 0;
    bool lost = child_has_ended(child) ||
                child_overdue_runner(child, shared, watch->timeout_seconds, child->runner_count) >= 0 ||
                child_is_still(child, shared, watch->timeout_seconds);
    for (size_t i = 0; any && !lost && i < child->runner_count; i++) {
        if (watched[i].revents) {
            lost = !child_receive(child, i, &traffic->reply) || traffic->reply.kind >= REPLY_DRIVER_ERROR;
        }
        if (watched[i].revents && !lost) {
            take_reply(traffic, i);
        }
    }
    if (lost) {
        g_free(child_stop(child));
    }
    return !lost;
}

static bool drain(Traffic *traffic) {
    while (traffic->out > 0) {
        if (!take_replies(traffic)) {
            return false;
        }
    }
    return true;
}

static Assignment chunk_of_piece(const Piece *piece, uint64_t chunk) {
    return (Assignment){piece->planned, {piece->left.first_ordinal + chunk, piece->widths}};
}

// Any run of turns is spread evenly over the program's chunks.
static Assignment spread_chunk(const ProgramLoad *program, uint64_t turn) {
    double place = spread_share(turn) * program->chunks;
    const Piece *piece = &g_array_index(program->pieces, Piece, 0);
    for (uint32_t i = 1; i < program->pieces->len && place >= (double)piece->left.own_chunks; i++) {
        place -= (double)piece++->left.own_chunks;
    }
    const double chunk = place / (double)piece->left.own_chunks * (double)piece->left.chunks;
    return chunk_of_piece(piece, MIN((uint64_t)chunk, piece->left.chunks - 1));
}

// Drivers may put off compiling until a launch, so this runs a chunk of each piece that compiles.
static bool time_first_chunks(Traffic *traffic, const ProgramLoad *program, bool builds_anew,
                              double *seconds) {
    const int64_t began = g_get_monotonic_time();
    bool alive = true;
    for (uint32_t i = 0; alive && i < program->pieces->len; i++) {
        const Piece *piece = &g_array_index(program->pieces, Piece, i);
        if (piece->compiles) {
            send_task(traffic, 0, chunk_of_piece(piece, 0), builds_anew && i == 0);
            alive = drain(traffic);
        }
    }
    *seconds = seconds_since(began);
    return alive;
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
        alive = take_replies(traffic);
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
