// The tables of the integer catalog.
#pragma once

#include "common/catalog/function.h"

extern Suite integer_suite;

extern const Function rotate_functions[], integer_functions[], operator_functions[], select_functions[],
    moments_functions[];
