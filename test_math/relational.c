// The relational functions that test reals, and the operator `!`.
// Definitions: reference/math/relational.c. Inputs: exact_inputs.c.
#include "reference/math/exact.h"
#include "test_math/exact_inputs.h"
#include "test_math/suite.h"

// Without CL_FP_INF_NAN, a comparison with a NaN is implementation-defined.
#define COMPARISON .inputs = comparison_inputs, .traits = NEEDS_INF_NAN

const Function relational_functions[] = {
    {"isequal", REAL_TYPES, &isequal_definition, COMPARISON},
    {"isnotequal", REAL_TYPES, &isnotequal_definition, COMPARISON},
    {"isgreater", REAL_TYPES, &isgreater_definition, COMPARISON},
    {"isgreaterequal", REAL_TYPES, &isgreaterequal_definition, COMPARISON},
    {"isless", REAL_TYPES, &isless_definition, COMPARISON},
    {"islessequal", REAL_TYPES, &islessequal_definition, COMPARISON},
    {"islessgreater", REAL_TYPES, &islessgreater_definition, COMPARISON},
    {"isordered", REAL_TYPES, &isordered_definition, COMPARISON},
    {"isunordered", REAL_TYPES, &isunordered_definition, COMPARISON},
    {"isfinite", REAL_TYPES, &isfinite_definition, .inputs = comparison_inputs},
    {"isinf", REAL_TYPES, &isinf_definition, .inputs = comparison_inputs},
    {"isnan", REAL_TYPES, &isnan_definition, .inputs = comparison_inputs},
    {"isnormal", REAL_TYPES, &isnormal_definition, .inputs = comparison_inputs},
    {"signbit", REAL_TYPES, &signbit_definition, .inputs = comparison_inputs},
    {"not", REAL_TYPES, &not_definition, COMPARISON, .expression = "!a"},
    {0}};
