// The integer built-ins: OpenCL C, Integer Functions and Extended Bit Operations.
#pragma once

#include "reference/definition.h"

extern const Definition rotate_definition;
extern const Definition rotate_twice_definition; // rotate(rotate(a, b), c)
extern const Definition rotate_right_definition;
extern const Definition swap_halves_definition; // A rotation by half the width.

// Defines name_definition from name_reference and name_lane. The other arguments start the Definition.
#define INTEGER_DEFINITION(name, ...)           \
    INTEGER_SCREEN(name##_screen, name##_lane); \
    const Definition name##_definition = {__VA_ARGS__, .integer = name##_reference, .screen = &name##_screen}

// An argument's pattern, whatever its signedness.
LANE uint64_t pattern_argument(Format format, Arguments in, int32_t position) {
    return in.bits[position] & all_bits(format);
}
