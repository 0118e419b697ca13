#include "test_expression/smaller.h"

#include "test_expression/literals.h"
#include "test_expression/printer.h"

enum { TRIED_LITERALS = 8 };

typedef struct {
    Expression whole; // Each variable's position is the number of its node, plus MAX_NODES for a second.
    Smaller limit;
    GPtrArray *found;
    bool may_move_fault; // For those that are being offered.
} Offers;

static void measure(Smaller *smaller) {
    smaller->text = expression_text(&smaller->expression);
    smaller->steps = count_written(&smaller->expression, STEP_NODE);
    smaller->literals = count_written(&smaller->expression, LITERAL_NODE);
    smaller->repeats =
        count_written(&smaller->expression, VARIABLE_NODE) - smaller->expression.variable_count;
    smaller->first_literals = 0;
    for (NodeId id = 0; id < smaller->expression.node_count; id++) {
        const Node *nodes = smaller->expression.nodes;
        smaller->first_literals +=
            operand_count(&nodes[id]) == 2 && nodes[nodes[id].operands[0]].kind == LITERAL_NODE;
    }
}

static int compare_sizes(const Smaller *a, const Smaller *b) {
    const size_t sizes[][2] = {{a->steps, b->steps},
                               {a->literals, b->literals},
                               {a->repeats, b->repeats},
                               {a->first_literals, b->first_literals},
                               {strlen(a->text), strlen(b->text)}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        if (sizes[i][0] != sizes[i][1]) {
            return sizes[i][0] < sizes[i][1] ? -1 : 1;
        }
    }
    return strcmp(a->text, b->text);
}

static int by_size(const void *a, const void *b) {
    return compare_sizes(*(const Smaller *const *)a, *(const Smaller *const *)b);
}

static void free_smaller(void *smaller) {
    g_free(((Smaller *)smaller)->text);
    g_free(smaller);
}

static gboolean has_same_text(const void *a, const void *b) {
    return g_str_equal(((const Smaller *)a)->text, ((const Smaller *)b)->text);
}

static void offer(Offers *offers, const Expression *draft) {
    Smaller smaller = {.may_move_fault = offers->may_move_fault};
    uint64_t origins[MAX_ARGUMENTS];
    if (!expression_tidy(draft, &smaller.expression, origins)) {
        return;
    }
    for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        smaller.origins[k] = (NodeId)(origins[k] % MAX_NODES);
    }
    measure(&smaller);
    if (compare_sizes(&smaller, &offers->limit) < 0 &&
        !g_ptr_array_find_with_equal_func(offers->found, &smaller, has_same_text, NULL)) {
        g_ptr_array_add(offers->found, g_memdup2(&smaller, sizeof smaller));
    } else {
        g_free(smaller.text);
    }
}

static void offer_with(Offers *offers, NodeId id, Node replacement) {
    Expression draft = offers->whole;
    draft.nodes[id] = replacement;
    offer(offers, &draft);
}

static Node variable_for(const Expression *expression, NodeId id) {
    return (Node){VARIABLE_NODE, expression->nodes[id].type, id};
}

// The step as the only result, with variables for the steps that it takes. One of those may be spared, whose
// own operands are then replaced.
static void offer_cut(Offers *offers, NodeId result, NodeId spared, NodeKind least_cut) {
    Expression draft = offers->whole;
    draft.result_count = 1;
    draft.results[0] = result;
    for (NodeId id = 0; id < result; id++) {
        if (id != spared && draft.nodes[id].kind >= least_cut) {
            draft.nodes[id] = variable_for(&draft, id);
        }
    }
    offer(offers, &draft);
}

// Most faults lie in one step or two, so these save many rounds.
static void offer_parts(Offers *offers, NodeId id) {
    const Node *node = &offers->whole.nodes[id];
    Expression draft = offers->whole;
    draft.result_count = 1;
    draft.results[0] = id;
    offer(offers, &draft);
    offer_cut(offers, id, NO_NODE, LITERAL_NODE);
    offer_cut(offers, id, NO_NODE, STEP_NODE);
    for (size_t k = 0; k < operand_count(node); k++) {
        offer_cut(offers, id, node->operands[k], STEP_NODE);
    }
}

