// The expressions that one change makes of another, and that are smaller.
#pragma once

#include "test_expression/evaluator.h"

typedef struct {
    Expression expression;
    // It has another literal, or its operands in another order, so a fault may move to other inputs.
    bool may_move_fault;
    char *text;
    NodeId origins[MAX_ARGUMENTS]; // The nodes of the larger one whose values its variables stand for.
    // Its size, the weightiest first. Then comes the length of its text.
    uint32_t steps, literals;
    uint32_t repeats;        // The uses of variables after their first.
    uint32_t first_literals; // Those that are the first of two operands.
} Smaller;

// An array of Smaller pointers, which frees them. The smallest come first. `values` are of a lane that
// failed, and may become literals.
GPtrArray *smaller_expressions(const Expression *expression, const NodeValues *values);
