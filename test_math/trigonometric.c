#include "test_math/suite.h"

const Function trigonometric_functions[] = {{0}};
