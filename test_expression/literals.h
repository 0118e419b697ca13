// The literals of OpenCL C as text, and those that optimisers treat apart.
#pragma once

#include "common/inputs/specials.h"
#include "test_expression/tree.h"

// A number with its suffix and no sign, or a macro such as INT_MAX. Returns NULL, or what is wrong with it.
const char *literal_parse(const char *word, Value *value);

// As a person would write it, with a sign and a cast if it needs them.
void append_literal(GString *text, Value value);

// Such as 0, -0, -1, masks and the limits of narrower types. The most telling come first.
const ValueList *telling_literals(Type type);

// One that suits this argument of the step, as a random word chooses.
Value literal_for(const Step *step, size_t position, uint64_t word);
