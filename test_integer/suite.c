#include "test_integer/suite.h"

Suite integer_suite = {moments_functions, NULL};
