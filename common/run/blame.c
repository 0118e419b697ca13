#include "common/run/blame.h"

#include "common/opencl/source.h"
#include "common/plan/program_sets.h"
#include "common/support/clock.h"
#include "common/support/text.h"

// Each hang costs the timeout. A function is dropped after so many, and the device after so many with no
// answer between them, or with no case to blame.
enum {
    HANGS_TO_DROP_A_FUNCTION = WIDTH_COUNT,
    HANGS_TO_GIVE_UP = 2 * HANGS_TO_DROP_A_FUNCTION,
    STARTS_TO_GIVE_UP = 3,
    KILLS_TO_BLAME = 10,
    RESET_MICROSECONDS = 500000
};

// A failure for which no case has been blamed yet.
typedef struct {
    Assignment about;
    bool among_others;   // Any suspect may be the cause; `about` is the likeliest, or no task.
    double hung_seconds; // 0 unless it is a hang.
    bool is_expected;    // The expectations permit it of a case that was in flight.
    char *text;
    char *company_reason; // What happened, if other runners were at work; else NULL.
} Doubt;

static bool has_one_width(Assignment assignment) {
    return __builtin_popcount(assignment.task.widths) == 1;
}

// Takes the text.
static void add_once(GPtrArray *messages, char *text) {
    if (g_ptr_array_find_with_equal_func(messages, text, g_str_equal, NULL)) {
        g_free(text);
    } else {
        g_ptr_array_add(messages, text);
    }
}

static void give_up(Inquiry *inquiry, const char *after, const char *last) {
    if (!inquiry->given_up) {
        inquiry->given_up =
            g_strdup_printf("gave up the device after repeated %s; the last: %s", after, last);
    }
}

static void halt_case(const Plan *plan, Assignment assignment, Halt halt, const char *reason,
                      const char *log) {
    Case *halted = assignment.planned->cases[__builtin_ctz(assignment.task.widths)];
    schedule_settle(assignment);
    if (halted->halt != HALT_NONE) {
        return;
    }
    Job job = plan_job(plan, assignment.planned, assignment.task);
    const Arguments first_listed = shared_file_input(plan->shared, job.segment.listed_offset);
    job.listed = &first_listed;
    g_autofree char *source = job_source(&job);
    halted->halt = halt;
    halted->reason = printable_text(reason, false);
    halted->build_log = printable_text(log, true);
    halted->kernel_source = printable_text(source, true);
    halted->halted_chunk = job_finding(&job, 0).chunk;
}

static void drop_function(const Plan *plan, uint32_t function) {
    for (uint32_t i = 0; i < plan->groups->len; i++) {
        const PlannedGroup *planned = plan->groups->pdata[i];
        FOR_EACH_WIDTH (width, planned->group.function == function ? planned->widths : 0) {
            Case *dropped = planned->cases[width];
            if (dropped->halt == HALT_NONE && dropped->tally.chunks < dropped->own_chunks) {
                dropped->halt = HALT_NOT_RUN;
                dropped->reason = g_strdup("given up after repeated hangs in this function");
            }
        }
    }
}

static Halt halt_of(Loss loss) {
    return loss.kind == LOST_TO_HANG ? HALT_TIMEOUT : HALT_CRASH;
}

// Of any of the widths.
static bool halt_is_expected(const Inquiry *inquiry, Assignment assignment, Halt halt) {
    const Selection *selection = inquiry->schedule->plan->selection;
    bool expected = false;
    FOR_EACH_WIDTH (width, selection->expects_halt && assignment.planned ? assignment.task.widths : 0) {
        const CaseName name = case_name(assignment.planned->group, width);
        expected = expected || selection->expects_halt(selection->expectations, name.text, halt);
    }
    return expected;
}

// If no call of the program then halts alone, that is an incident, unless one of them is expected to.
static void dissolve_set(const Inquiry *inquiry, ProgramSet *set, Halt halt, const char *reason) {
    bool expected = false;
    for (PlannedGroup *member = set->first; member; member = member->next_in_cluster) {
        expected = expected || halt_is_expected(inquiry, (Assignment){member, {0, member->widths}}, halt);
    }
    program_set_dissolve(set, expected ? "" : reason);
}

