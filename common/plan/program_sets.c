#include "common/plan/program_sets.h"

#include "common/catalog/lacking.h"
#include "common/plan/recorded.h"

// A set stays on one shard and is one runner's work, so it must be small. Sizes are a CallShare's.
enum { MOST_INPUTS_IN_A_SET = 1 << 20, MOST_PROGRAM_SIZE = 2048, MOST_SET_SIZE = 2 * MOST_PROGRAM_SIZE };

typedef struct {
    Sharers sharers;
    uint32_t widths;
    CallShare share; // Of all its calls.
} SharedProgram;

void program_set_free(void *set) {
    g_array_unref(((ProgramSet *)set)->programs);
    g_free(set);
}

// A group as it goes into a set.
typedef struct {
    Group group;
    uint32_t widths;
    bool thorough;
    uint32_t recorded_run; // The plan's number of runs if none of them has the group.
    GArray *segments;
} SetMember;

// The first of the segments with the same program as this one, or NULL.
static Segment *first_like(const GArray *segments, const Segment *segment) {
    for (uint32_t i = 0; i < segments->len; i++) {
        Segment *other = &g_array_index(segments, Segment, i);
        if (other->program == segment->program && other->widths == segment->widths) {
            return other;
        }
    }
    return NULL;
}

// Only the first segment of each program brings a call.
static CallShare share_of(const Plan *plan, const SetMember *member, const Segment *segment) {
    const Job job = {member->group, *segment, segment->widths & member->widths,
                     .settings = &plan->shared.shared->settings};
    const Engine *engine = function_engine(catalog_function(member->group.function));
    return job.widths && first_like(member->segments, segment) == segment
               ? engine->call_share(&job, plan->selection->level, member->thorough)
               : (CallShare){0};
}

static ProgramSet *set_with_room(Plan *plan, const SetMember *member, uint32_t size) {
    const Engine *engine = catalog_function(member->group.function)->engine;
    for (uint32_t i = plan->sets->len; i-- > 0;) {
        ProgramSet *set = plan->sets->pdata[i];
        if (set->groups < MOST_SHARERS && set->size + size <= MOST_SET_SIZE &&
            set->recorded_run == member->recorded_run && same_but_for_function(set->founder, member->group) &&
            catalog_function(set->founder.function)->engine == engine) {
            return set;
        }
    }
    const ProgramSet set = {g_array_new(FALSE, TRUE, sizeof(SharedProgram)), NULL, member->group,
                            member->recorded_run};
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

// Notes each call's program in the member's segments. NULL if none of its calls may share one.
static ProgramSet *add_member(Plan *plan, const SetMember *member) {
    uint32_t size = 0;
    for (uint32_t i = 0; i < member->segments->len; i++) {
        size += share_of(plan, member, &g_array_index(member->segments, Segment, i)).size;
    }
    if (size == 0) {
        return NULL;
    }
    ProgramSet *set = set_with_room(plan, member, size);
    set->groups++;
    set->size += size;
    for (uint32_t i = 0; i < member->segments->len; i++) {
        Segment *segment = &g_array_index(member->segments, Segment, i);
        const CallShare share = share_of(plan, member, segment);
        const Sharer call = {(uint16_t)member->group.function, (uint16_t)segment->program};
        if (share.size) {
            segment->shared_program = add_call(set, call, segment->widths & member->widths, share);
        }
    }
    return set;
}

// As the first recorded run that has the group chose it, or else as this run does. It has no segments yet.
static SetMember member_for(const Plan *plan, Group group, Chosen chosen) {
    const Selection *selection = plan->selection;
    SetMember member = {group, chosen.widths, chosen.thorough, plan->recorded_runs->len};
    if (selection->level == LEVEL_QUICK) {
        for (uint32_t i = 0; i < plan->recorded_runs->len; i++) {
            const Chosen recorded =
                recorded_choice(&g_array_index(plan->recorded_runs, RecordedRun, i), group);
            if (recorded.widths) {
                member = (SetMember){group, recorded.widths, recorded.thorough, i};
                break;
            }
        }
    }
    FOR_EACH_WIDTH (width, member.widths) {
        if (expectation_skips(selection_expectation(selection, group, width))) {
            member.widths &= ~ONLY(width);
        }
    }
    return member;
}

// The recording ran such a case's set without shared programs, and here no case could be blamed for its halt.
static bool has_halting_case_not_run(const Plan *plan, const SetMember *member, uint32_t run_widths) {
    FOR_EACH_WIDTH (width, member->widths & ~run_widths) {
        const Expectation *expectation = selection_expectation(plan->selection, member->group, width);
        if (expectation && expectation->record.halt) {
            return true;
        }
    }
    return false;
}

static void use_programs(PlannedGroup *planned, ProgramSet *set, const SetMember *member) {
    planned->set = set;
    if (!set->first) {
        set->first = planned;
    }
    cluster_join(set->first, planned);
    for (uint32_t i = 0; i < planned->segments->len; i++) {
        Segment *segment = &g_array_index(planned->segments, Segment, i);
        const Segment *with_call = first_like(member->segments, segment);
        segment->shared_program = with_call ? with_call->shared_program : 0;
    }
}

void program_set_join(Plan *plan, Group group, PlannedGroup *planned, bool thorough) {
    const Selection *selection = plan->selection;
    const Settings *settings = &plan->shared.shared->settings;
    const Engine *engine = function_engine(catalog_function(group.function));
    if (selection->inputs > MOST_INPUTS_IN_A_SET || selection_has_own_inputs(selection) ||
        settings->impl.given || settings->device.shares_slowly || !engine->call_share) {
        return;
    }
    const uint32_t widths = planned ? planned->widths & ~planned->left_out : 0;
    SetMember member = member_for(plan, group, (Chosen){widths, thorough});
    g_autofree char *lacking = member.widths ? group_lacking(group, settings) : NULL;
    if (!member.widths || lacking) {
        return;
    }
    g_autoptr(GArray) segments = member.segments = g_array_new(FALSE, FALSE, sizeof(Segment));
    engine->add_segments(group, settings,
                         (Effort){selection->level, INPUTS_AIMED, selection->inputs, member.thorough},
                         segments);
    ProgramSet *set = add_member(plan, &member);
    const bool is_as_recorded = widths && !(widths & ~member.widths) && thorough == member.thorough;
    if (set && is_as_recorded) {
        use_programs(planned, set, &member);
    }
    if (set && has_halting_case_not_run(plan, &member, is_as_recorded ? widths : 0)) {
        set->is_unused = true;
    }
}

void program_sets_finish(Plan *plan) {
    for (uint32_t i = plan->sets->len; i-- > 0;) {
        if (!((const ProgramSet *)plan->sets->pdata[i])->first) {
            g_ptr_array_remove_index(plan->sets, i);
        }
    }
}

Sharers planned_sharers(const PlannedGroup *planned, const Segment *segment) {
    const ProgramSet *set = planned->set;
    const Sharers sharers =
        segment->shared_program && !set->is_unused
            ? g_array_index(set->programs, SharedProgram, segment->shared_program - 1).sharers
            : (Sharers){0};
    return sharers.count > 1 ? sharers : (Sharers){0};
}
