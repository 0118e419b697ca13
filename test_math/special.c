#include "test_math/suite.h"

const Function special_functions[] = {{0}};