// A run that gave up over hangs that the expectations list could never pass.
static void blame(Inquiry *inquiry, Assignment guilty, Loss loss) {
    const Plan *plan = inquiry->schedule->plan;
    const uint32_t function = guilty.planned->group.function;
    halt_case(plan, guilty, halt_of(loss), loss.reason, loss.last_words);
    const bool counts = loss.kind == LOST_TO_HANG && !halt_is_expected(inquiry, guilty, HALT_TIMEOUT);
    if (counts && ++inquiry->hangs[function] >= HANGS_TO_DROP_A_FUNCTION) {
        drop_function(plan, function);
    }
    if (counts && ++inquiry->hangs_in_a_row >= HANGS_TO_GIVE_UP) {
        give_up(inquiry, "hangs", loss.reason);
    }
}

static Doubt *add_doubt(Inquiry *inquiry, Assignment about, Halt halt, double hung_seconds,
                        const char *reason) {
    const CaseName name = about.planned
                              ? case_name(about.planned->group, (Width)__builtin_ctz(about.task.widths))
                              : (CaseName){"no case"};
    const Doubt doubt = {about, false, hung_seconds, halt_is_expected(inquiry, about, halt),
                         g_strdup_printf("%s, with %s%s in flight", reason, name.text,
                                         about.planned && !has_one_width(about) ? " and other widths" : "")};
    g_queue_push_tail(&inquiry->doubts, g_memdup2(&doubt, sizeof doubt));
    return g_queue_peek_tail(&inquiry->doubts);
}

static void drop_doubt(Inquiry *inquiry, Doubt *doubt) {
    g_queue_remove(&inquiry->doubts, doubt);
    g_free(doubt->text);
    g_free(doubt->company_reason);
    g_free(doubt);
}

// One suspect has shown the failure that opened the inquiry.
static void narrow_doubts(Inquiry *inquiry) {
    for (guint i = inquiry->doubts.length; i-- > 0;) {
        Doubt *doubt = g_queue_peek_nth(&inquiry->doubts, i);
        if (doubt->among_others) {
            drop_doubt(inquiry, doubt);
        }
    }
}

// Another timeout costs more than a build for each width, so the jobs of a runner that hung are split at
// once.
static void open_inquiry(Inquiry *inquiry, Loss loss, GQueue *lost) {
    const Assignment *first = g_queue_peek_head(lost);
    if (loss.kind != LOST_TO_KILL) {
        Doubt *doubt = add_doubt(inquiry, first ? *first : (Assignment){0}, halt_of(loss), loss.hung_seconds,
                                 loss.reason);
        doubt->among_others = true;
        doubt->company_reason = loss.had_company ? g_strdup(loss.reason) : NULL;
        for (const GList *other = lost->head; other; other = other->next) {
            doubt->is_expected |= halt_is_expected(inquiry, *(const Assignment *)other->data, halt_of(loss));
        }
    }
    for (size_t place = 0; !g_queue_is_empty(lost); place++) {
        g_autofree Assignment *suspect = g_queue_pop_head(lost);
        const bool split = loss.kind == LOST_TO_HANG && place < JOBS_UNDER_WAY;
        FOR_EACH_WIDTH (width, split ? suspect->task.widths : 0) {
            queue_assignment(&inquiry->suspects,
                             (Assignment){suspect->planned, {suspect->task.ordinal, ONLY(width)}});
        }
        if (!split) {
            queue_assignment(&inquiry->suspects, *suspect);
        }
    }
    inquiry->open = true;
}

const PlannedGroup *inquiry_take_loss(Inquiry *inquiry, Loss loss, GQueue *lost) {
    const bool killed = loss.kind == LOST_TO_KILL;
    inquiry->began = 0;
    if (killed) {
        add_once(inquiry->supervision->notices, g_strdup("a worker was stopped or killed from outside, or "
                                                         "for lack of memory; its work was run again"));
    }
    if (!inquiry->suspect_is_out || g_queue_is_empty(lost)) {
        open_inquiry(inquiry, loss, lost);
        return NULL;
    }
    g_autofree Assignment *alone = g_queue_pop_head(lost);
    inquiry->suspect_is_out = false;
    const bool certain = killed ? ++inquiry->kills_in_a_row >= KILLS_TO_BLAME
                                : loss.was_first_job || loss.kind == LOST_TO_HANG;
    if (!killed) {
        narrow_doubts(inquiry);
    }
    if (alone->was_shared && (certain || !killed)) {
        inquiry->kills_in_a_row = 0;
        dissolve_set(inquiry, alone->planned->set, halt_of(loss), loss.reason);
        queue_assignment(&inquiry->suspects, *alone);
        return NULL;
    }
    if (certain && has_one_width(*alone)) {
        inquiry->kills_in_a_row = 0;
        blame(inquiry, *alone, loss);
        return alone->planned;
    }
    if (!killed) {
        add_doubt(inquiry, *alone, halt_of(loss), loss.hung_seconds, loss.reason);
    }
    inquiry->kills_in_a_row *= has_one_width(*alone);
    queue_each_width_first(&inquiry->suspects, *alone);
    return NULL;
}

