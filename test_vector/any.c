// any and all. Definitions: reference/vector/any.c.
#include "reference/vector/vector.h"
#include "test_vector/suite.h"

// A row has one top bit but for one lane in 2 to 32, so that single lanes decide calls of every width. Under
// it are any bits, or all zeros or ones, or one bit that differs from the rest.
LANE Arguments top_bits(Format format, Draw draw) {
    const uint64_t row = random_word(draw.shape.row, 16), word = fill_word(draw, 1);
    const bool odd = scramble(word) >> (63 - between(row >> 8, 0, 4)) == 0;
    const uint64_t run = -(word >> 2 & 1) ^ (word >> 1 & 1) << between(word >> 8, 0, format.bits - 2);
    const uint64_t under = (word & 1) != 0 ? fill_word(draw, 0) : run;
    return arguments_of((under & (sign_bit(format) - 1)) | ((row ^ odd) & 1) << (format.bits - 1), 0, 0);
}

INTEGER_FAMILY(top_bits_family, top_bits);

static const WeightedFamily top_bit_inputs[] = {{&top_bits_family, 1}, {0}};

#define SIGNED_TYPES (ONLY(TYPE_CHAR) | ONLY(TYPE_SHORT) | ONLY(TYPE_INT) | ONLY(TYPE_LONG))

const Function any_functions[] = {
    {"any", SIGNED_TYPES, &any_definition, .inputs = top_bit_inputs, .traits = SHORT_CALL},
    {"all", SIGNED_TYPES, &all_definition, .inputs = top_bit_inputs, .traits = SHORT_CALL},
    {0}};
