// The error and gamma functions.
#include "test_math/transcendental.h"

const Function special_functions[] = {
    ROW(erf, ULPS(16, 16, 16, 4, 4), erf_inputs),
    ROW(erfc, ULPS(16, 16, 16, 4, 4), erfc_inputs),
    ROW(tgamma, ULPS(16, 16, 16, 4, 4), tgamma_inputs),
    ROW(lgamma, EVERYWHERE(NO_BOUND), lgamma_inputs),
    {"lgamma_r", REAL_TYPES, &lgamma_definition, &gamma_sign_definition, EVERYWHERE(NO_BOUND), lgamma_inputs},
    {0}};
