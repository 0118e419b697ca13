// From an expression to its text. Each has one, which reads back as itself and names its faults.
#pragma once

#include "test_expression/tree.h"

// The variables, and then the results.
char *expression_text(const Expression *expression);

// How a kernel differs from that text.
typedef struct {
    uint32_t lanes;               // Of its vectors; 0 for the expression's own text.
    const char *names[MAX_NODES]; // Of the nodes that it holds in variables of its own.
} Wording;

void append_type(GString *text, Type type, uint32_t lanes);

// The node's own step, whether or not the node has a name.
void append_step(GString *text, const Expression *expression, NodeId id, const Wording *wording);

static inline char variable_name(uint64_t position) {
    return (char)('x' + position);
}
