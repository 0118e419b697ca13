#include "test_math/suite.h"

Suite math_suite = {power_functions,         exponential_functions,
                    trigonometric_functions, special_functions,
                    rounding_functions,      arithmetic_functions,
                    relational_functions,    common_functions,
                    contraction_functions,   NULL};
