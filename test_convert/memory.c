// Loads and stores. The type under test is that of the value in registers.
#include "common/catalog/catalog.h"
#include "reference/convert/convert.h"
#include "test_convert/inputs.h"
#include "test_convert/suite.h"

#define VECTOR_WIDTHS (ALL_WIDTHS & ~ONLY(V1))

#define STORE_HALF_FUNCTION(suffix, index, name, alignment, lanes) \
    {name suffix,                                                  \
     ONLY(TYPE_FLOAT) | ONLY(TYPE_DOUBLE),                         \
     &vstore_half_definitions[index],                              \
     .inputs = conversion_inputs,                                  \
     .traits = CONVERSION_TRAITS | (alignment),                    \
     .expression = name "{n}" suffix "(a, offset, p)",             \
     .access = STORES,                                             \
     .widths = (lanes),                                            \
     .add_specials = add_conversion_specials,                      \
     .inputs_name = (name)},

// clang-format off
const Function memory_functions[] = {
    EACH_SUFFIX(STORE_HALF_FUNCTION, "vstore_half", 0, ALL_WIDTHS)
    EACH_SUFFIX(STORE_HALF_FUNCTION, "vstorea_half", ALIGNED_ACCESS, VECTOR_WIDTHS)
    {"vload_half", ONLY(TYPE_FLOAT), &vload_half_definition, .inputs = loaded_half_inputs,
     .traits = CONVERSION_TRAITS, .expression = "vload_half{n}(offset, p)", .access = LOADS},
    {"vloada_half", ONLY(TYPE_FLOAT), &vload_half_definition, .inputs = loaded_half_inputs,
     .traits = CONVERSION_TRAITS | ALIGNED_ACCESS, .expression = "vloada_half{n}(offset, p)",
     .access = LOADS, .widths = VECTOR_WIDTHS},
    {"vload", ALL_TYPES, &copy_definition, .inputs = copy_inputs, .traits = CONVERSION_TRAITS,
     .expression = "vload{n}(offset, p)", .access = LOADS, .widths = VECTOR_WIDTHS},
    {"vstore", ALL_TYPES, &copy_definition, .inputs = copy_inputs, .traits = CONVERSION_TRAITS,
     .expression = "vstore{n}(a, offset, p)", .access = STORES, .widths = VECTOR_WIDTHS,
     .add_specials = add_conversion_specials},
    {0}};
// clang-format on
