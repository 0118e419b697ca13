#include "test_group/inputs.h"

#include "common/check/packed.h"
#include "common/inputs/portable/draw.h"

// A work-group has a usual value, and one work-item in 2^rarity has another. So one value often decides a
// result, and long sums and products stay in range.
typedef struct {
    uint64_t family, rarity, shift, usual;
    int64_t exponent;
    bool is_tamed; // Signed integers are kept from overflowing, and unsigned products from vanishing.
} ValueShape;

enum { FAMILIES = 8 };

static bool is_rare(uint64_t word, uint64_t rarity) {
    return (word & (single_bit(rarity) - 1)) == 0;
}

static uint64_t integer_value(const CollectiveInputs *inputs, const ValueShape *shape, uint64_t word) {
    const Format format = inputs->format;
    const uint64_t bits = (uint64_t)format.bits, low = all_bits(format) >> shape->shift % bits;
    const uint64_t choices[FAMILIES] = {word,
                                        word,
                                        word & low,
                                        word & 1 ? word | ~low : word & low,
                                        shape->usual ^ single_bit(word % bits),
                                        shape->usual ^ (word & (shape->shift & 64 ? low : ~low)),
                                        patterned(word >> 32, word, format.bits),
                                        (word & 4 ? sign_bit(format) : 0) + word % 4 - 2};
    const uint64_t value = choices[shape->family];
    const Operation operation = inputs->collective.operation;
    if (!shape->is_tamed || (operation != FOLD_ADD && operation != FOLD_MUL)) {
        return value;
    }
    if (!format.is_signed) {
        return value | (operation == FOLD_MUL);
    }
    const uint64_t shift =
        operation == FOLD_ADD ? 2 + shape->shift % 6 : bits - 1 - (bits - 1) / (2 + shape->shift % 15);
    const int64_t small = decode_integer(format, value) >> shift;
    return (uint64_t)(operation == FOLD_MUL ? small | 1 : small);
}

static uint64_t real_value(const CollectiveInputs *inputs, const ValueShape *shape, uint64_t word) {
    const Format format = inputs->format;
    const uint64_t other = scramble(word), fraction = smallest_normal_bits(format) - 1;
    const bool multiplies = inputs->collective.operation == FOLD_MUL;
    const uint64_t plain =
        multiplies
            ? one_bits(format) + (word & fraction >> shape->shift % 8) - (fraction >> shape->shift % 8) / 2
            : with_exponent(format, shape->exponent + between(other >> 8, 0, (int64_t)(shape->shift % 6)),
                            word);
    switch (shape->family) {
    case 0:
        return word;
    case 1:
        return other % 16 ? with_random_sign(format, plain, other >> 4) : edge_real(format, word);
    case 2:
        return shape->usual ^
               single_bit(word % 2 ? other % (uint64_t)format.bits : (uint64_t)format.bits - 1);
    case 3:
    case 4: // Short significands, so that no order rounds.
        return with_random_sign(
            format, plain & ~(fraction >> shape->shift / 8 % (uint64_t)(format.precision - 6)), other);
    case 5:
        return plain | (shape->shift & 64 ? sign_bit(format) : 0);
    default:
        return with_random_sign(format, plain, other);
    }
}

static uint64_t unusual_value(const CollectiveInputs *inputs, const ValueShape *shape, uint64_t word) {
    return is_real(inputs->format) ? real_value(inputs, shape, word) : integer_value(inputs, shape, word);
}

static ValueShape shape_of(const CollectiveInputs *inputs) {
    const Format format = inputs->format;
    const Operation operation = inputs->collective.operation;
    const uint64_t word = random_word(inputs->key, 0), other = random_word(inputs->key, 1);
    const bool is_move = operation == NO_OPERATION && inputs->collective.kind < ELECT;
    const bool is_dense = is_move || (word & 8 && operation < LOGICAL_AND && operation != FOLD_MUL);
    ValueShape shape = {is_move && word & 8 ? 0 : word % FAMILIES, is_dense ? 0 : (word >> 8) % 10,
                        word >> 16 & 0xffff, identity_of(operation, format),
                        .is_tamed = (word >> 32) % 8 != 0};
    if (is_real(format)) {
        shape.exponent =
            other & 1 ? between(other >> 1, -6, 0) : between(other >> 1, etiny_of(format), format.emax - 5);
    }
    if (operation != FOLD_MUL && (word >> 40) % 4 < (operation == ALL_EQUAL ? 3U : 1U)) {
        shape.usual = unusual_value(inputs, &shape, random_word(inputs->key, 2));
    }
    return shape;
}

// Callers are most or few at random, a run of ids, or every second, fourth or later one.
static bool calls(uint64_t pattern, uint32_t id, uint32_t size, uint64_t word) {
    const uint64_t level = 1 + (pattern >> 8) % 5;
    const bool chosen = pattern & 2   ? is_rare(word, level)
                        : pattern & 4 ? id < (pattern >> 16) % size
                                      : (uint64_t)id >> (level - 1) & 1;
    return chosen != (pattern & 1);
}

void make_group_inputs(const CollectiveInputs *inputs, uint32_t *controls, void *values) {
    const ValueShape shape = shape_of(inputs);
    const Operation operation = inputs->collective.operation;
    const uint64_t pattern = random_word(inputs->key, 3);
    for (uint32_t id = 0; id < inputs->size; id++) {
        const uint64_t word = random_word(inputs->key + 1, id);
        const bool share_index = pattern >> 62 == 0;
        controls[id] =
            (uint32_t)((share_index ? pattern : word) >> 30 << 1) | calls(pattern, id, inputs->size, word);
    }
    for (uint32_t i = 0; i < inputs->size * inputs->lanes; i++) {
        const uint64_t word = random_word(inputs->key + 2, i);
        const bool is_unusual = is_rare(word, shape.rarity);
        uint64_t value = is_unusual ? unusual_value(inputs, &shape, scramble(word)) : shape.usual;
        if (operation >= LOGICAL_AND && operation <= LOGICAL_XOR) {
            // Any bits are true, and often only one is set.
            const uint64_t truth = single_bit(word >> 59) | (shape.family & 1 ? word >> 20 : 0);
            value = is_unusual == (pattern >> 61 & 1) ? 0 : shape.family == 0 ? 1 : truth;
        }
        store_packed(inputs->format.bits, values, i, value);
    }
}
