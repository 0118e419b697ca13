#include "test_expression/tree.h"

static bool same_node(const Node *a, const Node *b) {
    return a->kind == b->kind && a->type == b->type && a->bits == b->bits && a->step == b->step &&
           memcmp(a->operands, b->operands, sizeof a->operands) == 0;
}

static NodeId add_node(Expression *expression, Node node) {
    NodeId id = 0;
    while (id < expression->node_count && !same_node(&expression->nodes[id], &node)) {
        id++;
    }
    if (id == expression->node_count && id < MAX_NODES) {
        expression->nodes[expression->node_count++] = node;
    }
    return id;
}

NodeId variable_node(Expression *expression, uint32_t position) {
    return add_node(expression, (Node){VARIABLE_NODE, expression->variables[position], position});
}

NodeId add_variable(Expression *expression, Type type) {
    if (expression->variable_count == MAX_ARGUMENTS) {
        return NO_NODE;
    }
    expression->variables[expression->variable_count] = type;
    return variable_node(expression, expression->variable_count++);
}

NodeId add_literal(Expression *expression, Value value) {
    const Format format = type_format(value.type);
    // NAN is the only way to write one.
    const bool is_nan = is_real(format) && is_nan_bits(format, value.bits);
    return add_node(expression,
                    (Node){LITERAL_NODE, value.type, is_nan ? quiet_nan_bits(format) : value.bits});
}

NodeId add_step(Expression *expression, const Step *step, const NodeId *operands) {
    Node node = {STEP_NODE, step->result, .step = step};
    for (size_t k = 0; k < step->subject.arity; k++) {
        if (operands[k] == NO_NODE) {
            return NO_NODE;
        }
        node.operands[k] = operands[k];
    }
    return add_node(expression, node);
}

uint64_t inner_nodes(const Expression *expression) {
    uint64_t inner = 0;
    for (const Node *node = expression->nodes; node < expression->nodes + expression->node_count; node++) {
        for (size_t k = 0; k < operand_count(node); k++) {
            inner |= single_bit(node->operands[k]);
        }
    }
    return inner;
}

uint32_t count_written(const Expression *expression, NodeKind kind) {
    uint32_t within[MAX_NODES] = {0}, count = 0;
    for (NodeId id = 0; id < expression->node_count; id++) {
        const Node *node = &expression->nodes[id];
        within[id] = node->kind == kind;
        for (size_t k = 0; k < operand_count(node); k++) {
            within[id] += within[node->operands[k]];
        }
    }
    for (uint32_t k = 0; k < expression->result_count; k++) {
        count += within[expression->results[k]];
    }
    return count;
}

typedef struct {
    const Expression *from;
    Expression *to;
    uint64_t origins[MAX_ARGUMENTS]; // Of the variables that `to` has so far.
} Copying;

static NodeId copy_variable(Copying *copying, const Node *node) {
    for (uint32_t k = 0; k < copying->to->variable_count; k++) {
        if (copying->origins[k] == node->bits) {
            return variable_node(copying->to, k);
        }
    }
    const NodeId id = add_variable(copying->to, node->type);
    if (id != NO_NODE) {
        copying->origins[copying->to->variable_count - 1] = node->bits;
    }
    return id;
}

// In the order of the text, so that equal texts give equal expressions.
static NodeId copy_node(Copying *copying, NodeId id) { // NOLINT(misc-no-recursion): at most MAX_NODES deep.
    const Node *node = &copying->from->nodes[id];
    if (node->kind == VARIABLE_NODE) {
        return copy_variable(copying, node);
    }
    if (node->kind == LITERAL_NODE) {
        return add_literal(copying->to, (Value){node->type, node->bits});
    }
    NodeId operands[MAX_ARGUMENTS] = {0};
    for (size_t place = 0; place < operand_count(node); place++) {
        const size_t k = written_operand(node->step, place);
        operands[k] = copy_node(copying, node->operands[k]);
    }
    return add_step(copying->to, node->step, operands);
}

static bool copy_results(Copying *copying) {
    Expression *to = copying->to;
    for (to->result_count = 0; to->result_count < copying->from->result_count; to->result_count++) {
        const NodeId result = copying->from->results[to->result_count];
        to->results[to->result_count] = result == NO_NODE ? NO_NODE : copy_node(copying, result);
        if (to->results[to->result_count] == NO_NODE) {
            return false;
        }
    }
    return true;
}

Expression expression_pruned(const Expression *expression) {
    Expression pruned = {expression->is_vector, expression->variable_count};
    memcpy(pruned.variables, expression->variables, sizeof pruned.variables);
    copy_results(&(Copying){expression, &pruned, {0, 1, 2}});
    return pruned;
}

static bool has_only_literals(const Expression *expression, const Node *step) {
    bool only = true;
    for (size_t k = 0; k < operand_count(step); k++) {
        only = only && expression->nodes[step->operands[k]].kind == LITERAL_NODE;
    }
    return only;
}

bool expression_tidy(const Expression *draft, Expression *tidy, uint64_t origins[MAX_ARGUMENTS]) {
    *tidy = (Expression){draft->is_vector};
    Copying copying = {draft, tidy};
    if (!copy_results(&copying)) {
        return false;
    }
    if (origins) {
        memcpy(origins, copying.origins, sizeof copying.origins);
    }
    for (const Node *node = tidy->nodes; node < tidy->nodes + tidy->node_count; node++) {
        if (node->kind == STEP_NODE && has_only_literals(tidy, node)) {
            return false;
        }
    }
    return tidy->nodes[tidy->results[0]].kind == STEP_NODE &&
           tidy->nodes[tidy->results[tidy->result_count - 1]].kind == STEP_NODE;
}
