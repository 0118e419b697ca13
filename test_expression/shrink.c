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

static Witness failing_call(const Site *site, const Instance *failed) {
    return instance_call(failed, site->width, failed->observed.lane);
}

// The values that the smaller one's variables stand for, in a lane of the larger.
static Arguments carried_input(const Instance *larger, uint32_t lane, const Smaller *smaller) {
    NodeValues values = {{0}};
    evaluate(&larger->evaluator, BY_SCREEN, larger->inputs[lane], &values);
    Arguments in = {{0}};
    for (uint32_t k = 0; k < smaller->expression.variable_count; k++) {
        in.bits[k] = values.of[smaller->origins[k]];
    }
    return in;
}

// The failing lane keeps its place and its work-group, on which the fault may depend. With fewer steps only
// that lane counts, since another might show a fault that the larger expression did not fail by. With other
// literals the fault may move. NULL if it cannot be judged.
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
    if (smaller->steps == count_written(&failed->evaluator.expression, STEP_NODE)) {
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

// The smallest that still fails, of those that one change makes; or NULL.
static Instance *shrink_once(const Shrinking *shrinking, const Instance *failed, bool is_each_alone) {
    NodeValues values = {{0}};
    evaluate(&failed->evaluator, BY_SCREEN, failed->inputs[failed->observed.lane], &values);
    g_autoptr(GPtrArray) smaller = smaller_expressions(&failed->evaluator.expression, &values);
    g_autoptr(GPtrArray) tried = instances_new();
    for (uint32_t i = 0; i < smaller->len; i++) {
        Instance *instance = instance_for(shrinking->site, failed, smaller->pdata[i]);
        if (instance && is_known(shrinking, instance->text) && fails_alone(shrinking, instance)) {
            return instance;
        }
        if (instance) {
            g_ptr_array_add(tried, instance);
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
            return g_ptr_array_steal_index(tried, (guint)(first + place));
        }
    }
    return NULL;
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

static Instance *shrink_fully(const Shrinking *shrinking, const Instance *failed, bool is_each_alone) {
    Instance *smallest = copy_of(shrinking->site, failed);
    // Each trial of a hang would take the whole timeout.
    while (!is_known(shrinking, smallest->text) && failed->observed.halt != HALT_TIMEOUT) {
        Instance *smaller = shrink_once(shrinking, smallest, is_each_alone);
        if (!smaller) {
            break;
        }
        instance_free(smallest);
        smallest = smaller;
    }
    return smallest;
}

// NULL if the failure needs the other expressions of its kernel.
static Instance *smallest_alone(const Shrinking *shrinking, const Instance *failed) {
    g_autoptr(Instance) smallest = shrink_fully(shrinking, failed, false);
    if (fails_alone(shrinking, smallest)) {
        return g_steal_pointer(&smallest);
    }
    g_autoptr(Instance) whole = copy_of(shrinking->site, failed);
    return fails_alone(shrinking, whole) ? shrink_fully(shrinking, whole, true) : NULL;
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

void shrink_failure(const Site *site, const Instance *failed, GHashTable *known, Finding *finding) {
    const Shrinking shrinking = {site, failed->observed.ending, known};
    g_autoptr(Instance) smallest = smallest_alone(&shrinking, failed);
    if (!smallest) {
        instance_describe(failed, finding);
        if (looks_unwritten(failed)) {
            finding->rule = RULE_UNWRITTEN;
        }
        add_note(finding, "only in a kernel with the other expressions of its chunk", "");
        return;
    }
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
