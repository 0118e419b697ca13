#include "test_integer/suite.h"

const Function moments_functions[] = {{0}};
