#include "common/run/program_sets.h"

#include "common/run/supervisor.h"

// A set stays on one shard, so its work must be small.
enum { MOST_INPUTS_IN_A_SET = 1 << 20 };

void program_set_free(void *set) {
    g_free(((ProgramSet *)set)->trouble);
    g_free(set);
}

static bool has_room_for(const ProgramSet *set, const PlannedGroup *planned, bool thorough) {
    const PlannedGroup *first = set->first;
    return set->sharers.count < MOST_SHARERS && set->thorough == thorough &&
           catalog_function(first->group.function)->engine ==
               catalog_function(planned->group.function)->engine &&
           same_but_for_function(first->group, planned->group) &&
           (first->widths & ~first->left_out) == (planned->widths & ~planned->left_out);
}

void program_set_join(Plan *plan, PlannedGroup *planned, bool thorough) {
    const Selection *selection = plan->selection;
    const Settings *settings = &plan->shared.shared->settings;
    const Engine *engine = function_engine(catalog_function(planned->group.function));
    if (selection->level != LEVEL_QUICK || selection->inputs > MOST_INPUTS_IN_A_SET ||
        selection_has_own_inputs(selection) || settings->impl.given || settings->device.shares_slowly ||
        planned->segments->len == 0 || !engine->may_share || !engine->may_share(planned->group, thorough)) {
        return;
    }
    ProgramSet *set = NULL;
    for (uint32_t i = 0; !set && i < plan->sets->len; i++) {
        set = has_room_for(plan->sets->pdata[i], planned, thorough) ? plan->sets->pdata[i] : NULL;
    }
    if (set) {
        set->last->next_in_set = planned;
    } else {
        set = g_memdup2(&(ProgramSet){.first = planned, .thorough = thorough}, sizeof *set);
        g_ptr_array_add(plan->sets, set);
    }
    set->sharers.functions[set->sharers.count++] = (uint16_t)planned->group.function;
    set->last = planned;
    planned->set = set;
    planned->is_home = set->first->is_home;
}

Sharers planned_sharers(const PlannedGroup *planned) {
    const ProgramSet *set = planned->set;
    return set && !set->trouble && set->sharers.count > 1 ? set->sharers : (Sharers){0};
}

void program_set_dissolve(ProgramSet *set, const char *trouble) {
    set->trouble = set->trouble ? set->trouble : g_strdup(trouble);
}

char *program_set_incident(const ProgramSet *set) {
    if (!set->trouble || !*set->trouble) {
        return NULL;
    }
    const CaseName first = case_name(set->first->group, (Width)__builtin_ctz(set->first->widths));
    bool finished = true;
    for (const PlannedGroup *member = set->first; member; member = member->next_in_set) {
        FOR_EACH_WIDTH (width, member->widths) {
            if (is_drivers_halt(member->cases[width]->halt)) {
                return NULL;
            }
        }
        finished = finished && planned_is_finished(member);
    }
    return g_strdup_printf("%s%s, with the calls of %s and %u other function%s in one program%s",
                           finished ? "" : UNTRACED_INCIDENT, set->trouble, first.text,
                           set->sharers.count - 1, set->sharers.count > 2 ? "s" : "",
                           finished ? "; no case did so alone" : "");
}
