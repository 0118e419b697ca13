// An expression: steps over literals and up to three variables, with one or two results.
#pragma once

#include "common/model/finding.h"
#include "test_expression/steps.h"

enum { MAX_NODES = 64, NO_NODE = MAX_NODES };

typedef uint32_t NodeId;

typedef enum { VARIABLE_NODE, LITERAL_NODE, STEP_NODE } NodeKind;

typedef struct {
    NodeKind kind;
    Type type;
    uint64_t bits; // A literal's, or the position of a variable.
    const Step *step;
    NodeId operands[MAX_ARGUMENTS];
} Node;

// A node comes after its operands, and a part that is written twice is one node.
typedef struct {
    bool is_vector; // Every value is a vector of the case's width.
    uint32_t variable_count, node_count, result_count;
    Type variables[MAX_ARGUMENTS];
    Node nodes[MAX_NODES];
    NodeId results[MAX_OUTPUTS];
} Expression;

static inline size_t operand_count(const Node *node) {
    return node->kind == STEP_NODE ? node->step->subject.arity : 0;
}

// Each returns NO_NODE if there is no room, or an operand is NO_NODE.
NodeId add_variable(Expression *expression, Type type);
NodeId add_literal(Expression *expression, Value value);
NodeId add_step(Expression *expression, const Step *step, const NodeId *operands);

// Of a variable that it has.
NodeId variable_node(Expression *expression, uint32_t position);

// The nodes that are operands of a step, as a mask.
uint64_t inner_nodes(const Expression *expression);

// How many nodes of this kind its text has.
uint32_t count_written(const Expression *expression, NodeKind kind);

// Without the nodes that no result needs.
Expression expression_pruned(const Expression *expression);

// The same, with only the variables that are used, in the order of their use. The draft's variables may have
// any positions, which `origins` then gives, if it is not NULL. False if there are over three of them, a
// result is no step, or a step has only literals.
bool expression_tidy(const Expression *draft, Expression *tidy, uint64_t origins[MAX_ARGUMENTS]);
