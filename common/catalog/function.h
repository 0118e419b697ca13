// An entry of the catalog: all that is particular to one function.
#pragma once

#include <string.h>

#include "common/inputs/family.h"
#include "common/inputs/specials.h"
#include "reference/budget.h"
#include "reference/subject.h"

// The bits that are left out are those of RuleTrait.
typedef enum {
    THOROUGH = 1 << 0,             // Level quick runs every mode, form and width.
    EXPONENT_SATURATES = 1 << 7,   // Few values of its int matter, so half can be exhaustive.
    NEEDS_FEATURE = 1 << 8,        // Its extension provides it as an optional feature of OpenCL C 3.0.
    SHORT_CALL = 1 << 9,           // Its call is a few instructions.
    EXHAUSTIVE_SUFFICES = 1 << 10, // Where it is exhaustive, a higher level adds no aimed inputs.
    IS_CAST = 1 << 11,             // Each lane is cast to a vector apart, and a scalar is assigned too.
    ALIGNED_ACCESS = 1 << 12,      // Its address is aligned to the vector, and three lanes take four places.
    FIRST_MAY_BE_SCALAR = 1 << 13, // An overload takes a scalar and then a vector.
    IS_CONVERSION = 1 << 14,       // Or a load or a store. It has no narrow form.
    QUICK_LITERALS = 1 << 15,      // Compilers rewrite it for literals, so quick tries them in every type.
    LONG_CALL = 1 << 16,           // It takes much code, as is assumed of a function with a budget in ulps.
    DIVIDES = 1 << 18,             // An integer quotient or remainder, which gets the hard divisors.
    MAY_OVERFLOW = 1 << 19         // That is undefined behaviour, so such inputs are not even run.
} Trait;

// A load is called as name(offset, p), and its argument is what lies there. A store is called as
// name(a, offset, p), and its result is what lies there afterwards.
typedef enum { NO_ACCESS, LOADS, STORES } Access;

// An expression in a, b and c with a known result, for the nested form. F is the function under test.
typedef struct {
    const char *expression;
    const Definition *definition;
    const WeightedFamily *inputs;
    uint32_t count_positions;
    uint32_t widths; // Where not all six.
} Composition;

// The LANE function of a function's screen, and the files that define it and its input families.
typedef struct {
    const char *lane, *screen_file, *inputs_file;
} PortableScreen;

typedef struct Engine Engine;

typedef struct {
    const char *name;
    uint32_t types;
    const Definition *result;
    const Definition *stored; // The output that goes through a pointer, if any.
    Budget budget;
    const WeightedFamily *inputs;
    // Optional from here on. Sets of arguments are masks of positions.
    double absolute_budget; // For full-profile float, in place of its ulps.
    RelaxedBudget relaxed;
    uint32_t traits; // Of Trait and RuleTrait.
    // In a, b and c, where the call is not name(a, b, c). It may use the macros of kernels/width.cl, and {n}
    // stands for the width's suffix.
    const char *expression;
    const char *spirv_expression;  // In its place, where SPIR-V leaves undefined what OpenCL C does not.
    const char *scalar_expression; // In its place at width 1, where the definition differs for scalars.
    const Definition *fused;       // In place of `result`, where the build options let mad replace a * b + c.
    const char *contraction;       // The state of FP_CONTRACT round the expression: "ON" or "OFF".
    Access access;
    uint32_t widths;          // Where not all six.
    uint32_t scalar_overload; // The arguments that another overload takes as scalars.
    uint32_t always_scalar;   // The arguments that are scalars in every overload.
    uint32_t count_positions; // The arguments that count bits: every value to past the width is special.
    const char *extension;    // An extension or feature that provides the function.
    uint32_t language;        // The OpenCL C version that provides it, as 120 or 200. Either suffices.
    const char *literals[MAX_ARGUMENTS]; // Blank-separated, the most telling first; there are defaults.
    // Special values of the first argument that go before the usual ones. They are its literals too.
    void (*add_specials)(const Subject *subject, ValueList *list);
    AimFirst *aim_first;             // For a second argument that is a literal or a scalar.
    const Composition *compositions; // Ends with {0}.
    const PortableScreen *portable;  // Lets --screen device run this function.
    // The function whose inputs it has, where not its own. Functions that share theirs must lie together.
    const char *inputs_name;
    const Engine *engine; // Where the function is not element-wise.
    const void *detail;   // For that engine.
} Function;

static inline const char *function_inputs_name(const Function *function) {
    return function->inputs_name ? function->inputs_name : function->name;
}

static inline bool functions_share_inputs(const Function *a, const Function *b) {
    return strcmp(function_inputs_name(a), function_inputs_name(b)) == 0;
}

// A table is an array of functions that ends with {0}; a suite is an array of tables that ends with NULL.
typedef const Function *const Suite[];
