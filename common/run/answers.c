#include "common/run/answers.h"

#include "common/model/faults.h"
#include "common/run/halts.h"
#include "common/text/value_text.h"

// Past this many, answers stop waiting for a chunk that has stalled, since they would fill the memory.
enum { MOST_WAITING = 1024 };

typedef struct {
    Task task;
    uint32_t packed_widths; // The bytes have a tally for each of these, which include the task's.
    uint8_t packed[];
} Answer;

Answers answers_new(const Plan *plan, EventLog *log) {
    return (Answers){plan, log, g_new0(GQueue, plan->groups->len), g_new0(GQueue, plan->groups->len)};
}

void answers_free(Answers *answers) {
    for (uint32_t i = 0; i < answers->plan->groups->len; i++) {
        g_queue_clear_full(&answers->waiting[i], g_free);
        g_queue_clear_full(&answers->shared_runs[i], g_free);
    }
    g_free(answers->waiting);
    g_free(answers->shared_runs);
}

static Answer *answer_new(Assignment job, const void *packed, size_t size) {
    Answer *answer = g_malloc(sizeof *answer + size);
    answer->task = job.task;
    answer->packed_widths = job.task.widths | job.idle_widths;
    memcpy(answer->packed, packed, size);
    return answer;
}

// Merges each width's tally into the one that is given for it. Those given as NULL are passed over.
static void unpack(const Answer *answer, Tally *const into[WIDTH_COUNT]) {
    const uint8_t *next = answer->packed;
    FOR_EACH_WIDTH (width, answer->packed_widths) {
        Tally unwanted = {0};
        next = tally_unpack(next, into[width] ? into[width] : &unwanted);
        tally_clear(&unwanted);
    }
}

// Clear the result.
static Tally tally_at(const Answer *answer, Width width) {
    Tally tally = {0};
    Tally *into[WIDTH_COUNT] = {0};
    into[width] = &tally;
    unpack(answer, into);
    return tally;
}

static uint32_t widths_with_failures(const Answer *answer) {
    uint32_t widths = 0;
    const uint8_t *next = answer->packed;
    FOR_EACH_WIDTH (width, answer->packed_widths) {
        Tally tally = {0};
        next = tally_unpack(next, &tally);
        widths |= tally_failures(&tally) > 0 ? ONLY(width) : 0;
        tally_clear(&tally);
    }
    return widths;
}

static void wait_in_order(GQueue *waiting, Answer *answer) {
    GList *before = waiting->tail;
    while (before && ((const Answer *)before->data)->task.ordinal > answer->task.ordinal) {
        before = before->prev;
    }
    g_queue_insert_after(waiting, before, answer);
}

Assignment answers_add(Answers *answers, Assignment job, const void *packed, size_t size) {
    const uint32_t group = job.planned->number;
    Answer *answer = answer_new(job, packed, size);
    uint32_t again = 0;
    if (job.is_shared) {
        // A witness may have been found in the case's own program, at a level that shares less.
        const bool is_witness = planned_segment(job.planned, job.task.ordinal)->number == WITNESS_SEGMENT;
        again = is_witness ? job.task.widths : widths_with_failures(answer);
    }
    answer->task.widths &= ~again;
    wait_in_order(&answers->waiting[group], answer);
    if (!again) {
        return (Assignment){0};
    }
    Answer *shared_run = answer_new(job, packed, size);
    shared_run->task.widths = again;
    g_queue_push_tail(&answers->shared_runs[group], shared_run);
    // The other widths are built too, so that one program serves whichever widths fail.
    return (Assignment){job.planned, {job.task.ordinal, again}, .idle_widths = job.task.widths & ~again};
}

// The example of a cell in which `shared` has more failures than `own`, or NULL. Release it.
static Finding *excess_failure(const Tally *shared, const Tally *own) {
    // Settling puts the cells of both on one grid, and adds the counts of those that coincide.
    g_autoptr(GArray) difference = cells_new();
    for (uint32_t i = 0; i < array_length(shared->cells); i++) {
        cells_append(&difference, &g_array_index(shared->cells, Cell, i));
    }
    for (uint32_t i = 0; i < array_length(own->cells); i++) {
        Cell negated = g_array_index(own->cells, Cell, i);
        negated.count = 0 - negated.count;
        negated.example = NULL;
        cells_append(&difference, &negated);
    }
    cells_settle(difference);
    for (uint32_t i = 0; i < difference->len; i++) {
        const Cell *cell = &g_array_index(difference, Cell, i);
        if ((int64_t)cell->count > 0) {
            return g_rc_box_acquire(cell->example);
        }
    }
    return NULL;
}

// Whether its error is past the ceiling that an entry for the own program's failures there would have.
static bool is_far_worse(const Cell *shared, const Tally *own) {
    Cell nearby = {0};
    for (uint32_t i = 0; i < array_length(own->cells); i++) {
        const Cell *cell = &g_array_index(own->cells, Cell, i);
        if (regions_meet(&cell->region, &shared->region)) {
            nearby.count += cell->count;
            nearby.error = MAX(nearby.error, cell->error);
        }
    }
    const int precision = type_format(shared->example->got[0].type).precision;
    return shared->error > error_ceiling(nearby.error, nearby.count, precision);
}

