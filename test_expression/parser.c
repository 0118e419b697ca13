#include "test_expression/parser.h"

#include "test_expression/literals.h"
#include "test_expression/printer.h"
#include "test_expression/typing.h"

enum { TOKEN_SIZE = 64 };

typedef struct {
    const char *text;
    const char *start, *end; // Of the token.
    char token[TOKEN_SIZE];  // Empty at the end of the text.
    char names[MAX_ARGUMENTS][TOKEN_SIZE];
    uint32_t nesting;
    Expression *expression;
    char *problem; // The first.
} Parser;

// From the loosest to the tightest, as in C.
static const char *const infix_levels[][5] = {
    {"||"},       {"&&"},     {"|"},          {"^"}, {"&"}, {"==", "!="}, {"<", "<=", ">", ">="},
    {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"}};

G_GNUC_PRINTF(3, 4) static NodeId refuse(Parser *parser, const char *place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!parser->problem) {
        parser->problem = g_strdup_printf("at column %td: %s", place - parser->text + 1, cause);
    }
    return NO_NODE;
}

static NodeId refuse_token(Parser *parser, const char *expected) {
    if (!*parser->token) {
        return refuse(parser, parser->start, "expected %s, but the text ends", expected);
    }
    g_autofree char *shown = g_strescape(parser->token, NULL);
    return refuse(parser, parser->start, "expected %s, not '%s'", expected, shown);
}

static bool is_word_character(char c) {
    return g_ascii_isalnum(c) || c == '_';
}

static bool starts_number(const char *text) {
    return g_ascii_isdigit(text[*text == '.']);
}

static const char *token_end(const char *at) {
    if (starts_number(at)) {
        const char *exponents = g_ascii_tolower(at[1]) == 'x' ? "pP" : "eE";
        while (is_word_character(*at) || *at == '.' ||
               ((*at == '+' || *at == '-') && strchr(exponents, at[-1]))) {
            at++;
        }
        return at;
    }
    if (is_word_character(*at)) {
        while (is_word_character(*at)) {
            at++;
        }
        return at;
    }
    const bool is_pair =
        *at && ((at[1] == *at && strchr("<>&|+-", *at)) || (at[1] == '=' && strchr("<>=!", *at)));
    return at + (*at != '\0') + is_pair;
}

static void advance(Parser *parser) {
    parser->start = parser->end + strspn(parser->end, " \t\r\n");
    parser->end = token_end(parser->start);
    const size_t length = (size_t)(parser->end - parser->start);
    if (g_strlcpy(parser->token, parser->start, MIN(length + 1, TOKEN_SIZE)) && length >= TOKEN_SIZE) {
        refuse(parser, parser->start, "a word or number has at most %d characters", TOKEN_SIZE - 1);
    }
}

static bool accept(Parser *parser, const char *token) {
    const bool found = !parser->problem && g_str_equal(parser->token, token);
    if (found) {
        advance(parser);
    }
    return found;
}

static void require(Parser *parser, const char *token) {
    if (!accept(parser, token)) {
        g_autofree char *quoted = g_strdup_printf("'%s'", token);
        refuse_token(parser, quoted);
    }
}

// Passes on a node that was made, or says why it was not.
static NodeId made(Parser *parser, NodeId id, const char *place, const char *name, const NodeId *operands,
                   size_t count) {
    if (id != NO_NODE) {
        return id;
    }
    if (parser->expression->node_count == MAX_NODES) {
        return refuse(parser, place, "an expression has at most %d different parts", MAX_NODES);
    }
    g_autoptr(GString) given = g_string_new(NULL);
    for (size_t k = 0; k < count; k++) {
        const Node *node = &parser->expression->nodes[operands[k]];
        g_string_append(given, k ? ", " : "");
        if (node->kind == LITERAL_NODE) {
            append_literal(given, (Value){node->type, node->bits});
        } else {
            g_string_append(given, type_name(node->type));
        }
    }
    return refuse(parser, place, "%s is not defined for (%s)", name, given->str);
}

static NodeId apply_operator(Parser *parser, const char *place, const char *name, const NodeId *operands,
                             size_t count) {
    if (parser->problem) {
        return NO_NODE;
    }
    return made(parser, add_operator(parser->expression, name, operands, count), place, name, operands,
                count);
}

static uint32_t variable_named(const Parser *parser, const char *name) {
    uint32_t k = 0;
    while (k < parser->expression->variable_count && !g_str_equal(parser->names[k], name)) {
        k++;
    }
    return k;
}

// NOLINTBEGIN(misc-no-recursion): MOST_NESTING bounds it.

static NodeId parse_conditional(Parser *parser);

static NodeId parse_call(Parser *parser, const char *place, const char *name) {
    if (!steps_named(name, parser->expression->is_vector)) {
        return refuse(parser, place,
                      "%s cannot be a step: it is no built-in that takes and gives single values within a "
                      "stated bound",
                      name);
    }
    NodeId operands[MAX_ARGUMENTS] = {0};
    size_t count = 0;
    do {
        operands[count++] = parse_conditional(parser);
    } while (count < MAX_ARGUMENTS && accept(parser, ","));
    require(parser, ")");
    if (parser->problem) {
        return NO_NODE;
    }
    return made(parser, add_call(parser->expression, name, operands, count), place, name, operands, count);
}

static NodeId parse_atom(Parser *parser) {
    const char *place = parser->start;
    if (!is_word_character(*place) && !starts_number(place)) {
        return refuse_token(parser, "a value");
    }
    g_autofree char *word = g_strdup(parser->token);
    advance(parser);
    if (!starts_number(word) && accept(parser, "(")) {
        return parse_call(parser, place, word);
    }
    const uint32_t position = variable_named(parser, word);
    if (position < parser->expression->variable_count) {
        return variable_node(parser->expression, position);
    }
    Value value;
    const char *problem = literal_parse(word, &value);
    if (problem) {
        return refuse(parser, place, "%s %s", word, starts_number(word) ? problem : "is not declared");
    }
    return made(parser, add_literal(parser->expression, value), place, word, NULL, 0);
}

static NodeId parse_unary(Parser *parser);

static NodeId parse_cast(Parser *parser, const char *place) {
    const Type type = type_named(parser->token);
    advance(parser);
    require(parser, ")");
    const NodeId operand = parse_unary(parser);
    if (parser->problem) {
        return NO_NODE;
    }
    g_autofree char *name = g_strconcat("a cast to ", type_name(type), NULL);
    return made(parser, add_conversion(parser->expression, operand, type), place, name, &operand, 1);
}

static NodeId parse_prefixed(Parser *parser) {
    static const char *const prefixes[] = {"-", "~", "!"};
    const char *place = parser->start;
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        if (accept(parser, prefixes[i])) {
            return apply_operator(parser, place, prefixes[i], (NodeId[]){parse_unary(parser)}, 1);
        }
    }
    if (!accept(parser, "(")) {
        return parse_atom(parser);
    }
    if (type_named(parser->token) < TYPE_COUNT) {
        return parse_cast(parser, place);
    }
    const NodeId inside = parse_conditional(parser);
    require(parser, ")");
    return inside;
}

