// The expressions that optimisers match, in every variety of their operators, literals and types.
#pragma once

#include "test_expression/instance.h"
#include "test_expression/shape_table.h"

enum { MOST_VARIETIES = 2048 }; // Of one shape.

// The shapes take turns, so that any first few have each shape's most telling varieties. This is how many
// there are with at most so many of each shape.
size_t shape_count(Type type, ExpressionForm form, uint32_t varieties);

const Shape *shape_numbered(Type type, ExpressionForm form, size_t number);

// False if there is no such expression, as where its types do not suit.
bool make_shape(Type type, ExpressionForm form, bool is_vector, size_t number, Expression *expression);
