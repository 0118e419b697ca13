// What an expression must give. A lane is judged only if no step in it is undefined, and no step but the last
// has a choice of results. The last is judged as its function is.
#pragma once

#include "common/catalog/settings.h"
#include "reference/judge.h"
#include "test_expression/tree.h"

// An expression under the rules of one device and mode.
typedef struct {
    Expression expression;
    Subject subjects[MAX_NODES]; // Of its steps.
    uint64_t inner, exact;       // Masks of nodes.
    uint64_t of_integers;        // Likewise: the steps that see no real, and so never have a choice.
} Evaluator;

// Returns NULL, or why no device can be judged on the expression. Free that.
char *expression_refusal(const Expression *expression);

// Returns NULL, or why this device cannot be judged on it. Free that.
char *evaluator_init(Evaluator *evaluator, const Expression *expression, Mode mode, const Settings *settings);

typedef struct {
    uint64_t of[MAX_NODES]; // That of a last step with a budget is only near the right one, by a screen.
} NodeValues;

// Evaluates the nodes before `end`. False if the lane cannot be judged, and so must not be run.
bool evaluate_until(const Evaluator *evaluator, Source source, Arguments in, NodeId end, NodeValues *values);

static inline bool evaluate(const Evaluator *evaluator, Source source, Arguments in, NodeValues *values) {
    return evaluate_until(evaluator, source, in, evaluator->expression.node_count, values);
}

// What the step's function is called with.
Arguments step_arguments(const Evaluator *evaluator, NodeId id, const NodeValues *values);

// A vector's true is -1, and is judged as 1. This turns either into the other.
uint64_t with_judged_truth(const Evaluator *evaluator, NodeId id, uint64_t bits);

// On what a device gave for the node.
Verdict judge_node(const Evaluator *evaluator, Source source, NodeId id, const NodeValues *values,
                   uint64_t got);
