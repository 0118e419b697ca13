// convert_DST, casts and as_DST. The type under test is the source.
#include "reference/convert/convert.h"
#include "common/catalog/catalog.h"
#include "test_convert/inputs.h"
#include "test_convert/suite.h"

#define CONVERT_FUNCTION(suffix, index, name, type, sat, definitions, more_traits) \
    {"convert_" name sat suffix,                                                   \
     ALL_TYPES,                                                                    \
     &(definitions)[type][index],                                                  \
     .inputs = conversion_inputs,                                                  \
     .traits = CONVERSION_TRAITS | SPIRV_ROUNDS_TO_NEAREST | (more_traits),        \
     .expression = "convert_" name "{n}" sat suffix "(a)",                         \
     .add_specials = add_conversion_specials,                                      \
     .inputs_name = "convert_" name},
#define CONVERT_FUNCTIONS(name, type, unused) \
    EACH_SUFFIX(CONVERT_FUNCTION, name, type, "", convert_definitions, 0)
#define INTEGER_FUNCTIONS(name, type, unused) \
    CONVERT_FUNCTIONS(name, type, unused)     \
    EACH_SUFFIX(CONVERT_FUNCTION, name, type, "_sat", convert_sat_definitions, SATURATES)

#define CAST_FUNCTION(name, type, unused)                             \
    {"cast_" name,                                                    \
     ALL_TYPES,                                                       \
     &cast_definitions[type],                                         \
     .inputs = conversion_inputs,                                     \
     .traits = CONVERSION_TRAITS | SPIRV_ROUNDS_TO_NEAREST | IS_CAST, \
     .add_specials = add_conversion_specials},

#define OF_1_BYTE (ONLY(TYPE_CHAR) | ONLY(TYPE_UCHAR))
#define OF_2_BYTES (ONLY(TYPE_SHORT) | ONLY(TYPE_USHORT) | ONLY(TYPE_HALF))
#define OF_4_BYTES (ONLY(TYPE_INT) | ONLY(TYPE_UINT) | ONLY(TYPE_FLOAT))
#define OF_8_BYTES (ONLY(TYPE_LONG) | ONLY(TYPE_ULONG) | ONLY(TYPE_DOUBLE))
#define IF_AMONG(type, types) (ONLY(type) & (types) ? (types) : 0)
#define OF_SAME_SIZE(type)                                                                 \
    (IF_AMONG(type, OF_1_BYTE) | IF_AMONG(type, OF_2_BYTES) | IF_AMONG(type, OF_4_BYTES) | \
     IF_AMONG(type, OF_8_BYTES))

// The one change in the number of lanes that is defined is from four to three.
#define AS_FUNCTION(name, type, unused)                                                                   \
    {"as_" name,                                                                                          \
     OF_SAME_SIZE(type),                                                                                  \
     &as_definitions[type],                                                                               \
     .inputs = copy_inputs,                                                                               \
     .traits = CONVERSION_TRAITS,                                                                         \
     .expression = "as_" name "{n}(a)",                                                                   \
     .add_specials = add_conversion_specials,                                                             \
     .compositions = (const Composition[]){                                                               \
         {"as_" name "3((JOIN(T, 4))(a, (T)1))", &as_definitions[type], copy_inputs, .widths = ONLY(V3)}, \
         {0}}},

// clang-format off
const Function convert_functions[] = {
    EACH_REAL_TYPE(CONVERT_FUNCTIONS, 0) EACH_INTEGER_TYPE(INTEGER_FUNCTIONS, 0)
    EACH_REAL_TYPE(CAST_FUNCTION, 0) EACH_INTEGER_TYPE(CAST_FUNCTION, 0)
    EACH_REAL_TYPE(AS_FUNCTION, 0) EACH_INTEGER_TYPE(AS_FUNCTION, 0)
    {0}};
// clang-format on
