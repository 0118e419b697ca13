#include "test_math/suite.h"

const Function arithmetic_functions[] = {{0}};
