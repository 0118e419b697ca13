// pow, pown, powr and ldexp.
#pragma once

#include "reference/subject.h"

extern const Definition pow_definition, pown_definition, powr_definition;
extern const Definition ldexp_definition;
extern const Definition ldexp_twice_definition; // ldexp(ldexp(x, a), b)
