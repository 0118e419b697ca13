// The scalar types of OpenCL C, and the types of a function's operands relative to the one under test.
#pragma once

#include "reference/portable/format.h"

// Each signed integer type is followed by its unsigned twin.
typedef enum {
    TYPE_HALF,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_CHAR,
    TYPE_UCHAR,
    TYPE_SHORT,
    TYPE_USHORT,
    TYPE_INT,
    TYPE_UINT,
    TYPE_LONG,
    TYPE_ULONG,
    TYPE_COUNT
} Type;

#define ONLY(member) (1U << (member))
#define REAL_TYPES (ONLY(TYPE_HALF) | ONLY(TYPE_FLOAT) | ONLY(TYPE_DOUBLE))
#define INTEGER_TYPES (ONLY(TYPE_COUNT) - ONLY(TYPE_CHAR))
#define ALL_TYPES (REAL_TYPES | INTEGER_TYPES)

typedef enum {
    ROLE_NONE,
    ROLE_SAME,
    ROLE_INT,
    ROLE_UINT,
    ROLE_SIGNED,   // The signed integer of the same size.
    ROLE_UNSIGNED, // The unsigned integer of the same size.
    ROLE_DOUBLED,  // The integer of twice the size and the same signedness.
    ROLE_BOOLEAN,  // A relational result: 1 for true in a scalar, -1 in a vector. References give 1.
    FIRST_FIXED_ROLE
} Role;

// This type, whichever is under test.
#define ROLE_OF(type) ((Role)(FIRST_FIXED_ROLE + (type)))

// Ranks, as rank_of gives them. Both ends are inside.
typedef struct {
    bool limited;
    uint64_t least, most;
} Range;

// An integer that is masked to n bits or, for -n, extended from the sign of n bits. 0 is for none.
typedef int32_t Narrowing;

static inline Format narrow_format(Narrowing narrowing) {
    return (Format){.bits = narrowing < 0 ? -narrowing : narrowing, .is_signed = narrowing < 0};
}

static inline uint64_t narrowed(Narrowing narrowing, uint64_t bits) {
    return (uint64_t)decode_integer(narrow_format(narrowing), bits);
}

const char *type_name(Type type);
Type type_named(const char *name); // TYPE_COUNT if there is none.
Format type_format(Type type);
Type type_in_role(Type tested, Role role);
