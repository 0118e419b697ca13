// The screens of conversions. They take their formats and rounding mode from the subject.
#pragma once

#include "reference/screen.h"

// To a real type: the argument's value.
extern const Screen value_screen;

// To an integer type. A real argument saturates in both; an integer wraps in the second.
extern const Screen saturated_screen, wrapped_screen;

// The argument's bits.
extern const Screen bits_screen;
