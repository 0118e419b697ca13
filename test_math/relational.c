#include "test_math/suite.h"

const Function relational_functions[] = {{0}};
