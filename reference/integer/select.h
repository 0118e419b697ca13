// Selection lane by lane and bit by bit, in every type: OpenCL C, Relational Functions.
#pragma once

#include "reference/subject.h"

// The condition is the signed or the unsigned integer of the type's size. Ternary Selection Operator makes
// `c ? b : a` the same as select(a, b, c).
extern const Definition select_definition, select_unsigned_definition, bitselect_definition;
