#include "test_math/suite.h"

const Function exponential_functions[] = {{0}};
