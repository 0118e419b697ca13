#include "test_expression/shrink.h"

#include "test_expression/blame.h"
#include "test_expression/inputs.h"
#include "test_expression/kernels.h"
#include "test_expression/literals.h"
#include "test_expression/smaller.h"

enum {
    MOST_TRIED_ALONE = 24, // In a round, since each is a build.
    SIMPLE_VALUES = 24
};

typedef struct {
    const Site *site;
    Ending ending;
    GHashTable *known;
} Shrinking;

// One of the expressions that a failure shrinks through.
typedef struct {
    Instance *instance;
    NodeId origins[MAX_ARGUMENTS]; // The nodes of the one before whose values its variables stand for.
    bool has_moved;                // It may fail at other inputs than the first did.
} Stage;

static void clear_stage(void *stage) {
    instance_free(((Stage *)stage)->instance);
}

static Stage *stage_at(const GArray *stages, uint32_t i) {
    return &g_array_index(stages, Stage, i);
}

static Instance *last_instance(const GArray *stages) {
    return stage_at(stages, stages->len - 1)->instance;
}

// The first stage has not moved.
static uint32_t unmoved_count(const GArray *stages) {
    uint32_t count = stages->len;
    while (stage_at(stages, count - 1)->has_moved) {
        count--;
    }
    return count;
}

static Witness failing_call(const Site *site, const Instance *failed) {
    return instance_call(failed, site->width, failed->observed.lane);
}

// Turns an input of the larger expression into the values that a smaller one's variables stand for. False if
// the larger is not judged there.
static bool carry(const Instance *larger, const NodeId origins[MAX_ARGUMENTS], uint32_t variable_count,
                  Arguments *in) {
    NodeValues values = {{0}};
    const bool is_judged = evaluate(&larger->evaluator, BY_SCREEN, *in, &values);
    *in = (Arguments){{0}};
    for (uint32_t k = 0; k < variable_count; k++) {
        in->bits[k] = values.of[origins[k]];
    }
    return is_judged;
}

static Arguments carried_input(const Instance *larger, uint32_t lane, const Smaller *smaller) {
    Arguments in = larger->inputs[lane];
    carry(larger, smaller->origins, smaller->expression.variable_count, &in);
    return in;
}

// The failing lane keeps its place and its work-group, on which the fault may depend. Unless the fault may
// move, only that lane counts, since another might show a fault that the larger expression did not fail by.
// NULL if it cannot be judged.
static Instance *instance_for(const Site *site, const Instance *failed, const Smaller *smaller) {
    g_autoptr(Instance) instance = instance_new(site, &smaller->expression, EXPRESSION_LANES);
    if (!instance) {
        return NULL;
    }
    const uint32_t lane = failed->observed.lane, group = LOCAL_SIZE * width_lanes(site->width);
    const uint32_t first = lane - lane % group;
    const Arguments failing = carried_input(failed, lane, smaller);
    for (uint32_t other = first; other < MIN(first + group, failed->count); other++) {
        if (!instance_add(instance, carried_input(failed, other, smaller)) &&
            !instance_add(instance, failing)) {
            break;
        }
    }
    if (smaller->may_move_fault) {
        add_aimed_inputs(instance, 0);
    } else {
        instance->first_lane = lane - first;
        instance->most_lanes = 1;
    }
    return instance->count > instance->first_lane ? g_steal_pointer(&instance) : NULL;
}

static bool fails_alone(const Shrinking *shrinking, Instance *instance) {
    return find_ending(shrinking->site, &instance, 1, shrinking->ending) == 0;
}

static bool is_known(const Shrinking *shrinking, const char *text) {
    return g_hash_table_contains(shrinking->known, text);
}

static Stage stage_of(Instance *instance, const Smaller *smaller) {
    Stage stage = {instance, .has_moved = smaller->may_move_fault};
    memcpy(stage.origins, smaller->origins, sizeof stage.origins);
    return stage;
}