static NodeId parse_unary(Parser *parser) {
    if (parser->nesting == MOST_NESTING) {
        return refuse(parser, parser->start, "an expression is nested at most %d deep", MOST_NESTING);
    }
    parser->nesting++;
    const NodeId id = parse_prefixed(parser);
    parser->nesting--;
    return id;
}

static NodeId parse_infix(Parser *parser, size_t level) {
    if (level == G_N_ELEMENTS(infix_levels)) {
        return parse_unary(parser);
    }
    NodeId left = parse_infix(parser, level + 1);
    while (!parser->problem && g_strv_contains(infix_levels[level], parser->token)) {
        const char *place = parser->start;
        g_autofree char *name = g_strdup(parser->token);
        advance(parser);
        left = apply_operator(parser, place, name, (NodeId[]){left, parse_infix(parser, level + 1)}, 2);
    }
    return left;
}

static NodeId parse_conditional(Parser *parser) {
    NodeId operands[] = {parse_infix(parser, 0), NO_NODE, NO_NODE};
    const char *place = parser->start;
    if (!accept(parser, "?")) {
        return operands[0];
    }
    parser->nesting++;
    operands[1] = parse_conditional(parser);
    require(parser, ":");
    operands[2] = parse_conditional(parser);
    parser->nesting--;
    return apply_operator(parser, place, "?:", operands, 3);
}

// NOLINTEND(misc-no-recursion)

static void parse_variable(Parser *parser, Type type) {
    Expression *expression = parser->expression;
    if (!is_word_character(*parser->token) || starts_number(parser->token) ||
        type_named(parser->token) < TYPE_COUNT) {
        refuse_token(parser, "the name of a variable");
    } else if (variable_named(parser, parser->token) < expression->variable_count) {
        refuse(parser, parser->start, "%s is declared twice", parser->token);
    } else if (add_variable(expression, type) == NO_NODE) {
        refuse(parser, parser->start, "an expression has at most %d variables", MAX_ARGUMENTS);
    } else {
        g_strlcpy(parser->names[expression->variable_count - 1], parser->token, TOKEN_SIZE);
        advance(parser);
    }
}

static void parse_variables(Parser *parser) {
    do {
        const Type type = type_named(parser->token);
        if (type == TYPE_COUNT) {
            refuse_token(parser, "a scalar type, as in 'float x, y: x * y'");
            return;
        }
        advance(parser);
        do {
            parse_variable(parser, type);
        } while (accept(parser, ","));
    } while (accept(parser, ";"));
    require(parser, ":");
}

static void parse_results(Parser *parser) {
    Expression *expression = parser->expression;
    do {
        const char *place = parser->start;
        const NodeId result = parse_conditional(parser);
        if (!parser->problem && expression->nodes[result].kind != STEP_NODE) {
            refuse(parser, place, "a result needs an operator or a call on a variable");
        }
        expression->results[expression->result_count++] = result;
    } while (expression->result_count < MAX_OUTPUTS && accept(parser, ","));
    if (*parser->token) {
        refuse_token(parser, "an operator or the end");
    }
}

char *expression_parse(const char *text, bool is_vector, Expression *expression) {
    if (strlen(text) > MOST_TEXT_BYTES) {
        return g_strdup_printf("the text is longer than the limit of %d bytes", MOST_TEXT_BYTES);
    }
    *expression = (Expression){is_vector};
    Parser parser = {text, text, text, .expression = expression};
    advance(&parser);
    parse_variables(&parser);
    parse_results(&parser);
    if (!parser.problem) {
        *expression = expression_pruned(expression);
    }
    return parser.problem;
}