// Only steps that compute alike stand in for each other, as convert_int does for convert_int_rte, or < for
// isless. Any other might be wrong for a reason of its own.
static bool is_alike(const Step *a, const Step *b) {
    const Subject *one = &a->subject, *other = &b->subject;
    return one->outputs[0]->screen == other->outputs[0]->screen && a->result == b->result &&
           a->is_exact == b->is_exact && one->arity == other->arity &&
           memcmp(one->argument_types, other->argument_types, one->arity * sizeof(Type)) == 0;
}

static void offer_other_steps(Offers *offers, NodeId id) {
    const Node *nodes = offers->whole.nodes;
    const GPtrArray *steps = all_steps(offers->whole.is_vector);
    Node node = nodes[id];
    for (uint32_t i = 0; i < steps->len; i++) {
        node.step = steps->pdata[i];
        if (is_alike(node.step, nodes[id].step)) {
            offer_with(offers, id, node);
        }
    }
}

static void offer_swapped(Offers *offers, NodeId id) {
    const Node *nodes = offers->whole.nodes;
    Node node = nodes[id];
    const Node *left = &nodes[node.operands[0]], *right = &nodes[node.operands[1]];
    if (operand_count(&node) == 2 && left->type == right->type) {
        node.operands[0] = nodes[id].operands[1];
        node.operands[1] = nodes[id].operands[0];
        offer_with(offers, id, node);
    }
}

// This one use of the operand gets a variable of its own.
static void offer_apart(Offers *offers, NodeId id, size_t k) {
    Expression draft = offers->whole;
    if (draft.node_count < MAX_NODES) {
        Node *variable = &draft.nodes[draft.node_count];
        *variable = variable_for(&draft, draft.nodes[id].operands[k]);
        variable->bits += MAX_NODES;
        draft.nodes[id].operands[k] = draft.node_count++;
        offer(offers, &draft);
    }
}

static void offer_for_step(Offers *offers, NodeId id, uint64_t value) {
    const Node *nodes = offers->whole.nodes;
    offer_parts(offers, id);
    offer_other_steps(offers, id);
    offer_with(offers, id, (Node){LITERAL_NODE, nodes[id].type, value});
    for (size_t k = 0; k < operand_count(&nodes[id]); k++) {
        offer_apart(offers, id, k);
        if (nodes[nodes[id].operands[k]].type == nodes[id].type) {
            offer_with(offers, id, nodes[nodes[id].operands[k]]);
        }
    }
}

// So that a fault which many literals show is named by one of them.
static void offer_for_literal(Offers *offers, NodeId id) {
    const Type type = offers->whole.nodes[id].type;
    const Format format = type_format(type);
    for (size_t i = 0; i < TRIED_LITERALS; i++) {
        offer_with(offers, id, (Node){LITERAL_NODE, type, telling_literals(type)->bits[i]});
        if (!is_real(format)) {
            offer_with(offers, id, (Node){LITERAL_NODE, type, (i ? single_bit(i) : 3) & all_bits(format)});
        }
    }
}

GPtrArray *smaller_expressions(const Expression *expression, const NodeValues *values) {
    Offers offers = {*expression, {*expression}, g_ptr_array_new_with_free_func(free_smaller)};
    measure(&offers.limit);
    for (NodeId id = 0; id < expression->node_count; id++) {
        if (expression->nodes[id].kind == VARIABLE_NODE) {
            offers.whole.nodes[id] = variable_for(expression, id);
        }
    }
    offer(&offers, &offers.whole); // A user's may have variables to spare.
    for (NodeId id = 0; id < expression->node_count; id++) {
        offer_with(&offers, id, variable_for(expression, id));
        if (expression->nodes[id].kind == STEP_NODE) {
            offer_for_step(&offers, id, values->of[id]);
        }
    }
    offers.may_move_fault = true;
    for (NodeId id = 0; id < expression->node_count; id++) {
        if (expression->nodes[id].kind == STEP_NODE) {
            offer_swapped(&offers, id);
        } else if (expression->nodes[id].kind == LITERAL_NODE) {
            offer_for_literal(&offers, id);
        }
    }
    g_free(offers.limit.text);
    g_ptr_array_sort(offers.found, by_size);
    return offers.found;
}