// The smallest that still fails, of those that one change makes; or one with no instance.
static Stage shrink_once(const Shrinking *shrinking, const Instance *failed, bool is_each_alone) {
    NodeValues values = {{0}};
    evaluate(&failed->evaluator, BY_SCREEN, failed->inputs[failed->observed.lane], &values);
    g_autoptr(GPtrArray) smaller = smaller_expressions(&failed->evaluator.expression, &values);
    g_autoptr(GPtrArray) tried = instances_new();
    g_autoptr(GPtrArray) changes = g_ptr_array_new(); // The Smaller of each.
    for (uint32_t i = 0; i < smaller->len; i++) {
        Instance *instance = instance_for(shrinking->site, failed, smaller->pdata[i]);
        if (instance && is_known(shrinking, instance->text) && fails_alone(shrinking, instance)) {
            return stage_of(instance, smaller->pdata[i]);
        }
        if (instance) {
            g_ptr_array_add(tried, instance);
            g_ptr_array_add(changes, smaller->pdata[i]);
        }
    }
    const size_t end = is_each_alone ? MIN(tried->len, MOST_TRIED_ALONE) : tried->len;
    const size_t step =
        is_each_alone ? 1 : expressions_in_a_kernel(shrinking->site->group, shrinking->site->settings);
    for (size_t first = 0; first < end; first += step) {
        const size_t count = MIN(step, end - first);
        const size_t place =
            find_ending(shrinking->site, (Instance **)tried->pdata + first, count, shrinking->ending);
        if (place < count) {
            return stage_of(g_ptr_array_steal_index(tried, (guint)(first + place)),
                            changes->pdata[first + place]);
        }
    }
    return (Stage){0};
}

static Instance *copy_of(const Site *site, const Instance *instance) {
    Instance *copy = instance_new(site, &instance->evaluator.expression, instance->lanes);
    for (uint32_t lane = 0; lane < instance->count; lane++) {
        instance_add(copy, instance->inputs[lane]);
    }
    copy->first_lane = instance->first_lane;
    copy->most_lanes = instance->most_lanes;
    copy->observed = instance->observed;
    return copy;
}

static uint32_t part_count(const Instance *instance) {
    const Expression *expression = &instance->evaluator.expression;
    return count_written(expression, STEP_NODE) + count_written(expression, LITERAL_NODE);
}

// Of Stage, from a copy of the one that failed to the smallest. Free them.
static GArray *shrink_fully(const Shrinking *shrinking, const Instance *failed, bool is_each_alone) {
    GArray *stages = g_array_new(FALSE, FALSE, sizeof(Stage));
    g_array_set_clear_func(stages, clear_stage);
    g_array_append_vals(stages, &(Stage){copy_of(shrinking->site, failed)}, 1);
    // Each trial of a hang would take long.
    while (!is_known(shrinking, last_instance(stages)->text) && failed->observed.halt != HALT_TIMEOUT) {
        const Stage last = *stage_at(stages, stages->len - 1);
        Stage next = shrink_once(shrinking, last.instance, is_each_alone);
        if (!next.instance) {
            break;
        }
        next.has_moved |= last.has_moved;
        g_array_append_val(stages, next);
        // At the first input it needed every part, so this is another fault, such as one of a single step.
        if (last.has_moved && shrinking->ending == WAS_WRONG &&
            part_count(next.instance) < part_count(last.instance)) {
            return g_array_set_size(stages, unmoved_count(stages));
        }
    }
    return stages;
}

// NULL if the failure needs the other expressions of its kernel.
static GArray *shrink_alone(const Shrinking *shrinking, const Instance *failed) {
    g_autoptr(GArray) stages = shrink_fully(shrinking, failed, false);
    if (fails_alone(shrinking, last_instance(stages))) {
        return g_steal_pointer(&stages);
    }
    Instance *whole = stage_at(stages, 0)->instance;
    return fails_alone(shrinking, whole) ? shrink_fully(shrinking, whole, true) : NULL;
}

// Through the first `count` stages. False if one of them is not judged there.
static bool carry_through(const GArray *stages, uint32_t count, Arguments *in) {
    for (uint32_t i = 1; i < count; i++) {
        const Stage *stage = stage_at(stages, i);
        if (!carry(stage_at(stages, i - 1)->instance, stage->origins,
                   stage->instance->evaluator.expression.variable_count, in)) {
            return false;
        }
    }
    return true;
}

// Unmarks the wrong lanes at which the smallest unmoved stage is wrong too. Any other has another cause.
static void unmark_explained_lanes(const Shrinking *shrinking, const GArray *stages, Instance *failed) {
    const uint32_t unmoved = unmoved_count(stages);
    const Instance *smallest = stage_at(stages, unmoved - 1)->instance;
    g_autoptr(Instance) all = instance_new(shrinking->site, &smallest->evaluator.expression, failed->lanes);
    g_autofree bool *is_carried = g_new(bool, failed->count);
    for (uint32_t lane = 0; lane < failed->count; lane++) {
        Arguments in = failed->inputs[lane];
        is_carried[lane] = carry_through(stages, unmoved, &in) && instance_add(all, in);
        if (!is_carried[lane]) {
            instance_add(all, smallest->inputs[smallest->observed.lane]);
        }
    }
    run_instances(shrinking->site, &all, 1);
    for (uint32_t lane = 0; lane < failed->count; lane++) {
        if (is_carried[lane] && all->results[lane].is_wrong) {
            failed->results[lane].is_wrong = false;
        }
    }
}

