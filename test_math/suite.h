// The tables of the math catalog.
#pragma once

#include "common/catalog/function.h"
#include "reference/math/relaxed.h"

// The terms of every half_ and native_ function. The argument is any further traits.
#define HALF_PRECISION(more) .budget = EVERYWHERE(8192), .traits = ALWAYS_MAY_FLUSH | (more)
#define NATIVE(more) .budget = EVERYWHERE(NO_BOUND), .traits = ALWAYS_MAY_FLUSH | NO_EDGE_CASES | (more)

// Under relaxed math: 8192 ulp in the domain, or what the formula gives. A half_ function borrows its
// namesake's.
#define OR_DERIVED_IN(domain, formula) .relaxed = {domain, "8192 ulp or derived", formula}
#define OR_DERIVED(formula) OR_DERIVED_IN(derived_everywhere, formula)
#define OR_AS_RELAXED(namesake, domain, formula) \
    .relaxed = {domain, "8192 ulp or as relaxed " namesake, formula, true}

extern Suite math_suite;

extern const Function power_functions[], exponential_functions[], trigonometric_functions[],
    special_functions[], rounding_functions[], arithmetic_functions[], relational_functions[],
    common_functions[], contraction_functions[];