static GQueue *queue_for_retry(Inquiry *inquiry) {
    return inquiry->open ? &inquiry->suspects : inquiry->schedule->returned;
}

void inquiry_take_failed_start(Inquiry *inquiry, Loss loss, bool others_go_on, GQueue *lost) {
    inquiry->suspect_is_out = inquiry->suspect_is_out && g_queue_is_empty(lost);
    while (!g_queue_is_empty(lost)) {
        g_queue_push_head(queue_for_retry(inquiry), g_queue_pop_tail(lost));
    }
    // A device that is busy or being reset may refuse a process, and one that is busy may keep it waiting.
    if (!inquiry->failed_start_is_fault) {
        g_free(inquiry->failed_start);
        inquiry->failed_start = g_strdup(loss.reason);
        inquiry->failed_start_is_fault =
            loss.kind == LOST_TO_CRASH || (loss.kind == LOST_TO_HANG && !others_go_on);
    }
    const bool too_many = loss.kind == LOST_TO_KILL
                              ? ++inquiry->kills_in_a_row >= KILLS_TO_BLAME
                              : !others_go_on && ++inquiry->failed_starts >= STARTS_TO_GIVE_UP;
    if (too_many) {
        give_up(inquiry, "failures to start", loss.reason);
    } else if (!others_go_on && inquiry->has_answered && loss.kind == LOST_TO_ERROR) {
        g_usleep((gulong)inquiry->failed_starts * RESET_MICROSECONDS);
    }
}

void inquiry_take_answer(Inquiry *inquiry) {
    const Supervision *supervision = inquiry->supervision;
    g_autofree char *failed_start = g_steal_pointer(&inquiry->failed_start);
    if (failed_start) {
        const bool is_fault = inquiry->failed_start_is_fault;
        add_once(
            is_fault ? supervision->incidents : supervision->notices,
            g_strdup_printf("%s%s; another process went on", is_fault ? "intermittent: " : "", failed_start));
    }
    inquiry->failed_start_is_fault = inquiry->suspect_is_out = false;
    inquiry->has_answered = true;
    inquiry->kills_in_a_row = inquiry->failed_starts = inquiry->hangs_in_a_row = 0;
}

void inquiry_take_build_error(Inquiry *inquiry, Assignment assignment, const char *log) {
    static const char reason[] = "the kernel did not build";
    if (assignment.was_shared) {
        dissolve_set(inquiry, assignment.planned->set, HALT_BUILD_ERROR, reason);
        queue_assignment(queue_for_retry(inquiry), assignment);
    } else if (has_one_width(assignment)) {
        halt_case(inquiry->schedule->plan, assignment, HALT_BUILD_ERROR, reason, log);
    } else {
        add_doubt(inquiry, assignment, HALT_BUILD_ERROR, 0, reason);
        queue_each_width_first(queue_for_retry(inquiry), assignment);
    }
}

void inquiry_take_untranslated(Inquiry *inquiry, Assignment assignment, const char *problem) {
    if (assignment.was_shared) {
        program_set_dissolve(assignment.planned->set, "");
        queue_assignment(queue_for_retry(inquiry), assignment);
    } else if (has_one_width(assignment)) {
        g_autofree char *reason = g_strdup_printf("the translator failed: %.300s", problem);
        halt_case(inquiry->schedule->plan, assignment, HALT_NOT_RUN, g_strdelimit(reason, "\n", ' '),
                  problem);
    } else {
        queue_each_width_first(queue_for_retry(inquiry), assignment);
    }
}

Assignment inquiry_next(Inquiry *inquiry) {
    const Assignment next = dequeue_assignment(&inquiry->suspects);
    inquiry->open = inquiry->suspect_is_out = next.planned != NULL;
    inquiry->began = inquiry->began ? inquiry->began : g_get_monotonic_time();
    inquiry_review(inquiry);
    return next;
}

