#include "test_expression/lines.h"

#include "common/text/user_value.h"
#include "test_expression/evaluator.h"
#include "test_expression/parser.h"
#include "test_expression/printer.h"

static char *read_lane(const char *text, const Expression *expression, Arguments *in) {
    g_auto(GStrv) values = g_strsplit(text, ",", -1);
    if (g_strv_length(values) != expression->variable_count) {
        return g_strdup_printf(
            "an input needs a value for each of the %u variables, with commas between them",
            expression->variable_count);
    }
    for (uint32_t k = 0; values[k]; k++) {
        const char *problem = user_value_parse(g_strstrip(values[k]), expression->variables[k], &in->bits[k]);
        if (problem) {
            return g_strdup_printf("'%.60s', for a %s, %s", values[k], type_name(expression->variables[k]),
                                   problem);
        }
    }
    return NULL;
}

char *read_written(const char *line, bool is_vector, Expression *expression, Witness *call) {
    const char *at = g_strrstr(line, " at ");
    g_autofree char *text = g_strndup(line, at ? (size_t)(at - line) : strlen(line));
    char *problem = expression_parse(text, is_vector, expression);
    *call = (Witness){0};
    if (problem || !at) {
        return problem;
    }
    g_auto(GStrv) lanes = g_strsplit(at + strlen(" at"), " beside ", MAX_LANES);
    for (char **lane = lanes; *lane && !problem; lane++) {
        problem = read_lane(*lane, expression, &call->lanes[call->lane_count++]);
    }
    return problem;
}

// Text that suits only vectors, as max(x + y, x) does for shorts, is run only by them, and the other way
// round.
char *check_written(const char *line, Type *type) {
    Expression expression;
    Witness call;
    g_autofree char *as_scalars = read_written(line, false, &expression, &call);
    g_autofree char *as_vectors = as_scalars ? read_written(line, true, &expression, &call) : NULL;
    if (as_vectors) {
        return g_steal_pointer(&as_scalars);
    }
    *type = expression.variables[0];
    g_autofree char *text = expression_text(&expression);
    if (strlen(text) >= EXPRESSION_SIZE) {
        return g_strdup_printf("as ulpgate writes it, it is longer than the limit of %d bytes",
                               EXPRESSION_SIZE - 1);
    }
    return expression_refusal(&expression);
}

GStrv lines_of_type(const char *lines, Type type) {
    g_auto(GStrv) all = g_strsplit(lines, "\n", -1);
    g_autofree char *start = g_strconcat(type_name(type), " ", NULL);
    g_autoptr(GStrvBuilder) own = g_strv_builder_new();
    for (char **line = all; *line; line++) {
        if (g_str_has_prefix(g_strchug(*line), start)) {
            g_strv_builder_add(own, *line);
        }
    }
    return g_strv_builder_end(own);
}
