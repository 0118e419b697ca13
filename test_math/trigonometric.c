// The trigonometric functions and their inverses.
#include "test_math/transcendental.h"

#define RADIAN_RELAXED .relaxed = {sin_cos_relaxed, "2^-11 absolute on [-pi, pi]"}
#define HALF_TURN_RELAXED .relaxed = {sinpi_cospi_relaxed, "2^-11 absolute on [-1, 1]"}
#define ARC_RELAXED .relaxed = {arc_relaxed, "4096 ulp"}

const Function trigonometric_functions[] = {
    ROW(sin, ULPS(4, 4, 4, 2, 2), radian_inputs, RADIAN_RELAXED),
    ROW(cos, ULPS(4, 4, 4, 2, 2), radian_inputs, RADIAN_RELAXED),
    {"sincos", REAL_TYPES, &sin_definition, &cos_definition, ULPS(4, 4, 4, 2, 2), radian_inputs,
     RADIAN_RELAXED},
    ROW(tan, ULPS(5, 5, 5, 2.5, 3), radian_inputs, OR_DERIVED(any_formula_relaxed)),
    ROW(sinpi, ULPS(4, 4, 4, 2, 2), half_turn_inputs, HALF_TURN_RELAXED),
    ROW(cospi, ULPS(4, 4, 4, 2, 2), half_turn_inputs, HALF_TURN_RELAXED),
    ROW(tanpi, ULPS(6, 6, 6, 2, 3), half_turn_inputs, OR_DERIVED(tanpi_relaxed)),
    ROW(asin, ULPS(4, 4, 4, 2, 3), within_unit_inputs, ARC_RELAXED),
    ROW(acos, ULPS(4, 4, 4, 2, 3), within_unit_inputs, ARC_RELAXED),
    ROW(atan, ULPS(5, 5, 5, 2, 3), atan_inputs, ARC_RELAXED),
    ROW(atan2, ULPS(6, 6, 6, 2, 3), two_legs_inputs, OR_DERIVED(atan2_relaxed)),
    ROW(asinpi, ULPS(5, 5, 5, 2, 3), within_unit_inputs, OR_DERIVED(signed_formula_relaxed)),
    ROW(acospi, ULPS(5, 5, 5, 2, 3), within_unit_inputs, OR_DERIVED(signed_formula_relaxed)),
    ROW(atanpi, ULPS(5, 5, 5, 2, 3), atan_inputs, OR_DERIVED(signed_formula_relaxed)),
    ROW(atan2pi, ULPS(6, 6, 6, 2, 3), two_legs_inputs, OR_DERIVED(atan2_relaxed)),
    FAST_ROWS(sin, half_sin_definition, half_radian_inputs),
    FAST_ROWS(cos, half_cos_definition, half_radian_inputs),
    FAST_ROWS(tan, half_tan_definition, half_radian_inputs),
    {0}};
