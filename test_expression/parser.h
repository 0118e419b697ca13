// From text to an expression: "short x; uint y, z: RESULT" or "...: RESULT, RESULT".
#pragma once

#include "test_expression/tree.h"

enum { MOST_TEXT_BYTES = 2000, MOST_NESTING = 32 };

// Returns NULL, or what is wrong and where. Free that.
char *expression_parse(const char *text, bool is_vector, Expression *expression);
