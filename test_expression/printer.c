#include "test_expression/printer.h"

#include <inttypes.h>

#include "test_expression/literals.h"

typedef struct {
    GString *text;
    const Expression *expression;
    const Wording *wording;
} Printer;

void append_type(GString *text, Type type, uint32_t lanes) {
    g_string_append(text, type_name(type));
    if (lanes > 1) {
        g_string_append_printf(text, "%u", lanes);
    }
}

// Whether an operator converts this operand to the type of its other one, or promotes it.
static bool is_converted_unasked(const Node *user, size_t k) {
    const Notation notation = user->step->notation;
    return notation == AS_PREFIX || notation == AS_INFIX || (notation == AS_CONDITIONAL && k != CONDITION);
}

// In its text, a vector's plain conversion is a cast, so that a fault of every width has one name.
static Notation notation_of(const Printer *printer, const Step *step) {
    const bool is_cast = printer->expression->is_vector && printer->wording->lanes == 0 &&
                         is_conversion(step) && step->subject.type != step->result &&
                         step == conversion_step(step->subject.type, step->result, true);
    return is_cast ? AS_CAST : step->notation;
}

// Whether the operand is a cast that reading would put back: the promotion of a scalar, or the change of a
// vector condition to the size of what it chooses.
static bool goes_without_saying(const Printer *printer, const Node *user, size_t k) {
    const Node *nodes = printer->expression->nodes, *node = &nodes[user->operands[k]];
    if (node->kind != STEP_NODE || notation_of(printer, node->step) != AS_CAST) {
        return false;
    }
    const Type from = node->step->subject.type;
    if (!printer->expression->is_vector) {
        return is_converted_unasked(user, k) && is_promoted(from) && node->type == TYPE_INT;
    }
    return user->step->notation == AS_CONDITIONAL && k == CONDITION && !is_real(type_format(from)) &&
           type_format(from).bits != type_format(node->type).bits && type_format(node->type).is_signed;
}

// Whether a plain int says the same, as in x << 23 for a long.
static bool needs_no_type(const Printer *printer, const Node *user, size_t k) {
    const Node *nodes = printer->expression->nodes, *literal = &nodes[user->operands[k]];
    const Format format = type_format(literal->type);
    const int64_t value = decode_integer(format, literal->bits);
    const int64_t least = format.is_signed ? -INT32_MAX : 0;
    return !is_real(format) && value >= least && value <= INT32_MAX && operand_count(user) > 1 &&
           is_converted_unasked(user, k) && !(is_shift(user->step) && k == 0) &&
           nodes[user->operands[1 - k]].kind != LITERAL_NODE;
}

static void print_literal(const Printer *printer, const Node *user, size_t k) {
    const Node *literal = &printer->expression->nodes[user->operands[k]];
    const Value value = {literal->type, literal->bits};
    if (printer->wording->lanes > 1) {
        g_string_append_c(printer->text, '(');
        append_type(printer->text, value.type, printer->wording->lanes);
        g_string_append(printer->text, ")(");
        append_literal(printer->text, value);
        g_string_append_c(printer->text, ')');
    } else if (needs_no_type(printer, user, k)) {
        g_string_append_printf(printer->text, "%" PRId64,
                               decode_integer(type_format(value.type), value.bits));
    } else {
        append_literal(printer->text, value);
    }
}

// More than C needs, so that no reader has to know its precedences.
static bool needs_parentheses(Notation operand, Notation user) {
    switch (operand) {
    case AS_CONDITIONAL:
        return user != AS_CALL;
    case AS_INFIX:
        return user != AS_CALL && user != AS_CONDITIONAL;
    case AS_PREFIX:
        return user == AS_PREFIX;
    default:
        return false;
    }
}

// The width goes after the type, as in convert_long4_sat.
static void print_function_name(const Printer *printer, const Step *step) {
    if (!is_conversion(step)) {
        g_string_append(printer->text, step->name);
        return;
    }
    const char *type = strchr(step->name, '_') + 1;
    g_string_append_len(printer->text, step->name, type - step->name);
    append_type(printer->text, step->result, printer->wording->lanes);
    g_string_append(printer->text, type + strlen(type_name(step->result)));
}

// NOLINTBEGIN(misc-no-recursion): at most MAX_NODES deep.

static void print_step(const Printer *printer, const Node *node);

static void print_operand(const Printer *printer, const Node *user, size_t k) {
    const Node *nodes = printer->expression->nodes;
    NodeId id = user->operands[k];
    if (!printer->wording->names[id] && goes_without_saying(printer, user, k)) {
        id = nodes[id].operands[0];
    }
    if (printer->wording->names[id]) {
        g_string_append(printer->text, printer->wording->names[id]);
    } else if (nodes[id].kind == VARIABLE_NODE) {
        g_string_append_c(printer->text, variable_name(nodes[id].bits));
    } else if (nodes[id].kind == LITERAL_NODE) {
        print_literal(printer, user, k);
    } else if (needs_parentheses(nodes[id].step->notation, notation_of(printer, user->step))) {
        g_string_append_c(printer->text, '(');
        print_step(printer, &nodes[id]);
        g_string_append_c(printer->text, ')');
    } else {
        print_step(printer, &nodes[id]);
    }
}

static void print_step(const Printer *printer, const Node *node) {
    GString *text = printer->text;
    switch (notation_of(printer, node->step)) {
    case AS_CAST:
        g_string_append_printf(text, "(%s)", type_name(node->type));
        print_operand(printer, node, 0);
        break;
    case AS_PREFIX:
        g_string_append(text, node->step->name);
        print_operand(printer, node, 0);
        break;
    case AS_INFIX:
        print_operand(printer, node, 0);
        g_string_append_printf(text, " %s ", node->step->name);
        print_operand(printer, node, 1);
        break;
    case AS_CONDITIONAL:
        print_operand(printer, node, CONDITION);
        g_string_append(text, " ? ");
        print_operand(printer, node, IF_TRUE);
        g_string_append(text, " : ");
        print_operand(printer, node, IF_FALSE);
        break;
    case AS_CALL:
        print_function_name(printer, node->step);
        for (size_t k = 0; k < operand_count(node); k++) {
            g_string_append(text, k ? ", " : "(");
            print_operand(printer, node, k);
        }
        g_string_append_c(text, ')');
        break;
    }
}

// NOLINTEND(misc-no-recursion)

void append_step(GString *text, const Expression *expression, NodeId id, const Wording *wording) {
    print_step(&(Printer){text, expression, wording}, &expression->nodes[id]);
}

char *expression_text(const Expression *expression) {
    GString *text = g_string_new(NULL);
    for (uint32_t k = 0; k < expression->variable_count; k++) {
        if (k > 0 && expression->variables[k] == expression->variables[k - 1]) {
            g_string_append_c(text, ',');
        } else {
            g_string_append_printf(text, "%s%s", k ? "; " : "", type_name(expression->variables[k]));
        }
        g_string_append_printf(text, " %c", variable_name(k));
    }
    for (uint32_t k = 0; k < expression->result_count; k++) {
        g_string_append(text, k ? ", " : ": ");
        append_step(text, expression, expression->results[k], &(Wording){0});
    }
    return g_string_free(text, FALSE);
}
