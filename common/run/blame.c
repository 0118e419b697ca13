#include "common/run/blame.h"

#include "common/run/halts.h"

enum {
    // A hang may cost the whole timeout. These count the cases that hang and are not expected to.
    HUNG_CASES_TO_DROP_A_FUNCTION = WIDTH_COUNT,
    HANGS_TO_GIVE_UP = 2 * HUNG_CASES_TO_DROP_A_FUNCTION,
    STARTS_TO_GIVE_UP = 3,
    KILLS_TO_BLAME = 10,
    FAILURES_TO_USE_FEWER_THREADS = 2 // One may be chance.
};

#define RESET_SECONDS 0.5 // A device that is being reset may refuse a process.

static bool crashes_sometimes(const Case *own) {
    const Entry *entry = expectation_entry_for_halt(own->expectation, HALT_CRASH);
    return entry && entry->varies;
}

bool needs_own_process(Assignment job) {
    return is_one_case(job) && crashes_sometimes(job.planned->cases[first_width(job.task.widths)]);
}

static bool keeps_widths_apart(const PlannedGroup *planned) {
    FOR_EACH_WIDTH (width, planned->widths) {
        if (planned->cases[width]->halts || crashes_sometimes(planned->cases[width])) {
            return true;
        }
    }
    return false;
}

Blame blame_new(Schedule *schedule, EventLog *log, Concurrency concurrency) {
    for (uint32_t i = 0; i < schedule->plan->groups->len; i++) {
        if (keeps_widths_apart(schedule->plan->groups->pdata[i])) {
            schedule->program_use[i] = PROGRAM_FOR_EACH_WIDTH;
        }
    }
    // A resumed run must meet an untraced failure again in the same program, to trace it.
    for (uint32_t i = 0; i < log->logged->len; i++) {
        const GArray *candidates = event_log_at(log, i)->candidates;
        for (uint32_t k = 0; k < candidates->len; k++) {
            const Assignment job = g_array_index(candidates, Assignment, k);
            ProgramUse *use = &schedule->program_use[job.planned->number];
            if (!job.is_shared && *use == SHARED_PROGRAMS) {
                *use = OWN_PROGRAMS;
            }
        }
    }
    return (Blame){schedule, log, .concurrency = concurrency, .round = {log->events->len}};
}

void blame_free(Blame *blame) {
    g_queue_clear_full(&blame->alone, g_free);
    g_queue_clear_full(&blame->early_failures, g_free);
}

static void give_up(Blame *blame, const char *after, const char *last) {
    if (!blame->given_up) {
        blame->given_up = kept_format("gave up the device after repeated %s; the last: %s", after, last);
    }
}

// The job is one case.
static void halt_job(Blame *blame, Assignment job, Halt halt, bool in_build, const char *reason,
                     const char *log) {
    halt_case(blame->schedule->plan, job.planned, first_width(job.task.widths),
              (HaltedChunk){job.task.ordinal, halt, in_build}, reason, log);
    schedule_settle(job.planned, job.task);
    blame->schedule->program_use[job.planned->number] = PROGRAM_FOR_EACH_WIDTH;
    event_log_trace(blame->log);
}

// Queues the job's work in smaller programs, which its group then keeps to. Each try of a hang is costly, so
// that goes straight to the smallest.
static void queue_smaller(Blame *blame, GQueue *queue, Assignment job, Halt halt) {
    if (job.is_shared) {
        schedule_dissolve_set(blame->schedule, job.planned);
    }
    if (job.is_shared && halt != HALT_TIMEOUT) {
        queue_first(queue, (Assignment){job.planned, job.task});
    } else {
        blame->schedule->program_use[job.planned->number] = PROGRAM_FOR_EACH_WIDTH;
        queue_each_width_first(queue, job);
    }
}

