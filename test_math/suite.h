// The tables of the math catalog.
#pragma once

#include "common/catalog/function.h"

extern Suite math_suite;

extern const Function power_functions[], exponential_functions[], trigonometric_functions[],
    special_functions[], rounding_functions[], arithmetic_functions[], relational_functions[],
    common_functions[];
