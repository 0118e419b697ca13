// The OpenCL C of an element-wise function: the macros that kernels/elementwise.cl takes.
#pragma once

#include "common/engines/elementwise/variant.h"

void elementwise_write_kernels(GString *source, const Job *job);
bool elementwise_write_prototype(GString *source, Group group, Width width, const char *name);

// The rest are the parts of a call, for a plain kernel too.

typedef struct {
    char text[16];
} TypeName;

TypeName name_of(Operand operand);

// What the function needs before its call.
void write_pragma(GString *source, Group group);

// Defines F as the function under test at this width.
void define_function(GString *source, const Job *job, Width width);

// In F, a, b, c, offset and p. Free it.
char *variant_call_text(Group group, const Variant *variant, Width width);

// Argument k of the call in one row of a page, where `loaded` is the text of its value in memory. Free it.
char *argument_text(const Variant *variant, const Literal *row, size_t k, const char *loaded);