static void queue_alone(Blame *blame, LostWork work) {
    for (uint32_t i = 0; i < work.jobs->len; i++) {
        const Assignment job = g_array_index(work.jobs, Assignment, i);
        if (work.was_alone) {
            queue_first(&blame->alone, job);
        } else {
            queue_last(&blame->alone, job);
        }
    }
}

static uint32_t hangs_of(const Case *own) {
    uint32_t hangs = 0;
    FOR_EACH_HALT(at, own) {
        hangs += at->halt == HALT_TIMEOUT;
    }
    return hangs;
}

// Each case counts once. A run that gave up over hangs that the expectations list could never pass.
static void count_hung_case(Blame *blame, Assignment job, const char *reason) {
    const Case *own = job.planned->cases[first_width(job.task.widths)];
    if (hangs_of(own) > 1 || expectation_permits_halt(own->expectation, HALT_TIMEOUT)) {
        return;
    }
    const uint32_t function = job.planned->group.function;
    if (++blame->hung_cases[function] == HUNG_CASES_TO_DROP_A_FUNCTION) {
        halt_function(blame->schedule->plan, function, "given up after repeated hangs in this function");
    }
    if (++blame->hangs_in_a_row >= HANGS_TO_GIVE_UP) {
        give_up(blame, "hangs", reason);
    }
}

// A kill is no failure, unless a job keeps causing it, as by using up the memory.
static bool is_only_a_kill(Blame *blame, Loss loss, LostWork work) {
    if (loss.kind != LOST_TO_KILL) {
        return false;
    }
    texts_add_once(
        &blame->log->notices,
        "a worker was stopped or killed from outside, or for lack of memory; its work was run again");
    return !work.was_alone || ++blame->kills_in_a_row < KILLS_TO_BLAME;
}

void blame_loss(Blame *blame, Loss loss, LostWork work) {
    if (is_only_a_kill(blame, loss, work)) {
        queue_alone(blame, work);
        return;
    }
    const Halt halt = halt_of_loss(loss);
    const Assignment *jobs = (const Assignment *)(void *)work.jobs->data;
    event_log_add_failure(blame->log, halt, loss.reason, jobs, work.jobs->len);
    event_log_trace(blame->log);
    blame->kills_in_a_row = 0;
    blame->round.had_hang |= halt == HALT_TIMEOUT;
    blame->round.had_several_threads |= work.had_several_threads;
    blame->round.has_recurred |= work.was_alone;
    // A crash may come of memory that an earlier job has spoilt. A hang is taken to be the job's own.
    const bool is_this_job =
        work.jobs->len == 1 && (halt == HALT_TIMEOUT || (work.was_alone && work.was_first_job));
    if (is_this_job && !is_one_case(jobs[0])) {
        queue_smaller(blame, &blame->alone, jobs[0], halt);
    } else if (is_this_job && work.was_alone) {
        halt_job(blame, jobs[0], halt, loss.phase == PHASE_BUILDING, loss.reason, loss.last_words);
        if (halt == HALT_TIMEOUT) {
            count_hung_case(blame, jobs[0], loss.reason);
        }
    } else {
        queue_alone(blame, work);
    }
}

static void log_failed_start(Blame *blame, Loss loss) {
    if (loss.kind == LOST_TO_CRASH || loss.kind == LOST_TO_HANG) {
        event_log_add_failure(blame->log, halt_of_loss(loss), loss.reason, NULL, 0);
    } else {
        texts_add_once(&blame->log->notices, "%s; another process went on", loss.reason);
    }
}

