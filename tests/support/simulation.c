#include "tests/support/simulation.h"

#include <signal.h>

#include "common/run/pool.h"
#include "tests/support/testing.h"

enum { MOST_RUNNERS = 8, STEPS_OF_AN_ENDLESS_RUN = 1000000, STEPS_A_SAVE = 100 };

#define LEAST_JOB_SECONDS 0.001
#define STATUS_SECONDS 0.1

typedef struct {
    Attempt attempt;
    Job job;
    Outcome outcome;
} SentJob;

typedef struct {
    GQueue sent;
    double began, ends; // Of the first sent_job.
} FakeRunner;

typedef struct {
    bool is_running;
    Behaviour start;
    size_t runner_count;
    uint32_t jobs;
    double last_call; // When one last began or ended.
    FakeRunner runners[MOST_RUNNERS];
} FakeWorker;

typedef struct {
    Simulation *simulation;
    Supervisor *supervisor;
    GRand *chance;
    FakeWorker workers[PROBE_WORKER + 1];
    uint32_t steps;
    double next_status;
} World;

static void begin_sent_job(World *world, FakeWorker *worker, FakeRunner *runner) {
    Simulation *simulation = world->simulation;
    SentJob *sent_job = g_queue_peek_head(&runner->sent);
    worker->last_call = simulation->now;
    if (!sent_job) {
        return;
    }
    sent_job->outcome = (Outcome){worker->start};
    if (worker->start == DRIVER_ANSWERS) {
        sent_job->outcome = simulation->driver(simulation, &sent_job->attempt);
    }
    runner->began = simulation->now;
    runner->ends = simulation->now + sent_job->outcome.seconds +
                   g_rand_double_range(world->chance, LEAST_JOB_SECONDS, 10 * LEAST_JOB_SECONDS);
    if (sent_job->outcome.behaviour == DRIVER_HANGS) {
        runner->ends = DOUBLE_INFINITY;
    }
}

static void start_worker(World *world, const Action *action) {
    Simulation *simulation = world->simulation;
    FakeWorker *worker = &world->workers[action->worker];
    assert_false(worker->is_running);
    assert_in_range(action->runner_count, 1, MOST_RUNNERS);
    *worker = (FakeWorker){true, DRIVER_ANSWERS, action->runner_count, .last_call = simulation->now};
    if (action->worker == PROBE_WORKER) {
        simulation->probes++;
        return;
    }
    if (simulation->start) {
        worker->start = simulation->start(simulation, action->worker);
    }
    simulation->starts++;
    simulation->runners_of_last_worker = action->runner_count;
}

static void send_job(World *world, const Action *action) {
    FakeWorker *worker = &world->workers[action->worker];
    assert_true(worker->is_running && action->runner < worker->runner_count && action->job.widths);
    SentJob *sent_job = g_new0(SentJob, 1);
    sent_job->job = action->job;
    sent_job->attempt =
        (Attempt){action->assignment, &sent_job->job, action->worker,
                  supervisor_state(world->supervisor) == SUPERVISOR_ALONE, worker->jobs++ == 0};
    FakeRunner *runner = &worker->runners[action->runner];
    g_queue_push_tail(&runner->sent, sent_job);
    if (runner->sent.length == 1) {
        begin_sent_job(world, worker, runner);
    }
}

static void report_outcome(World *world, FakeWorker *worker, const SentJob *sent_job) {
    Simulation *simulation = world->simulation;
    if (sent_job->attempt.worker == PROBE_WORKER) {
        return;
    }
    const Behaviour behaviour = sent_job->outcome.behaviour;
    simulation->losses += behaviour != DRIVER_ANSWERS && behaviour != DRIVER_REFUSES_TO_BUILD;
    g_autoptr(GArray) under_way = g_array_new(FALSE, FALSE, sizeof(Assignment));
    for (size_t i = 0; i < worker->runner_count; i++) {
        GQueue *sent = &worker->runners[i].sent;
        for (guint k = 0; k < MIN(sent->length, JOBS_UNDER_WAY); k++) {
            g_array_append_val(under_way, ((SentJob *)g_queue_peek_nth(sent, k))->attempt.assignment);
        }
    }
    if (simulation->observe) {
        simulation->observe(simulation, &sent_job->attempt, sent_job->outcome, under_way);
    }
}

static void stop_worker(FakeWorker *worker) {
    for (size_t i = 0; i < worker->runner_count; i++) {
        g_queue_clear_full(&worker->runners[i].sent, g_free);
    }
    worker->is_running = false;
}

// Of a runner that is in a call, or NULL.
static FakeRunner *oldest_call(FakeWorker *worker) {
    FakeRunner *oldest = NULL;
    for (FakeRunner *runner = worker->runners; runner < worker->runners + worker->runner_count; runner++) {
        if (runner->sent.length > 0 && (!oldest || runner->began < oldest->began)) {
            oldest = runner;
        }
    }
    return oldest;
}

