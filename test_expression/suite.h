// The catalog of expressions.
#pragma once

#include "common/catalog/function.h"

extern Suite expression_suite;
