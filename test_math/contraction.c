// A product and a sum in one expression, under each state of FP_CONTRACT.
// Definitions: reference/math/contraction.c. Inputs: arithmetic_inputs.c.
#include "reference/math/contraction.h"
#include "test_math/exact_inputs.h"
#include "test_math/suite.h"

#define CONTRACTION(name, definition, call, state, if_fused)                                  \
    {                                                                                         \
        name, REAL_TYPES, &(definition),                                                      \
            .budget = EVERYWHERE(0), .inputs = contraction_inputs, .expression = (call),      \
            .contraction = (state), .fused = (if_fused),                                      \
            .traits = SHORT_CALL | FOLLOWS_ROUNDING_MODE | NEEDS_INF_NAN | EMBEDDED_PLUS_ZERO \
    }

#define OFF_AND_ON(name, signs, call)                                               \
    CONTRACTION("contract_off_" name, uncontracted_definitions[signs], call, "OFF", \
                &contracted_definitions[signs]),                                    \
        CONTRACTION("contract_on_" name, contracted_definitions[signs], call, "ON", NULL)

// Processors have a fused instruction for each choice of signs.
const Function contraction_functions[] = {
    OFF_AND_ON("add", 0, "a * b + c"),
    OFF_AND_ON("subtract", MINUS_ADDEND, "a * b - c"),
    OFF_AND_ON("negated_add", MINUS_PRODUCT, "c - a * b"),
    OFF_AND_ON("negated_subtract", MINUS_PRODUCT | MINUS_ADDEND, "-(a * b) - c"),
    {0}};
