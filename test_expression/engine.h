// The engine of expressions: it runs the instances of a chunk, and tallies each failure under the expression
// that it shrinks to.
#pragma once

#include "common/catalog/engine.h"

extern const Engine expression_engine;