// One failure in company may be chance. After a second, the cases in flight are taken to be innocent.
static void report_intermittent(Inquiry *inquiry, const Doubt *doubt) {
    GPtrArray *incidents = inquiry->supervision->incidents;
    g_autofree char *first = doubt->company_reason ? g_steal_pointer(&inquiry->company_incident) : NULL;
    if (!first) {
        char *text = g_strdup_printf("intermittent: %s; no case did so again alone", doubt->text);
        inquiry->company_incident = doubt->company_reason ? g_strdup(text) : inquiry->company_incident;
        add_once(incidents, text);
        return;
    }
    guint place = 0;
    if (g_ptr_array_find_with_equal_func(incidents, first, g_str_equal, &place)) {
        g_ptr_array_remove_index(incidents, place);
    }
    inquiry->sharing = MIN(inquiry->sharing + 1, ONE_THREAD);
    add_once(incidents, g_strdup_printf(
                            "intermittent: the driver fails when several threads use it at once: %s; "
                            "no case did so alone, and the run went on with one thread%s",
                            doubt->company_reason, inquiry->sharing == ONE_THREAD ? "" : " in each process"));
}

static void report_stray(Inquiry *inquiry, const Doubt *doubt) {
    const Supervision *supervision = inquiry->supervision;
    const bool is_hang = doubt->hung_seconds > 0;
    // Work that takes a good part of the timeout alone may have passed it by waiting its turn.
    const double seconds = seconds_since(inquiry->began);
    if (is_hang && inquiry->began && seconds > doubt->hung_seconds / 2) {
        add_once(supervision->notices,
                 g_strdup_printf("%s, but is only slow: a longer --timeout would save time", doubt->text));
    } else if (doubt->is_expected) {
        add_once(supervision->notices,
                 g_strdup_printf("intermittent: %s; the expectations permit that of a case in flight",
                                 doubt->text));
    } else {
        report_intermittent(inquiry, doubt);
        if (is_hang && ++inquiry->stray_hangs >= HANGS_TO_GIVE_UP) {
            give_up(inquiry, "hangs", doubt->text);
        }
    }
    if (doubt->about.planned && (is_hang || !doubt->among_others)) {
        schedule_note_trouble(inquiry->schedule, doubt->about.planned);
    }
}

static bool is_explained(const Doubt *doubt) {
    return !doubt->among_others && (doubt->about.task.widths & ~planned_live_widths(doubt->about.planned));
}

void inquiry_review(Inquiry *inquiry) {
    for (guint i = inquiry->doubts.length; i-- > 0;) {
        Doubt *doubt = g_queue_peek_nth(&inquiry->doubts, i);
        if (is_explained(doubt)) {
            drop_doubt(inquiry, doubt);
        } else if (doubt->among_others ? !inquiry->open : schedule_is_settled(doubt->about)) {
            report_stray(inquiry, doubt);
            drop_doubt(inquiry, doubt);
        }
    }
}

static char *program_set_incident(const ProgramSet *set) {
    if (!set->trouble || !*set->trouble) {
        return NULL;
    }
    const CaseName first = case_name(set->first->group, (Width)__builtin_ctz(set->first->widths));
    bool finished = true;
    for (const PlannedGroup *member = set->first; member; member = member->next_in_cluster) {
        FOR_EACH_WIDTH (width, member->widths) {
            if (is_drivers_halt(member->cases[width]->halt)) {
                return NULL;
            }
        }
        finished = finished && planned_is_finished(member);
    }
    return g_strdup_printf("%s%s, with the calls of %s and others in one program%s",
                           finished ? "" : UNTRACED_INCIDENT, set->trouble, first.text,
                           finished ? "; no case did so alone" : "");
}

void inquiry_end(Inquiry *inquiry) {
    inquiry->open = inquiry->suspect_is_out || !g_queue_is_empty(&inquiry->suspects);
    inquiry_review(inquiry);
    for (Doubt *doubt = NULL; (doubt = g_queue_peek_head(&inquiry->doubts)); drop_doubt(inquiry, doubt)) {
        add_once(inquiry->supervision->incidents, g_strconcat(UNTRACED_INCIDENT, doubt->text, NULL));
    }
    const GPtrArray *sets = inquiry->schedule->plan->sets;
    for (uint32_t i = 0; i < sets->len; i++) {
        char *incident = program_set_incident(sets->pdata[i]);
        if (incident) {
            add_once(inquiry->supervision->incidents, incident);
        }
    }
    g_queue_clear_full(&inquiry->suspects, g_free);
    g_free(inquiry->failed_start);
    g_free(inquiry->company_incident);
    g_free(inquiry->given_up);
}
