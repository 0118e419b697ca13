// The tables of the catalog of functions of whole vectors.
#pragma once

#include "common/catalog/function.h"

extern Suite vector_suite;

extern const Function geometric_functions[], any_functions[], shuffle_functions[];
