// Conversions. The type under test is the source, but for a load of halves, where it is the result.
#pragma once

#include "reference/subject.h"

// The last index is 0 for a name with no rounding suffix, and otherwise 1 + the Rounding.
enum { ROUNDING_SUFFIXES = 5 };

// By the destination's type. Only integers saturate.
extern const Definition convert_definitions[TYPE_COUNT][ROUNDING_SUFFIXES];
extern const Definition convert_sat_definitions[TYPE_COUNT][ROUNDING_SUFFIXES];
extern const Definition cast_definitions[TYPE_COUNT], as_definitions[TYPE_COUNT];

extern const Definition vstore_half_definitions[ROUNDING_SUFFIXES], vload_half_definition;

// Of vloadn and vstoren.
extern const Definition copy_definition;

// For tables: entry(name, Type, extra) for each type.
// clang-format off
#define EACH_REAL_TYPE(entry, extra) \
    entry("half", TYPE_HALF, extra) entry("float", TYPE_FLOAT, extra) entry("double", TYPE_DOUBLE, extra)
#define EACH_INTEGER_TYPE(entry, extra) \
    entry("char", TYPE_CHAR, extra) entry("uchar", TYPE_UCHAR, extra) entry("short", TYPE_SHORT, extra) \
    entry("ushort", TYPE_USHORT, extra) entry("int", TYPE_INT, extra) entry("uint", TYPE_UINT, extra) \
    entry("long", TYPE_LONG, extra) entry("ulong", TYPE_ULONG, extra)
// clang-format on
