// a * b + c as a product and a sum that are each rounded: OpenCL C, Floating-point Macros and Pragmas.
#pragma once

#include "reference/subject.h"

// With these signs, under FP_CONTRACT OFF and ON.
enum { MINUS_ADDEND = 1, MINUS_PRODUCT = 2, SIGN_CHOICES = 4 };
extern const Definition uncontracted_definitions[SIGN_CHOICES], contracted_definitions[SIGN_CHOICES];

// Whether the two operations can give the result. Flushing applies to each.
bool is_unfused_result(const Mismatch *mismatch);
