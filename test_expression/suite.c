#include "test_expression/suite.h"

#include "test_expression/engine.h"

// A case's type is that of the first variable of its shapes. Division is a step in float only in mode cr.
static const Function functions[] = {
    {"expression", ALL_TYPES, .traits = HAS_ROUNDED_MODE, .engine = &expression_engine}, {0}};

Suite expression_suite = {functions, NULL};
