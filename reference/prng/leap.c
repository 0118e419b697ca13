#include "reference/prng/leap.h"

void leap_of_one_step(const Recurrence *recurrence, Leap *leap) {
    const Generator any = {recurrence, SCRAMBLER_PLUS};
    for (size_t i = 0; i < MAX_STATE_BITS; i++) {
        leap->images[i] = (State){0};
        if (recurrence->update != UPDATE_WEYL && i / 64 < recurrence->words) {
            leap->images[i].words[i / 64] = (UINT64_C(1) << (i % 64)) & word_mask(recurrence);
        }
        generator_next(&any, &leap->images[i]);
    }
}

void leap_doubled(const Recurrence *recurrence, const Leap *leap, Leap *doubled) {
    for (size_t i = 0; i < MAX_STATE_BITS; i++) {
        doubled->images[i] = leap_from(recurrence, leap, leap->images[i]);
    }
}

State leap_from(const Recurrence *recurrence, const Leap *leap, State state) {
    if (recurrence->update == UPDATE_WEYL) {
        return (State){{state.words[0] + leap->images[0].words[0]}};
    }
    State sum = {0};
    for (size_t word = 0; word < MAX_STATE_WORDS; word++) {
        for (uint64_t left = state.words[word]; left; left &= left - 1) {
            const State *image = &leap->images[64 * word + (size_t)__builtin_ctzll(left)];
            for (size_t k = 0; k < MAX_STATE_WORDS; k++) {
                sum.words[k] ^= image->words[k];
            }
        }
    }
    return sum;
}
