// Seeded trees of up to four levels of exact steps.
#pragma once

#include "test_expression/tree.h"

// It starts from a variable of the type. False for the few keys that give no expression.
bool make_tree(Type type, bool is_vector, uint64_t key, Expression *expression);