static void carry_out(World *world, const Action *action, MessageKind cause) {
    Resume *resume = world->simulation->resume;
    FakeWorker *worker = &world->workers[action->worker];
    if (action->kind == ACTION_START_WORKER) {
        start_worker(world, action);
    } else if (action->kind == ACTION_SEND_JOB) {
        send_job(world, action);
    } else if (action->kind == ACTION_STOP_WORKER) {
        // A hang has happened once the supervisor has given up waiting.
        FakeRunner *oldest = oldest_call(worker);
        if (oldest && isinf(oldest->ends) && cause == MESSAGE_STATUS) {
            report_outcome(world, worker, g_queue_peek_head(&oldest->sent));
        }
        stop_worker(worker);
    } else if (action->kind == ACTION_SAVE_EVENTS && resume) {
        resume_save(resume);
    } else if (action->kind == ACTION_NOTE_GROUP && resume) {
        resume_note_group(resume, action->assignment.planned);
    }
}

static bool is_finished(const World *world) {
    return supervisor_state(world->supervisor) == SUPERVISOR_FINISHED;
}

static void tell(World *world, Message message) {
    message.now = world->simulation->now;
    const GArray *actions = supervisor_step(world->supervisor, &message);
    for (uint32_t i = 0; i < actions->len; i++) {
        carry_out(world, &g_array_index(actions, Action, i), message.kind);
    }
}

static Phase phase_of(const FakeWorker *worker, const SentJob *sent_job) {
    if (worker->start != DRIVER_ANSWERS) {
        return PHASE_STARTING;
    }
    return sent_job->outcome.in_build ? PHASE_BUILDING : PHASE_LAUNCHING;
}

static WorkerStatus status_of(const World *world, FakeWorker *worker) {
    const double stalled = world->simulation->now - worker->last_call;
    WorkerStatus status = {.stalled_seconds = stalled,
                           .quiet_seconds = stalled,
                           .still_seconds = stalled,
                           .runner_count = worker->runner_count,
                           .builds = worker->jobs,
                           .last_words = ""};
    FakeRunner *oldest = oldest_call(worker);
    if (oldest) {
        const SentJob *sent_job = g_queue_peek_head(&oldest->sent);
        status.phase = phase_of(worker, sent_job);
        status.is_building = status.phase == PHASE_BUILDING;
        status.call_seconds = world->simulation->now - oldest->began;
        status.quiet_seconds = sent_job->outcome.is_compiling ? 0 : stalled;
    }
    return status;
}

// The steps grow with the wait, so that a timeout takes few of them.
static void tell_statuses(World *world) {
    double shortest_wait = DOUBLE_INFINITY;
    tell(world, (Message){MESSAGE_TIME});
    for (size_t i = 0; i <= PROBE_WORKER; i++) {
        FakeWorker *worker = &world->workers[i];
        if (worker->is_running && !is_finished(world)) {
            tell(world, (Message){MESSAGE_STATUS, .worker = i, .status = status_of(world, worker)});
        }
        if (worker->is_running && oldest_call(worker)) {
            shortest_wait = fmin(shortest_wait, world->simulation->now - worker->last_call);
        }
    }
    world->next_status =
        world->simulation->now + STATUS_SECONDS + (isinf(shortest_wait) ? 0 : shortest_wait / 8);
}

static GByteArray *packed_tallies(const SentJob *sent_job) {
    GByteArray *bytes = g_byte_array_new();
    FOR_EACH_WIDTH (width, sent_job->job.widths) {
        Tally tally = {0};
        if (!(sent_job->job.segment.idle_widths & ONLY(width))) {
            tally.inputs = job_inputs(&sent_job->job);
        }
        if (tally.inputs && sent_job->outcome.wrong[width]) {
            Finding finding = job_finding(&sent_job->job, 0);
            finding.failed = true;
            finding.rule = RULE_EXACT;
            finding.output_count = 1;
            finding.got[0].type = TYPE_FLOAT;
            tally_add_failures(&tally, &finding, sent_job->outcome.wrong[width], 0);
            g_array_index(tally.cells, Cell, 0).error = sent_job->outcome.error;
        }
        tally_pack(&tally, bytes);
        tally_clear(&tally);
    }
    return bytes;
}

