#include "test_expression/trees.h"

#include "test_expression/literals.h"
#include "test_expression/typing.h"

enum { MOST_LEVELS = 4, STEP_TRIES = 32 };

typedef enum { OPERATORS, CALLS, CONVERSIONS, COMPARISONS, STEP_KINDS } StepKind;

typedef struct {
    GPtrArray *giving[TYPE_COUNT][STEP_KINDS];
} StepChoices;

static StepKind kind_of(const Step *step) {
    if (is_comparison(step)) {
        return COMPARISONS;
    }
    if (is_conversion(step)) {
        return CONVERSIONS;
    }
    return step->notation == AS_CALL ? CALLS : OPERATORS;
}

// A long call would take most of the time to build, and between integers a rounding is only a spelling.
static bool is_worth_a_place(const Step *step) {
    const Subject *subject = &step->subject;
    const bool is_of_integers = !is_real(subject->format) && !is_real(type_format(step->result));
    return step->is_exact && !(step->function->traits & LONG_CALL) &&
           !(subject->outputs[0]->names_rounding && is_of_integers) &&
           !(is_conversion(step) && subject->type == step->result);
}

static StepChoices *step_choices_new(bool is_vector) {
    StepChoices *choices = g_new(StepChoices, 1);
    for (size_t i = 0; i < (size_t)TYPE_COUNT * STEP_KINDS; i++) {
        choices->giving[i / STEP_KINDS][i % STEP_KINDS] = g_ptr_array_new();
    }
    const GPtrArray *steps = all_steps(is_vector);
    for (uint32_t i = 0; i < steps->len; i++) {
        const Step *step = steps->pdata[i];
        if (is_worth_a_place(step)) {
            g_ptr_array_add(choices->giving[step->result][kind_of(step)], steps->pdata[i]);
        }
    }
    return choices;
}

static const StepChoices *step_choices(bool is_vector) {
    static StepChoices *choices[2];
    if (g_once_init_enter(&choices[is_vector])) {
        g_once_init_leave(&choices[is_vector], step_choices_new(is_vector));
    }
    return choices[is_vector];
}

typedef struct {
    Expression draft;
    Type type;
    uint64_t key, counter;
} Growing;

static uint64_t next_word(Growing *growing) {
    return random_word(growing->key, growing->counter++);
}

static bool one_in(Growing *growing, uint64_t count) {
    return next_word(growing) % count == 0;
}

// Few devices have half, so only its own trees do. Or NULL.
static const Step *choose_step(Growing *growing, Type result, bool is_condition) {
    static const StepKind kinds[] = {OPERATORS, OPERATORS, OPERATORS,   OPERATORS,   CALLS,
                                     CALLS,     CALLS,     CONVERSIONS, CONVERSIONS, COMPARISONS};
    for (int i = 0; i < STEP_TRIES; i++) {
        const StepKind kind = is_condition ? COMPARISONS : kinds[next_word(growing) % G_N_ELEMENTS(kinds)];
        const GPtrArray *steps = step_choices(growing->draft.is_vector)->giving[result][kind];
        const Step *step = steps->len ? steps->pdata[next_word(growing) % steps->len] : NULL;
        if (step && (step->subject.type != TYPE_HALF || growing->type == TYPE_HALF)) {
            return step;
        }
    }
    return NULL;
}

// A variable of the type, or else a conversion of another.
static NodeId add_leaf(Growing *growing, Type type) {
    Expression *draft = &growing->draft;
    const uint32_t start = (uint32_t)(next_word(growing) % draft->variable_count);
    uint32_t k = start;
    for (uint32_t i = 0; i < draft->variable_count && draft->variables[k] != type; i++) {
        k = (k + 1) % draft->variable_count;
    }
    if (draft->variable_count < MAX_ARGUMENTS && one_in(growing, 2)) {
        return add_variable(draft, type);
    }
    return add_conversion(draft, variable_node(draft, k), type);
}

// NOLINTBEGIN(misc-no-recursion): at most MOST_LEVELS deep.

static NodeId add_subtree(Growing *growing, Type type, uint32_t levels, bool is_condition);

// It may be a part that the tree has already.
static NodeId add_operand(Growing *growing, const Step *step, size_t k, uint32_t levels) {
    const Expression *draft = &growing->draft;
    const bool is_condition = step->notation == AS_CONDITIONAL && k == CONDITION;
    const Type type = is_condition && !draft->is_vector ? TYPE_INT : step->subject.argument_types[k];
    const NodeId earlier = (NodeId)(next_word(growing) % draft->node_count);
    if (draft->nodes[earlier].kind == STEP_NODE && draft->nodes[earlier].type == type && one_in(growing, 2)) {
        return earlier;
    }
    return add_subtree(growing, type, is_condition ? MAX(levels, 1) : levels, is_condition);
}

static NodeId add_subtree(Growing *growing, Type type, uint32_t levels, bool is_condition) {
    const Step *step = levels > 0 ? choose_step(growing, type, is_condition) : NULL;
    if (!step) {
        return add_leaf(growing, type);
    }
    // One operand has all the levels that are left. The others are mostly lower, or literals.
    const size_t deepest = next_word(growing) % step->subject.arity;
    NodeId operands[MAX_ARGUMENTS] = {0};
    for (size_t k = 0; k < step->subject.arity; k++) {
        if (k == deepest) {
            operands[k] = add_operand(growing, step, k, levels - 1);
        } else if (one_in(growing, 2) && !(step->notation == AS_CONDITIONAL && k == CONDITION)) {
            operands[k] = add_literal(&growing->draft, literal_for(step, k, next_word(growing)));
        } else {
            operands[k] = add_operand(growing, step, k, (uint32_t)(next_word(growing) % levels));
        }
    }
    return add_step(&growing->draft, step, operands);
}

// NOLINTEND(misc-no-recursion)

bool make_tree(Type type, bool is_vector, uint64_t key, Expression *expression) {
    Growing growing = {{is_vector}, type, key};
    Expression *draft = &growing.draft;
    add_variable(draft, type);
    draft->result_count = one_in(&growing, 8) ? 2 : 1;
    for (uint32_t k = 0; k < draft->result_count; k++) {
        const uint32_t levels = 2 + (uint32_t)(next_word(&growing) % (MOST_LEVELS - 1));
        draft->results[k] = add_subtree(&growing, type, levels, false);
    }
    return expression_tidy(draft, expression, NULL);
}
