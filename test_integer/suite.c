#include "test_integer/suite.h"

Suite integer_suite = {rotate_functions, integer_functions, operator_functions,
                       select_functions, moments_functions, NULL};
