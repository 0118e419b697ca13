#include "common/run/halts.h"

#include "common/opencl/source.h"
#include "common/support/text.h"

// A case ends when its halts have cost this much. A build error costs nothing, since each program has at most
// one.
enum { MOST_COST = 8 };
static const uint32_t costs[HALT_COUNT] = {[HALT_CRASH] = 1, [HALT_TIMEOUT] = 4, [HALT_NOT_RUN] = MOST_COST};

static void replace_text(char **text, const char *with, bool has_lines) {
    g_free(*text);
    *text = printable_text(with, has_lines);
}

static void describe_halt(const Plan *plan, PlannedGroup *planned, Width width, HaltedChunk at,
                          const char *reason, const char *log) {
    Job job = plan_job(plan, planned, (Task){at.ordinal, ONLY(width)});
    // The source is for the report. The one input of --at may be a literal in it; without a list this is
    // zeros.
    const Arguments first_listed = shared_file_input(plan->shared, job.segment.listed_offset);
    job.listed = &first_listed;
    // The job has no widths if the segment lacks this one, as when a whole function is halted.
    const bool has_source =
        job.widths && function_engine(catalog_function(job.group.function))->write_kernels;
    g_autofree char *source = has_source ? job_source(&job) : g_strdup("");
    Case *own = planned->cases[width];
    own->halt = at.halt;
    own->halted_chunk = job_finding(&job, 0).chunk; // As --chunk takes it.
    replace_text(&own->reason, reason, false);
    replace_text(&own->build_log, log, true);
    replace_text(&own->kernel_source, source, true);
}

void add_halt(Case *own, HaltedChunk at) {
    if (!own->halts) {
        own->halts = g_array_new(FALSE, FALSE, sizeof(HaltedChunk));
    }
    uint32_t place = 0;
    while (place < own->halts->len && g_array_index(own->halts, HaltedChunk, place).ordinal <= at.ordinal) {
        place++;
    }
    g_array_insert_val(own->halts, place, at);
}

void halt_case(const Plan *plan, PlannedGroup *planned, Width width, HaltedChunk at, const char *reason,
               const char *log) {
    Case *own = planned->cases[width];
    bool follows_drivers_halt = false;
    FOR_EACH_HALT(other, own) {
        follows_drivers_halt |= other->ordinal <= at.ordinal && is_drivers_halt(other->halt);
    }
    if (own->halt == HALT_NONE || (is_drivers_halt(at.halt) && !follows_drivers_halt)) {
        describe_halt(plan, planned, width, at, reason, log);
    }
    add_halt(own, at);
}

void halt_function(const Plan *plan, uint32_t function, const char *reason) {
    for (uint32_t i = 0; i < plan->groups->len; i++) {
        PlannedGroup *planned = plan->groups->pdata[i];
        if (planned->group.function != function) {
            continue;
        }
        FOR_EACH_WIDTH (width, planned->widths) {
            const Case *own = planned->cases[width];
            const bool is_unfinished = own->tally.chunks < own->own_chunks; // In this shard.
            if (own->halt == HALT_NONE && is_unfinished) {
                halt_case(plan, planned, width, (HaltedChunk){0, HALT_NOT_RUN}, reason, "");
            }
        }
    }
}

// Whether the chunk is in the halt's segment or program, and not before it.
static bool reaches(const PlannedGroup *planned, const HaltedChunk *at, uint64_t ordinal) {
    const Segment *halted = planned_segment(planned, at->ordinal);
    const Segment *other = planned_segment(planned, ordinal);
    // Listed inputs may be literals in the source, and then each list makes another program.
    const bool same_program =
        halted->program == other->program && halted->listed_offset == other->listed_offset;
    return ordinal >= at->ordinal && (halted == other || (at->in_build && same_program));
}

static bool any_reaches(const PlannedGroup *planned, const GPtrArray *halts, uint64_t ordinal) {
    for (uint32_t i = 0; i < halts->len; i++) {
        if (reaches(planned, halts->pdata[i], ordinal)) {
            return true;
        }
    }
    return false;
}

static bool is_ended(const PlannedGroup *planned, const Case *own, uint64_t ordinal) {
    // A chunk that a halt ends may have been under way already, and halt too. Whether it was is a matter of
    // timing, so only the other halts are counted.
    g_autoptr(GPtrArray) counted = g_ptr_array_new();
    uint32_t cost = 0;
    FOR_EACH_HALT(at, own) {
        if (at->ordinal <= ordinal && !any_reaches(planned, counted, at->ordinal)) {
            g_ptr_array_add(counted, (void *)at);
            cost += costs[at->halt];
        }
    }
    return cost >= MOST_COST || any_reaches(planned, counted, ordinal);
}

bool has_halts(const PlannedGroup *planned) {
    FOR_EACH_WIDTH (width, planned->widths) {
        if (planned->cases[width]->halts) {
            return true;
        }
    }
    return false;
}

uint32_t widths_not_ended(const PlannedGroup *planned, Task task) {
    uint32_t widths =
        task.widths & planned_live_widths(planned); // Without those that are skipped or wholly ended.
    FOR_EACH_WIDTH (width, task.widths & planned->widths) {
        const Case *own = planned->cases[width];
        if (own->halts && is_ended(planned, own, task.ordinal)) {
            widths &= ~ONLY(width);
        }
    }
    return widths;
}

bool has_halted_by(const PlannedGroup *planned, Width width, Halt halt, uint64_t ordinal) {
    FOR_EACH_HALT(at, planned->cases[width]) {
        if (at->halt == halt && reaches(planned, at, ordinal)) {
            return true;
        }
    }
    return false;
}
