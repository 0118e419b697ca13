// select, bitselect and `?:`, in every type. Definitions: reference/integer/select.c.
#include "reference/integer/select.h"
#include "test_integer/families.h"
#include "test_integer/suite.h"

// Two values of any bits. A quarter of the conditions are 0, and as many have one bit.
LANE Arguments conditions(Format format, Draw draw) {
    const uint64_t shape = shape_word(draw, 3);
    const uint64_t bit = single_bit((uint64_t)between(shape >> 8, 0, format.bits - 1));
    return arguments_of(fill_word(draw, 0), fill_word(draw, 1),
                        pick(shape, pick(shape >> 1, 0, bit), varied(format, draw, 2)));
}

INTEGER_FAMILY(conditions_family, conditions);

static const WeightedFamily select_inputs[] = {{&conditions_family, 3}, {&varied_integers_family, 1}, {0}};

// Compilers turn a choice between these into a mask, an extension or a sum.
static const char choices[] = "0 1 -1 2 -0 inf nan";
static const char masks[] = "0 -1 1 2 -2 127 128 255 256 32767 32768 65536 2147483647 2147483648 4294967296 "
                            "9223372036854775807 9223372036854775808";

#define SELECTION .inputs = select_inputs, .traits = SHORT_CALL
#define BY_CONDITION SELECTION, .literals = {choices, choices, masks}

const Function select_functions[] = {{"select", ALL_TYPES, &select_definition, BY_CONDITION},
                                     {"select_unsigned", ALL_TYPES, &select_unsigned_definition, BY_CONDITION,
                                      .expression = "select(a, b, c)"},
                                     {"ternary", ALL_TYPES, &select_definition, BY_CONDITION,
                                      .expression = "c ? b : a", .scalar_overload = ONLY(1)},
                                     {"ternary_unsigned", ALL_TYPES, &select_unsigned_definition,
                                      BY_CONDITION, .expression = "c ? b : a", .scalar_overload = ONLY(0)},
                                     {"bitselect", ALL_TYPES, &bitselect_definition, SELECTION},
                                     {0}};
