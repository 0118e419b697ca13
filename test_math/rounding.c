// The functions with exact results: rounding to an integer, parts of a number, remainders and choices.
// Definitions: reference/math/{rounding,remainder,selection}.c. Inputs: {exact,arithmetic}_inputs.c.
#include "reference/math/exact.h"
#include "test_math/exact_inputs.h"
#include "test_math/suite.h"

#define EXACT .budget = EVERYWHERE(0)

static const char near_wholes[] = "0.5 -0.5 1.5 2.5 -2.5 -0 0.49999997 0.49999999999999994 -0.25 -3 8388609 "
                                  "4503599627370497 -1e-30 inf -inf nan";

const Function rounding_functions[] = {
    {"ceil", REAL_TYPES, &ceil_definition, EXACT, .inputs = whole_number_inputs, .literals = {near_wholes}},
    {"floor", REAL_TYPES, &floor_definition, EXACT, .inputs = whole_number_inputs, .literals = {near_wholes}},
    {"rint", REAL_TYPES, &rint_definition, EXACT, .inputs = whole_number_inputs, .literals = {near_wholes}},
    {"round", REAL_TYPES, &round_definition, EXACT, .inputs = whole_number_inputs, .literals = {near_wholes}},
    {"trunc", REAL_TYPES, &trunc_definition, EXACT, .inputs = whole_number_inputs, .literals = {near_wholes}},
    {"fract", REAL_TYPES, &fract_definition, &floor_definition, EXACT, .inputs = whole_number_inputs,
     .traits = FOLLOWS_ROUNDING_MODE, .literals = {near_wholes}},
    {"modf", REAL_TYPES, &modf_definition, &trunc_definition, EXACT, .inputs = whole_number_inputs,
     .literals = {near_wholes}},
    {"frexp", REAL_TYPES, &frexp_definition, &frexp_exponent_definition, EXACT,
     .inputs = general_real_inputs},
    {"logb", REAL_TYPES, &logb_definition, EXACT, .inputs = general_real_inputs},
    {"ilogb", REAL_TYPES, &ilogb_definition, EXACT, .inputs = general_real_inputs,
     .compositions = (const Composition[]){{"(F(a) ^ FP_ILOGB0) | (F(b) ^ FP_ILOGBNAN)",
                                            &ilogb_macros_definition, zero_and_nan_inputs, 0},
                                           {0}}},
    {"fmod", REAL_TYPES, &fmod_definition, EXACT, .inputs = remainder_inputs, .traits = LONG_CALL},
    {"remainder", REAL_TYPES, &remainder_definition, EXACT, .inputs = remainder_inputs, .traits = LONG_CALL},
    {"remquo", REAL_TYPES, &remainder_definition, &remquo_quotient_definition, EXACT,
     .inputs = remainder_inputs, .traits = LONG_CALL},
    {"fabs", REAL_TYPES, &fabs_definition, EXACT, .inputs = general_real_inputs},
    {"copysign", REAL_TYPES, &copysign_definition, EXACT, .inputs = general_real_inputs},
    {"nan", REAL_TYPES, &nan_definition, EXACT, .inputs = general_real_inputs},
    {"nextafter", REAL_TYPES, &nextafter_definition, EXACT, .inputs = comparison_inputs},
    {"fmax", REAL_TYPES, &fmax_definition, EXACT, .inputs = comparison_inputs, .scalar_overload = ONLY(1)},
    {"fmin", REAL_TYPES, &fmin_definition, EXACT, .inputs = comparison_inputs, .scalar_overload = ONLY(1)},
    {"maxmag", REAL_TYPES, &maxmag_definition, EXACT, .inputs = comparison_inputs},
    {"minmag", REAL_TYPES, &minmag_definition, EXACT, .inputs = comparison_inputs},
    {0}};
