#include "reference/types.h"

#include <string.h>

const char *type_name(Type type) {
    static const char *const names[TYPE_COUNT] = {"half",   "float", "double", "char", "uchar", "short",
                                                  "ushort", "int",   "uint",   "long", "ulong"};
    return names[type];
}

Type type_named(const char *name) {
    Type type = 0;
    while (type < TYPE_COUNT && strcmp(type_name(type), name) != 0) {
        type++;
    }
    return type;
}

Format type_format(Type type) {
    if (type < TYPE_CHAR) {
        return type == TYPE_HALF ? HALF_FORMAT : type == TYPE_FLOAT ? FLOAT_FORMAT : DOUBLE_FORMAT;
    }
    const int32_t place = (int32_t)type - TYPE_CHAR;
    return (Format){.bits = 8 << (place / 2), .is_signed = place % 2 == 0};
}

static Type integer_type(int32_t bits, bool is_signed) {
    return (Type)(TYPE_CHAR + 2 * __builtin_ctz((uint32_t)bits / 8) + (is_signed ? 0 : 1));
}

Type type_in_role(Type tested, Role role) {
    const Format format = type_format(tested);
    switch (role) {
    case ROLE_INT:
        return TYPE_INT;
    case ROLE_UINT:
        return TYPE_UINT;
    case ROLE_SIGNED:
    case ROLE_BOOLEAN:
        return integer_type(format.bits, true);
    case ROLE_UNSIGNED:
        return integer_type(format.bits, false);
    case ROLE_DOUBLED:
        return integer_type(2 * format.bits, format.is_signed != 0);
    default:
        return role >= FIRST_FIXED_ROLE ? (Type)(role - FIRST_FIXED_ROLE) : tested;
    }
}
