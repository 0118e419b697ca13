// The expressions that people write, in --expression and among the hard cases. A line is the text, and then
// perhaps " at " and a call as --at takes it.
#pragma once

#include "test_expression/tree.h"

// The call has no lanes if the line gives none. Returns NULL, or what is wrong and where. Free that.
char *read_written(const char *line, bool is_vector, Expression *expression, Witness *call);

// For Engine.check_expression.
char *check_written(const char *line, Type *type);

// The lines whose first variable has this type.
GStrv lines_of_type(const char *lines, Type type);

static inline bool line_has_call(const char *line) {
    return strstr(line, " at ") != NULL;
}
