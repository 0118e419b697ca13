#include "test_math/suite.h"

const Function rounding_functions[] = {{0}};