// The example of a cell of `shared` that is far worse than in `own`, or NULL. Release it.
static Finding *worse_failure(const Tally *shared, const Tally *own) {
    for (uint32_t i = 0; i < array_length(shared->cells); i++) {
        const Cell *cell = &g_array_index(shared->cells, Cell, i);
        if (is_far_worse(cell, own)) {
            return g_rc_box_acquire(cell->example);
        }
    }
    return NULL;
}

static bool has_event_of_sharing(const EventLog *log, const char *name) {
    for (uint32_t i = 0; i < log->events->len; i++) {
        const Event *event = log->events->pdata[i];
        if (event->kind == EVENT_WRONG_WHEN_SHARED && texts_have(event->cases, name)) {
            return true;
        }
    }
    return false;
}

static void append_values(GString *text, const Value *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        g_string_append_printf(text, "%s%s", i > 0 ? ", " : "", value_exact_text(values[i]).text);
    }
}

// The example is of the cell that has the excess, and so is only near what was wrong there alone.
static void add_event_of_sharing(EventLog *log, const char *name, const Finding *example) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text,
                    "a program shared with other calls gave wrong results (%s) that the case's own did not",
                    rule_terms[example->rule].name);
    if (example->arity > 0 && example->output_count > 0) {
        g_string_append(text, ", as near (");
        append_values(text, example->arguments, example->arity);
        g_string_append(text, "), where it gave ");
        append_values(text, example->got, example->output_count);
        g_string_append(text, " for ");
        append_values(text, example->want, example->output_count);
    }
    texts_add(&event_log_add(log, EVENT_WRONG_WHEN_SHARED, text->str)->event->cases, "%s", name);
}

// One event for each case is enough.
static void compare_programs(EventLog *log, const char *name, const Tally *shared, const Tally *own) {
    Finding *example = excess_failure(shared, own);
    if (!example) {
        example = worse_failure(shared, own);
    }
    if (example && !has_event_of_sharing(log, name)) {
        add_event_of_sharing(log, name, example);
    }
    g_clear_pointer(&example, g_rc_box_release);
}

// `own` is the answer of the cases' own program to the task, or NULL if they halted there.
static void finish_shared_runs(Answers *answers, const PlannedGroup *planned, Task task, const Answer *own) {
    GQueue *shared_runs = &answers->shared_runs[planned->number];
    for (guint i = shared_runs->length; i-- > 0;) {
        Answer *shared_run = g_queue_peek_nth(shared_runs, i);
        if (shared_run->task.ordinal != task.ordinal) {
            continue;
        }
        FOR_EACH_WIDTH (width, shared_run->task.widths & task.widths) {
            Tally shared_tally = tally_at(shared_run, width);
            Tally own_tally = own ? tally_at(own, width) : (Tally){0};
            compare_programs(answers->log, case_name(planned->group, width).text, &shared_tally, &own_tally);
            tally_clear(&shared_tally);
            tally_clear(&own_tally);
        }
        shared_run->task.widths &= ~task.widths;
        if (!shared_run->task.widths) {
            g_free(g_queue_pop_nth(shared_runs, i));
        }
    }
}

static void enter_first(Answers *answers, PlannedGroup *planned) {
    g_autofree Answer *answer = g_queue_pop_head(&answers->waiting[planned->number]);
    const Task judged = {answer->task.ordinal, widths_not_ended(planned, answer->task)};
    finish_shared_runs(answers, planned, judged, answer);
    Tally *into[WIDTH_COUNT] = {0};
    FOR_EACH_WIDTH (width, judged.widths) {
        into[width] = &planned->cases[width]->tally;
        into[width]->chunks++;
    }
    unpack(answer, into);
    schedule_settle(planned, answer->task);
}

static bool is_turn_of(const PlannedGroup *planned, const Answer *answer) {
    for (uint32_t i = 0; i < planned->unfinished->len; i++) {
        if (g_array_index(planned->unfinished, Task, i).ordinal < answer->task.ordinal) {
            return false;
        }
    }
    return true;
}

void answers_flush(Answers *answers, PlannedGroup *planned) {
    FOR_EACH_WIDTH (width, planned->widths) {
        FOR_EACH_HALT(at, planned->cases[width]) {
            if (is_drivers_halt(at->halt)) {
                finish_shared_runs(answers, planned, (Task){at->ordinal, ONLY(width)}, NULL);
            }
        }
    }
    GQueue *waiting = &answers->waiting[planned->number];
    while (waiting->length > MOST_WAITING || (waiting->head && is_turn_of(planned, waiting->head->data))) {
        enter_first(answers, planned);
    }
}

bool answers_flush_all(Answers *answers, PlannedGroup *planned) {
    GQueue *waiting = &answers->waiting[planned->number];
    const bool has_any = !g_queue_is_empty(waiting);
    while (!g_queue_is_empty(waiting)) {
        enter_first(answers, planned);
    }
    return has_any;
}
