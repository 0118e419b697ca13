// The conversions and overloads of OpenCL C. What it converts unasked becomes a step of its own, and vectors
// get the conversions that scalars of unlike types would have.
#pragma once

#include "test_expression/tree.h"

// Each returns NO_NODE if the operands do not suit, or there is no room.

// A literal is converted at once.
NodeId add_conversion(Expression *expression, NodeId operand, Type type);

// The operands are in the order of the text. An operator on integer literals, or the minus of any, gives a
// literal.
NodeId add_operator(Expression *expression, const char *name, const NodeId *written, size_t count);

// Literals take the types that an overload needs.
NodeId add_call(Expression *expression, const char *name, const NodeId *operands, size_t count);