static void tell_of_death(World *world, size_t number, const SentJob *sent_job) {
    FakeWorker *worker = &world->workers[number];
    const Behaviour behaviour = sent_job->outcome.behaviour;
    const int status = behaviour == DRIVER_IS_KILLED ? SIGKILL : SIGSEGV;
    const Phase phase = phase_of(worker, sent_job);
    const Loss loss = behaviour == DRIVER_RETURNS_ERROR
                          ? loss_by_error("a call failed", phase, "")
                          : loss_by_exit(behaviour == DRIVER_IS_STUCK ? NULL : &status, phase, "");
    report_outcome(world, worker, sent_job);
    stop_worker(worker);
    tell(world, (Message){MESSAGE_LOSS, .worker = number, .loss = loss});
}

static void finish_sent_job(World *world, size_t number, size_t runner_number) {
    FakeWorker *worker = &world->workers[number];
    FakeRunner *runner = &worker->runners[runner_number];
    const SentJob *first = g_queue_peek_head(&runner->sent);
    Message message = {MESSAGE_REPLY, .worker = number, .runner = runner_number, .body = "a log",
                       .longest_launch_seconds = runner->ends - runner->began};
    g_autoptr(GByteArray) bytes = NULL;
    if (first->outcome.behaviour == DRIVER_ANSWERS) {
        bytes = packed_tallies(first);
        message.body = (const char *)bytes->data;
        message.size = bytes->len;
        report_outcome(world, worker, first);
    } else if (first->outcome.behaviour == DRIVER_REFUSES_TO_BUILD) {
        message.reply = REPLY_BUILD_ERROR;
        report_outcome(world, worker, first);
    } else if (first->outcome.behaviour == DRIVER_GETS_NO_MODULE) {
        message.reply = REPLY_NOT_TRANSLATED;
    } else {
        tell_of_death(world, number, first);
        return;
    }
    world->simulation->jobs += number != PROBE_WORKER;
    g_free(g_queue_pop_head(&runner->sent));
    begin_sent_job(world, worker, runner);
    tell(world, message);
}

// Moves the clock to whatever happens next.
static void take_step(World *world) {
    double soonest = world->next_status;
    size_t worker = SIZE_MAX;
    size_t runner = 0;
    for (size_t i = 0; i <= PROBE_WORKER; i++) {
        for (size_t k = 0; k < world->workers[i].runner_count; k++) {
            const FakeRunner *candidate = &world->workers[i].runners[k];
            if (candidate->sent.length > 0 && candidate->ends < soonest) {
                soonest = candidate->ends;
                worker = i;
                runner = k;
            }
        }
    }
    world->simulation->now = soonest;
    if (worker == SIZE_MAX) {
        tell_statuses(world);
    } else {
        finish_sent_job(world, worker, runner);
    }
}

void simulate(Simulation *simulation) {
    g_autoptr(Supervisor) supervisor = supervisor_new(simulation->plan, &simulation->log, simulation->limits);
    g_autoptr(GRand) chance = g_rand_new_with_seed(simulation->seed);
    World world = {simulation, supervisor, chance};
    simulation->now = 0;
    while (!is_finished(&world)) {
        take_step(&world);
        assert_true(++world.steps < STEPS_OF_AN_ENDLESS_RUN);
        if (world.steps == simulation->most_steps) {
            break;
        }
        if (simulation->resume && g_rand_int_range(chance, 0, STEPS_A_SAVE) == 0) {
            resume_save(simulation->resume);
        }
    }
    simulation->has_finished = is_finished(&world);
    simulation->end = supervisor_end(supervisor);
    for (size_t i = 0; i <= PROBE_WORKER; i++) {
        assert_false(simulation->has_finished && world.workers[i].is_running);
        stop_worker(&world.workers[i]);
    }
}

Expectations *expect_in_plan(Plan *plan, const char *entries) {
    g_autofree char *text = g_strconcat("[ulpgate]\nformat=3\n", entries, NULL);
    g_autoptr(GPtrArray) files = NULL;
    pairs_add(&files, "expected.txt", text);
    Expectations *expectations = expectations_from_texts(files);
    for (uint32_t i = 0; i < plan->groups->len; i++) {
        const PlannedGroup *planned = plan->groups->pdata[i];
        FOR_EACH_WIDTH (width, planned->widths) {
            planned->cases[width]->expectation =
                expectation_of(expectations, case_name(planned->group, width).text);
        }
    }
    return expectations;
}

static void forget_case(Case *own) {
    tally_clear(&own->tally);
    g_clear_pointer(&own->halts, g_array_unref);
    if (own->halt != HALT_SKIP) {
        own->halt = HALT_NONE;
    }
}

void forget_progress(Plan *plan) {
    for (uint32_t i = 0; i < plan->groups->len; i++) {
        PlannedGroup *planned = plan->groups->pdata[i];
        planned->next = 0;
        g_array_set_size(planned->unfinished, 0);
        FOR_EACH_WIDTH (width, planned->widths) {
            forget_case(planned->cases[width]);
        }
    }
}
