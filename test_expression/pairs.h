// Every exact step of a type, feeding each argument of every exact step that takes its result.
#pragma once

#include "test_expression/tree.h"

// What a pair's other operands are.
typedef enum {
    WITH_VARIABLES,
    WITH_INNER_ZERO,
    WITH_INNER_LITERAL,
    WITH_OUTER_LITERAL,
    WITH_BOTH_LITERALS,
    WITH_OPERAND_TWICE, // As in f(g(x, y), x).
    PAIR_VARIETIES
} PairVariety;

size_t pair_count(Type type, bool is_vector);

// The key chooses the literals. False if the pair has no such variety.
bool make_pair(Type type, bool is_vector, size_t number, PairVariety variety, uint64_t key,
               Expression *expression);
