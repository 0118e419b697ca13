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
    ROW(tan, ULPS(5, 5, 5, 2.5, 3), radian_inputs, OR_DERIVED(tan, derived_everywhere)),
    ROW(sinpi, ULPS(4, 4, 4, 2, 2), half_turn_inputs, HALF_TURN_RELAXED),
    ROW(cospi, ULPS(4, 4, 4, 2, 2), half_turn_inputs, HALF_TURN_RELAXED),
    ROW(tanpi, ULPS(6, 6, 6, 2, 3), half_turn_inputs, OR_DERIVED(tanpi, tanpi_relaxed)),
    ROW(asin, ULPS(4, 4, 4, 2, 3), within_unit_inputs, ARC_RELAXED),
    ROW(acos, ULPS(4, 4, 4, 2, 3), within_unit_inputs, ARC_RELAXED),
    ROW(atan, ULPS(5, 5, 5, 2, 3), atan_inputs, ARC_RELAXED),
    ROW(atan2, ULPS(6, 6, 6, 2, 3), two_legs_inputs, OR_DERIVED(atan2, derived_everywhere)),
    ROW(asinpi, ULPS(5, 5, 5, 2, 3), within_unit_inputs, OR_DERIVED(asinpi, derived_everywhere)),
    ROW(acospi, ULPS(5, 5, 5, 2, 3), within_unit_inputs, OR_DERIVED(acospi, derived_everywhere)),
    ROW(atanpi, ULPS(5, 5, 5, 2, 3), atan_inputs, OR_DERIVED(atanpi, derived_everywhere)),
    ROW(atan2pi, ULPS(6, 6, 6, 2, 3), two_legs_inputs, OR_DERIVED(atan2pi, derived_everywhere)),
    FAST_ROWS(sin, half_sin_definition, half_radian_inputs, OR_AS_RELAXED(sin, derived_everywhere)),
    FAST_ROWS(cos, half_cos_definition, half_radian_inputs, OR_AS_RELAXED(cos, derived_everywhere)),
    FAST_ROWS(tan, half_tan_definition, half_radian_inputs, OR_AS_RELAXED(tan, derived_everywhere)),
    {0}};
