// The relational functions that test reals, and the operator `!`.
#include "reference/math/exact.h"
#include "test_math/exact_inputs.h"
#include "test_math/suite.h"

// Without CL_FP_INF_NAN, a comparison with a NaN is implementation-defined.
#define COMPARISON(name) \
    { #name, REAL_TYPES, &name##_definition, .inputs = comparison_inputs, .traits = NEEDS_INF_NAN }
#define CLASS(name) \
    { #name, REAL_TYPES, &name##_definition, .inputs = comparison_inputs }

const Function relational_functions[] = {COMPARISON(isequal),
                                         COMPARISON(isnotequal),
                                         COMPARISON(isgreater),
                                         COMPARISON(isgreaterequal),
                                         COMPARISON(isless),
                                         COMPARISON(islessequal),
                                         COMPARISON(islessgreater),
                                         COMPARISON(isordered),
                                         COMPARISON(isunordered),
                                         CLASS(isfinite),
                                         CLASS(isinf),
                                         CLASS(isnan),
                                         CLASS(isnormal),
                                         CLASS(signbit),
                                         {"not", REAL_TYPES, &not_definition, .inputs = comparison_inputs,
                                          .traits = NEEDS_INF_NAN, .expression = "!a"},
                                         {0}};
