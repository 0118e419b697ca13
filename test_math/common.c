#include "test_math/suite.h"

const Function common_functions[] = {{0}};