double blame_failed_start(Blame *blame, Loss loss, bool others_go_on) {
    // A device that serves one process may refuse a second, or keep it waiting. Neither is a fault.
    if (loss.kind == LOST_TO_HANG && others_go_on) {
        loss.kind = LOST_TO_ERROR;
    }
    // A driver that never starts has not been tested, and gets no verdict.
    if (blame->has_answered) {
        log_failed_start(blame, loss);
    } else {
        g_queue_push_tail(&blame->early_failures, g_memdup2(&loss, sizeof loss));
    }
    if (loss.kind == LOST_TO_KILL) {
        blame->kills_in_a_row++;
    } else if (!others_go_on) {
        blame->failed_starts++;
    }
    if (blame->kills_in_a_row >= KILLS_TO_BLAME || blame->failed_starts >= STARTS_TO_GIVE_UP) {
        give_up(blame, "failures to start", loss.reason);
    }
    return blame->has_answered && loss.kind == LOST_TO_ERROR ? blame->failed_starts * RESET_SECONDS : 0;
}

// The reply says which job it was, so the smaller ones need not run alone.
void blame_build_error(Blame *blame, Assignment job, const char *build_log) {
    static const char reason[] = "the kernel did not build";
    event_log_add_failure(blame->log, HALT_BUILD_ERROR, reason, &job, 1);
    if (is_one_case(job)) {
        halt_job(blame, job, HALT_BUILD_ERROR, true, reason, build_log);
    } else {
        event_log_trace(blame->log);
        queue_smaller(blame, &blame->schedule->returned, job, HALT_BUILD_ERROR);
    }
}

void blame_untranslated(Blame *blame, Assignment job, const char *problem) {
    if (is_one_case(job)) {
        g_autofree char *reason = g_strdup_printf("the translator failed: %.300s", problem);
        halt_job(blame, job, HALT_NOT_RUN, true, g_strdelimit(reason, "\n", ' '), problem);
    } else {
        queue_smaller(blame, &blame->schedule->returned, job, HALT_NOT_RUN);
    }
}

void blame_note_answer(Blame *blame) {
    while (!g_queue_is_empty(&blame->early_failures)) {
        g_autofree Loss *loss = g_queue_pop_head(&blame->early_failures);
        log_failed_start(blame, *loss);
    }
    blame->has_answered = true;
    blame->kills_in_a_row = 0;
    blame->failed_starts = 0;
    blame->hangs_in_a_row = 0;
}

bool blame_expects_failure(const Blame *blame, Assignment job) {
    if (needs_own_process(job)) {
        return true;
    }
    const Halt halt = job.planned->cases[first_width(job.task.widths)]->halt;
    if (!is_one_case(job) || (halt != HALT_CRASH && halt != HALT_TIMEOUT)) {
        return false;
    }
    const Job whole = plan_job(blame->schedule->plan, job.planned, job.task);
    return whole.chunk == whole.segment.first_chunk;
}

// The last crash or hang of the round that is traced to no case, or NULL.
static const Event *untraced_loss(const Blame *blame) {
    for (uint32_t i = blame->log->events->len; i-- > blame->round.first_event;) {
        const Event *event = blame->log->events->pdata[i];
        if (!*event->traced_to && (event->kind == EVENT_CRASH || event->kind == EVENT_HANG)) {
            return event;
        }
    }
    return NULL;
}

static void use_fewer_threads(Blame *blame) {
    blame->untraced_among_threads = 0;
    blame->concurrency = blame->concurrency == ANY_THREADS ? ONE_THREAD_A_PROCESS : ONE_THREAD;
    texts_add_once(
        &blame->log->notices,
        "the driver fails when several threads use it at once, so the run went on with one thread%s",
        blame->concurrency == ONE_THREAD ? "" : " in each process");
}

void blame_end_round(Blame *blame) {
    const Event *untraced = untraced_loss(blame);
    const Round round = blame->round;
    blame->round = (Round){blame->log->events->len};
    if (!untraced || round.has_recurred) {
        return;
    }
    if (round.had_several_threads && ++blame->untraced_among_threads == FAILURES_TO_USE_FEWER_THREADS) {
        use_fewer_threads(blame);
    }
    if (round.had_hang && ++blame->untraced_hangs >= HANGS_TO_GIVE_UP) {
        give_up(blame, "hangs", untraced->text);
    }
}
