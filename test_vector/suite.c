#include "test_vector/suite.h"

Suite vector_suite = {geometric_functions, any_functions, shuffle_functions, NULL};
