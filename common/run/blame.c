#include "common/run/blame.h"

#include "common/run/source.h"
#include "common/support/text.h"

// Each hang costs the timeout. A function is dropped after this many, and the device after that many with no
// success between them.
enum {
    HANGS_TO_DROP_A_FUNCTION = WIDTH_COUNT,
    HANGS_TO_GIVE_UP = 2 * HANGS_TO_DROP_A_FUNCTION,
    STARTS_TO_GIVE_UP = 3
};

void record_success(Record *record) {
    record->failed_starts = record->hangs_in_a_row = 0;
}

bool record_gives_up(const Record *record) {
    return record->failed_starts >= STARTS_TO_GIVE_UP || record->hangs_in_a_row >= HANGS_TO_GIVE_UP;
}

void halt_case(const Plan *plan, Assignment assignment, Halt halt, const char *reason,
               const char *build_log) {
    Case *halted = assignment.planned->cases[__builtin_ctz(assignment.task.widths)];
    if (halted->halt != HALT_NONE) {
        return;
    }
    Job job = plan_job(plan, assignment.planned, assignment.task);
    const Arguments first_listed = shared_file_input(plan->shared, job.segment.listed_offset);
    job.listed = &first_listed;
    g_autofree char *source = job_source(&job);
    halted->halt = halt;
    halted->reason = printable_text(reason, false);
    halted->build_log = build_log ? printable_text(build_log, true) : NULL;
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

static void blame(Record *record, Plan *plan, Assignment guilty, Loss loss) {
    halt_case(plan, guilty, loss.halt, loss.reason, NULL);
    schedule_settle(guilty);
    const uint32_t function = guilty.planned->group.function;
    if (loss.halt == HALT_TIMEOUT) {
        record->hangs_in_a_row++;
        if (++record->hangs[function] >= HANGS_TO_DROP_A_FUNCTION) {
            drop_function(plan, function);
        }
    }
}

const PlannedGroup *inquiry_take_loss(Inquiry *inquiry, Record *record, Plan *plan, Loss loss, GQueue *lost) {
    const bool was_alone = inquiry->open && !loss.while_starting;
    record->failed_starts += loss.while_starting;
    if (!inquiry->open && !loss.from_outside && !loss.while_starting) {
        const Assignment *first = g_queue_peek_head(lost);
        inquiry->unexplained = g_strdup_printf(
            "%s, with %s in flight, and did not do so again", loss.reason,
            first ? case_name(first->planned->group, (Width)__builtin_ctz(first->task.widths)).text
                  : "no case");
        inquiry->was_timeout = loss.halt == HALT_TIMEOUT;
    }
    inquiry->open = true;
    inquiry->began = g_get_monotonic_time();
    const Assignment alone = was_alone ? dequeue_assignment(lost) : (Assignment){0};
    while (!g_queue_is_empty(lost)) {
        g_queue_push_tail(&inquiry->suspects, g_queue_pop_head(lost));
    }
    if (!alone.planned) {
        return NULL;
    }
    if (__builtin_popcount(alone.task.widths) > 1) {
        if (!inquiry->unexplained) {
            inquiry->unexplained = g_strdup_printf(
                "%s, with %s and its other widths together, but with none alone", loss.reason,
                case_name(alone.planned->group, (Width)__builtin_ctz(alone.task.widths)).text);
            inquiry->was_timeout = loss.halt == HALT_TIMEOUT;
        }
        queue_each_width_first(&inquiry->suspects, alone);
        return NULL;
    }
    g_free(g_steal_pointer(&inquiry->unexplained));
    blame(record, plan, alone, loss);
    return alone.planned;
}

void inquiry_close(Inquiry *inquiry, Supervision *supervision) {
    // Work that takes a good part of the timeout alone may have passed it by waiting its turn.
    const double seconds = (double)(g_get_monotonic_time() - inquiry->began) / G_USEC_PER_SEC;
    const bool merely_slow = inquiry->was_timeout && seconds > supervision->timeout_seconds / 2;
    if (inquiry->unexplained) {
        g_ptr_array_add(merely_slow ? supervision->notices : supervision->incidents, inquiry->unexplained);
    }
    g_queue_clear_full(&inquiry->suspects, g_free);
    *inquiry = (Inquiry){0};
}

Assignment inquiry_next(Inquiry *inquiry, Supervision *supervision) {
    const Assignment next = dequeue_assignment(&inquiry->suspects);
    if (!next.planned) {
        inquiry_close(inquiry, supervision);
    }
    return next;
}
