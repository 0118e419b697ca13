// What one operation over many values may give, in whatever order it takes them.
#pragma once

#include "reference/portable/pair.h"
#include "reference/rules.h"
#include "reference/types.h"

typedef enum {
    NO_OPERATION,
    FOLD_ADD,
    FOLD_MUL,
    FOLD_MIN,
    FOLD_MAX,
    FOLD_AND,
    FOLD_OR,
    FOLD_XOR,
    LOGICAL_AND,
    LOGICAL_OR,
    LOGICAL_XOR,
    ALL_EQUAL
} Operation;

typedef enum {
    ANYTHING,
    SAME_BITS, // Or any NaN for a NaN.
    BITS_OR_ZERO,
    NOT_ZERO,
    WITHIN_BOUND // Of `exact`. A zero may have either sign.
} Demand;

typedef struct {
    Demand demand;
    uint64_t bits; // A result that is right.
    Pair exact;
    double bound;
} CollectiveResult;

#define NOT_JUDGED ((CollectiveResult){ANYTHING})

static inline CollectiveResult bits_result(uint64_t bits) {
    return (CollectiveResult){SAME_BITS, bits};
}

static inline CollectiveResult truth_result(bool truth) {
    return (CollectiveResult){truth ? NOT_ZERO : SAME_BITS, truth};
}

bool result_permits(const CollectiveResult *result, Format format, uint64_t got);

typedef struct {
    Operation operation;
    Format format;
    const Rules *rules;
    uint32_t terms;
    uint64_t bits; // The result so far, but for a sum or product of reals. For ALL_EQUAL, the first value.
    bool differs, has_nan, has_subnormal, has_infinity[2];
    // Of signed integers, how far a partial result can get above and below 0. It saturates.
    uint64_t reach[2];
    // Of the finite reals: the result; the largest partial result, and the least partial product but 0;
    Pair exact;
    double largest, least;
    // and the lowest bit of any term of a sum, or the product of the odd parts of the significands.
    double grain;
} Fold;

uint64_t identity_of(Operation operation, Format format);

Fold fold_start(Operation operation, Format format, const Rules *rules);
void fold_add(Fold *fold, uint64_t bits);
CollectiveResult fold_result(const Fold *fold);
