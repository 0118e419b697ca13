#include "test_expression/pairs.h"

#include "test_expression/literals.h"

typedef struct {
    const Step *inner, *outer;
    uint32_t position; // Of the inner step among the outer's arguments.
} StepPair;

// The shapes and trees have the conversions that name a rounding, of which there are four times as many.
static bool is_paired(const Step *step) {
    const Subject *subject = &step->subject;
    return step->is_exact && !subject->outputs[0]->names_rounding &&
           !(is_conversion(step) && subject->type == step->result);
}

static GArray *pairs_new(Type type, bool is_vector) {
    const GPtrArray *steps = all_steps(is_vector);
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(StepPair));
    for (uint32_t i = 0; i < steps->len; i++) {
        const Step *inner = steps->pdata[i];
        if (inner->subject.type != type || !is_paired(inner)) {
            continue;
        }
        for (uint32_t k = 0; k < steps->len; k++) {
            const Step *outer = steps->pdata[k];
            for (uint32_t position = 0; position < outer->subject.arity; position++) {
                if (outer->subject.argument_types[position] == inner->result && is_paired(outer)) {
                    g_array_append_vals(pairs, &(StepPair){inner, outer, position}, 1);
                }
            }
        }
    }
    return pairs;
}

static const GArray *pairs_of(Type type, bool is_vector) {
    static GArray *lists[TYPE_COUNT][2];
    if (g_once_init_enter(&lists[type][is_vector])) {
        g_once_init_leave(&lists[type][is_vector], pairs_new(type, is_vector));
    }
    return lists[type][is_vector];
}

size_t pair_count(Type type, bool is_vector) {
    return pairs_of(type, is_vector)->len;
}

// The first variable of that type, or NO_NODE.
static NodeId earlier_variable(Expression *draft, Type type) {
    for (uint32_t k = 0; k < draft->variable_count; k++) {
        if (draft->variables[k] == type) {
            return variable_node(draft, k);
        }
    }
    return NO_NODE;
}

static NodeId add_inner(Expression *draft, const Step *step, PairVariety variety, uint64_t key) {
    const bool has_literal =
        variety == WITH_INNER_ZERO || variety == WITH_INNER_LITERAL || variety == WITH_BOTH_LITERALS;
    const size_t arity = step->subject.arity;
    // Mostly the last, as people write it.
    const size_t literal = key % 4 ? arity - 1 : key / 4 % arity;
    NodeId operands[MAX_ARGUMENTS] = {0};
    for (size_t k = 0; k < arity; k++) {
        const Type type = step->subject.argument_types[k];
        if (!has_literal || k != literal) {
            operands[k] = add_variable(draft, type);
        } else if (variety == WITH_INNER_ZERO) {
            operands[k] = add_literal(draft, (Value){type, 0});
        } else {
            operands[k] = add_literal(draft, literal_for(step, k, random_word(key, k)));
        }
    }
    return add_step(draft, step, operands);
}

static NodeId add_other_operand(Expression *draft, const Step *step, size_t k, PairVariety variety,
                                uint64_t key) {
    const Type type = step->subject.argument_types[k];
    if (variety == WITH_OPERAND_TWICE) {
        return earlier_variable(draft, type);
    }
    NodeId id = NO_NODE;
    if (variety != WITH_OUTER_LITERAL && variety != WITH_BOTH_LITERALS) {
        id =
            draft->variable_count < MAX_ARGUMENTS ? add_variable(draft, type) : earlier_variable(draft, type);
    }
    return id != NO_NODE ? id : add_literal(draft, literal_for(step, k, random_word(~key, k)));
}

bool make_pair(Type type, bool is_vector, size_t number, PairVariety variety, uint64_t key,
               Expression *expression) {
    const StepPair pair = g_array_index(pairs_of(type, is_vector), StepPair, number);
    const size_t arity = pair.outer->subject.arity;
    if (arity == 1 && variety >= WITH_OUTER_LITERAL) {
        return false;
    }
    key = scramble(key);
    Expression draft = {is_vector, .result_count = 1};
    const NodeId inner = add_inner(&draft, pair.inner, variety, key);
    NodeId operands[MAX_ARGUMENTS] = {0};
    for (size_t k = 0; k < arity; k++) {
        operands[k] = k == pair.position ? inner : add_other_operand(&draft, pair.outer, k, variety, key);
    }
    draft.results[0] = add_step(&draft, pair.outer, operands);
    return expression_tidy(&draft, expression, NULL);
}
