#include "test_expression/typing.h"

#include "reference/judge.h"

static Type type_of(const Expression *expression, NodeId id) {
    return expression->nodes[id].type;
}

static bool is_literal(const Expression *expression, NodeId id) {
    return expression->nodes[id].kind == LITERAL_NODE;
}

// False where the result is undefined.
static bool fold(const Step *step, Arguments in, Value *result) {
    if (judge_bound(&step->subject, in).force == UNDEFINED) {
        return false;
    }
    const Truths truths = subject_truths(&step->subject, BY_REFERENCE, in);
    *result = (Value){step->result, judge_wanted(&step->subject, &truths, 0)};
    return true;
}

static bool fold_cast(Value value, Type type, Value *result) {
    return fold(conversion_step(value.type, type, false), (Arguments){{value.bits}}, result);
}

NodeId add_conversion(Expression *expression, NodeId operand, Type type) {
    if (operand == NO_NODE || type_of(expression, operand) == type) {
        return operand;
    }
    const Node node = expression->nodes[operand];
    if (node.kind == LITERAL_NODE) {
        Value value;
        return fold_cast((Value){node.type, node.bits}, type, &value) ? add_literal(expression, value)
                                                                      : NO_NODE;
    }
    return add_step(expression, conversion_step(node.type, type, expression->is_vector), &operand);
}

static Type promoted(Type type) {
    return is_promoted(type) ? TYPE_INT : type;
}

// C99 6.3.1.8. Types of one kind are in the order of their ranks, an unsigned one above its signed twin.
static Type usual_type(Type a, Type b) {
    if (is_real(type_format(a)) != is_real(type_format(b))) {
        return MIN(a, b);
    }
    return MAX(promoted(a), promoted(b));
}

// As a scalar beside a vector does, if it is an integer that can.
static bool takes_type_of(const Expression *expression, NodeId literal, NodeId other) {
    const Node *node = &expression->nodes[literal];
    Value value;
    return is_literal(expression, literal) && !is_literal(expression, other) &&
           !is_real(type_format(node->type)) &&
           fold_cast((Value){node->type, node->bits}, type_of(expression, other), &value);
}

static Type common_type(const Expression *expression, bool is_vector, NodeId a, NodeId b) {
    if (is_vector && (type_of(expression, a) == type_of(expression, b) || takes_type_of(expression, b, a))) {
        return type_of(expression, a);
    }
    if (is_vector && takes_type_of(expression, a, b)) {
        return type_of(expression, b);
    }
    return usual_type(type_of(expression, a), type_of(expression, b));
}

static NodeId add_conditional(Expression *expression, const NodeId *written) {
    const Type type = common_type(expression, expression->is_vector, written[1], written[2]);
    const Type given = type_of(expression, written[0]);
    if (is_real(type_format(given))) {
        return NO_NODE;
    }
    const bool keeps_unsigned = expression->is_vector && given == type_in_role(type, ROLE_UNSIGNED);
    const Type types[] = {type, type, keeps_unsigned ? given : type_in_role(type, ROLE_SIGNED)};
    const NodeId operands[] = {[IF_FALSE] = add_conversion(expression, written[2], type),
                               [IF_TRUE] = add_conversion(expression, written[1], type),
                               [CONDITION] = expression->is_vector
                                                 ? add_conversion(expression, written[0], types[CONDITION])
                                                 : written[0]};
    return add_step(expression, step_taking("?:", expression->is_vector, types, 3), operands);
}

static bool is_constant(const Expression *expression, const NodeId *operands, size_t count) {
    bool constant = true;
    for (size_t k = 0; k < count; k++) {
        constant = constant && is_literal(expression, operands[k]) &&
                   (count == 1 || !is_real(type_format(type_of(expression, operands[k]))));
    }
    return constant;
}

NodeId add_operator(Expression *expression, const char *name, const NodeId *written, size_t count) {
    if (count == 3) {
        return add_conditional(expression, written);
    }
    const bool constant = is_constant(expression, written, count);
    const bool is_vector = expression->is_vector && !constant;
    const NodeId left = written[0], right = written[count - 1];
    // A count does not bear on the type of what it shifts.
    const bool shifts = g_str_equal(name, "<<") || g_str_equal(name, ">>");
    if (shifts && is_real(type_format(type_of(expression, right)))) {
        return NO_NODE;
    }
    const Type type = common_type(expression, is_vector, left, shifts ? left : right);
    const Step *step = step_taking(name, is_vector, (Type[]){type, type}, count);
    const NodeId operands[] = {add_conversion(expression, left, type),
                               add_conversion(expression, right, type)};
    if (!step || operands[0] == NO_NODE || operands[1] == NO_NODE) {
        return NO_NODE;
    }
    if (constant) {
        const Arguments in = {{expression->nodes[operands[0]].bits, expression->nodes[operands[1]].bits}};
        Value value;
        return fold(step, in, &value) ? add_literal(expression, value) : NO_NODE;
    }
    return add_step(expression, step, operands);
}

NodeId add_call(Expression *expression, const char *name, const NodeId *operands, size_t count) {
    const GPtrArray *overloads = steps_named(name, expression->is_vector);
    const Step *best = NULL;
    size_t most_matches = 0;
    for (uint32_t i = 0; overloads && i < overloads->len; i++) {
        const Step *step = overloads->pdata[i];
        bool suits = step->subject.arity == count;
        size_t matches = 0;
        for (size_t k = 0; suits && k < count; k++) {
            const bool same = type_of(expression, operands[k]) == step->subject.argument_types[k];
            suits = same || is_literal(expression, operands[k]);
            matches += same;
        }
        if (suits && matches > most_matches) {
            best = step;
            most_matches = matches;
        }
    }
    if (!best) {
        return NO_NODE;
    }
    NodeId converted[MAX_ARGUMENTS] = {0};
    for (size_t k = 0; k < count; k++) {
        converted[k] = add_conversion(expression, operands[k], best->subject.argument_types[k]);
    }
    return add_step(expression, best, converted);
}