// The instance that --at makes, if it fails; or NULL.
static Instance *failing_at(const Shrinking *shrinking, const Expression *expression, const Witness *call) {
    g_autoptr(Instance) instance = instance_new(shrinking->site, expression, EXPRESSION_LANES);
    const bool fails =
        instance_add_calls(instance, call, shrinking->site->width, 1) && fails_alone(shrinking, instance);
    return fails ? g_steal_pointer(&instance) : NULL;
}

// One launch tries all the simpler values of a variable.
static Arguments simplest_input(const Shrinking *shrinking, const Expression *expression, Arguments in) {
    for (uint32_t k = 0; k < expression->variable_count; k++) {
        const ValueList *simple = telling_literals(expression->variables[k]);
        g_autoptr(Instance) instance = instance_new(shrinking->site, expression, EXPRESSION_LANES);
        for (size_t i = 0; i < MIN(simple->count, SIMPLE_VALUES) && simple->bits[i] != in.bits[k]; i++) {
            Witness call = {1, {in}};
            call.lanes[0].bits[k] = simple->bits[i];
            instance_add_calls(instance, &call, shrinking->site->width, 1);
        }
        if (instance->count && fails_alone(shrinking, instance)) {
            in = instance->inputs[instance->observed.lane];
        }
    }
    return in;
}

// The simplest call that shows it, with one value in all lanes if that will do. NULL if it needs other calls.
static Instance *simplest_call(const Shrinking *shrinking, const Instance *smallest, Witness *call) {
    const Expression *expression = &smallest->evaluator.expression;
    const Arguments in = smallest->inputs[smallest->observed.lane];
    const Witness calls[] = {
        {1, {simplest_input(shrinking, expression, in)}}, {1, {in}}, failing_call(shrinking->site, smallest)};
    Instance *instance = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(calls) && !instance; i++) {
        *call = calls[i];
        instance = failing_at(shrinking, expression, call);
    }
    return instance;
}

static void add_note(Finding *finding, const char *note, const char *text) {
    g_autofree char *whole = g_strconcat(finding->note, *finding->note ? "; " : "", note, text, NULL);
    if (strlen(whole) < sizeof finding->note) {
        g_strlcpy(finding->note, whole, sizeof finding->note);
    }
}

void shrink_failure(const Site *site, Instance *failed, GHashTable *known, Finding *finding) {
    const Shrinking shrinking = {site, failed->observed.ending, known};
    g_autoptr(GArray) stages = shrink_alone(&shrinking, failed);
    failed->results[failed->observed.lane].is_wrong = false;
    if (!stages || shrinking.ending != WAS_WRONG || unmoved_count(stages) == 1) {
        memset(failed->results, 0, failed->count * sizeof *failed->results);
    } else if (instance_wrong_lanes(failed) > 0) {
        unmark_explained_lanes(&shrinking, stages, failed);
    }
    if (!stages) {
        instance_describe(failed, finding);
        if (looks_unwritten(failed)) {
            finding->rule = RULE_UNWRITTEN;
        }
        add_note(finding, "only in a kernel with the other expressions of its chunk", "");
        return;
    }
    const Instance *smallest = last_instance(stages);
    finding->witness_is_tried = true;
    g_hash_table_add(known, g_strdup(smallest->text));
    Witness call = failing_call(site, smallest);
    g_autoptr(Instance) simplest =
        shrinking.ending == WAS_WRONG ? simplest_call(&shrinking, smallest, &call) : NULL;
    instance_describe(simplest ? simplest : smallest, finding);
    if (simplest) {
        run_again(site, simplest, finding);
    }
    if (simplest || shrinking.ending == HAD_NO_RESULT) {
        finding->witness = call;
        finding->fails_alone = call.lane_count == 1;
    } else {
        add_note(finding, "only beside other work-items with other inputs", "");
    }
    if (!g_str_equal(smallest->text, failed->text)) {
        add_note(finding, "found in ", failed->text);
    }
}
