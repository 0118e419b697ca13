#include "common/plan/program_sets.h"

// A set stays on one shard and is one runner's work, so it must be small. Sizes are a CallShare's.
enum { MOST_INPUTS_IN_A_SET = 1 << 20, MOST_PROGRAM_SIZE = 2048, MOST_SET_SIZE = 2 * MOST_PROGRAM_SIZE };

typedef struct {
    Sharers sharers;
    uint32_t widths;
    CallShare share; // Of all its calls.
} SharedProgram;

void program_set_free(void *set) {
    g_array_unref(((ProgramSet *)set)->programs);
    g_free(((ProgramSet *)set)->trouble);
    g_free(set);
}

static Segment *segment_at(const PlannedGroup *planned, uint32_t i) {
    return &g_array_index(planned->segments, Segment, i);
}

static uint32_t built_widths(const PlannedGroup *planned, const Segment *segment) {
    return segment->widths & planned->widths & ~planned->left_out;
}

// The group's first segment with the same program.
static const Segment *first_like(const PlannedGroup *planned, const Segment *segment) {
    const Segment *first = segment_at(planned, 0);
    while (first->program != segment->program || first->widths != segment->widths) {
        first++;
    }
    return first;
}

// What the expectations add brings no call of its own, so that they change no shared program.
static CallShare share_of(const Plan *plan, const PlannedGroup *planned, const Segment *segment,
                          bool thorough) {
    const Job job = {planned->group, *segment, built_widths(planned, segment),
                     .settings = &plan->shared.shared->settings};
    const Engine *engine = function_engine(catalog_function(planned->group.function));
    return job.widths && !segment->addition && first_like(planned, segment) == segment
               ? engine->call_share(&job, plan->selection->level, thorough)
               : (CallShare){0};
}

static ProgramSet *set_with_room(Plan *plan, PlannedGroup *planned, uint32_t size) {
    const Engine *engine = catalog_function(planned->group.function)->engine;
    for (uint32_t i = plan->sets->len; i-- > 0;) {
        ProgramSet *set = plan->sets->pdata[i];
        const Group first = set->first->group;
        if (set->groups < MOST_SHARERS && set->size + size <= MOST_SET_SIZE &&
            same_but_for_function(first, planned->group) &&
            catalog_function(first.function)->engine == engine) {
            return set;
        }
    }
    const ProgramSet set = {g_array_new(FALSE, TRUE, sizeof(SharedProgram)), planned};
    g_ptr_array_add(plan->sets, g_memdup2(&set, sizeof set));
    return plan->sets->pdata[plan->sets->len - 1];
}

// Returns the program's number, from 1.
static uint32_t add_call(ProgramSet *set, Sharer call, uint32_t widths, CallShare share) {
    uint32_t i = 0;
    for (; i < set->programs->len; i++) {
        const SharedProgram *program = &g_array_index(set->programs, SharedProgram, i);
        if (program->widths == widths && program->share.kind == share.kind &&
            program->sharers.count < MOST_SHARERS && program->share.size + share.size <= MOST_PROGRAM_SIZE) {
            break;
        }
    }
    g_array_set_size(set->programs, MAX(set->programs->len, i + 1));
    SharedProgram *program = &g_array_index(set->programs, SharedProgram, i);
    program->sharers.calls[program->sharers.count++] = call;
    program->widths = widths;
    program->share = (CallShare){program->share.size + share.size, share.kind};
    return i + 1;
}

void program_set_join(Plan *plan, PlannedGroup *planned, bool thorough) {
    const Selection *selection = plan->selection;
    const Settings *settings = &plan->shared.shared->settings;
    if (selection->inputs > MOST_INPUTS_IN_A_SET || selection_has_own_inputs(selection) ||
        settings->impl.given || settings->device.shares_slowly ||
        !function_engine(catalog_function(planned->group.function))->call_share) {
        return;
    }
    uint32_t size = 0;
    for (uint32_t i = 0; i < planned->segments->len; i++) {
        size += share_of(plan, planned, segment_at(planned, i), thorough).size;
    }
    if (size == 0) {
        return;
    }
    ProgramSet *set = planned->set = set_with_room(plan, planned, size);
    set->groups++;
    set->size += size;
    cluster_join(set->first, planned);
    for (uint32_t i = 0; i < planned->segments->len; i++) {
        Segment *segment = segment_at(planned, i);
        const CallShare share = share_of(plan, planned, segment, thorough);
        const Sharer call = {(uint16_t)planned->group.function, (uint16_t)segment->program};
        segment->shared_program = share.size ? add_call(set, call, built_widths(planned, segment), share)
                                             : first_like(planned, segment)->shared_program;
    }
}

Sharers planned_sharers(const PlannedGroup *planned, const Segment *segment) {
    const ProgramSet *set = planned->set;
    const Sharers sharers =
        segment->shared_program && !set->trouble
            ? g_array_index(set->programs, SharedProgram, segment->shared_program - 1).sharers
            : (Sharers){0};
    return sharers.count > 1 ? sharers : (Sharers){0};
}

void program_set_dissolve(ProgramSet *set, const char *trouble) {
    set->trouble = set->trouble ? set->trouble : g_strdup(trouble);
}
