// The expressions that one change makes of another, and that are smaller.
#pragma once

#include "test_expression/evaluator.h"

typedef struct {
    Expression expression;
    char *text;
    NodeId origins[MAX_ARGUMENTS];     // The nodes of the larger one whose values its variables stand for.
    uint32_t steps, literals, repeats; // The last counts the uses of variables after their first.
} Smaller;

// An array of Smaller pointers, which frees them. The smallest come first: those with fewer steps, then
// literals, then repeats, then with the shorter text. `values` are of a lane that failed, and may become
// literals.
GPtrArray *smaller_expressions(const Expression *expression, const NodeValues *values);
