// The operations that an expression is made of. Each is an overload of a function of the other catalogs,
// which alone say what it means.
#pragma once

#include <glib.h>

#include "common/catalog/function.h"

typedef enum { AS_CALL, AS_PREFIX, AS_INFIX, AS_CONDITIONAL, AS_CAST } Notation;

// The operands of ?:, in the order of the function's arguments.
enum { IF_FALSE, IF_TRUE, CONDITION };

typedef struct {
    const char *name; // Such as "clz", "<<", "?:" or "(long)".
    Notation notation;
    const Function *function;
    Subject subject; // With the rules of a device that has every feature.
    Type result;     // In OpenCL C, where a comparison of scalars gives an int.
    bool is_exact;   // On such a device it has one right result, so another step may take that.
} Step;

// Scalars and vectors have different steps: only scalars are promoted and cast. Each returns an array of Step
// pointers that lasts as long as the program. The second returns NULL if there are none.
const GPtrArray *all_steps(bool is_vector);
const GPtrArray *steps_named(const char *name, bool is_vector);

// Or NULL.
const Step *step_taking(const char *name, bool is_vector, const Type *arguments, size_t count);

// A cast for scalars, and convert_ for vectors.
const Step *conversion_step(Type from, Type to, bool is_vector);

static inline bool is_conversion(const Step *step) {
    return (step->function->traits & IS_CONVERSION) != 0;
}

static inline bool is_comparison(const Step *step) {
    return step->subject.outputs[0]->result == ROLE_BOOLEAN;
}

static inline bool is_shift(const Step *step) {
    return step->notation == AS_INFIX && step->function->count_positions;
}

// As a scalar operand, it becomes an int.
static inline bool is_promoted(Type type) {
    return type >= TYPE_CHAR && type < TYPE_INT;
}

// Which argument is written in this place.
static inline size_t written_operand(const Step *step, size_t place) {
    return step->notation == AS_CONDITIONAL ? CONDITION - place : place;
}

// Whether the subject's rules leave a call no tolerance.
bool has_exact_rules(const Subject *subject);
