// The narrow form: the kernel masks or extends the arguments, so that the compiler knows them to fit fewer
// bits. Each row of a block has its own narrowing, as it has its own literals in the literal form.
#pragma once

#include "common/engines/elementwise/variant.h"
#include "common/model/narrowing.h"

void narrow_page(const Job *job, const Variant *variant, Literal page[BLOCK_ROWS]);

// The operand, which has this type, as the kernel narrows it. It uses the macros of kernels/width.cl. Free
// it.
char *narrowed_text(const char *operand, Type type, Narrowing narrowing);
