// All that decides a result, and that the parts of a run and its resumed halves must therefore agree on.
#pragma once

#include "common/plan/plan.h"

// Of the source files that this program was built from. The build makes it.
extern const char source_digest[];

// A driver's library can be large, so it is hashed only on request.
void identity_set(RunResults *results, const Plan *plan, bool hash_driver);

// NULL, or the first difference, as in "seed ('1', not '2')".
const char *identity_difference(const Texts *found, const Texts *wanted);
