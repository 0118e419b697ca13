// Jumping ahead on the host, by powers of the update's matrix over GF(2). That owes nothing to the published
// jump polynomials, so it can check a device that uses them.
#pragma once

#include "reference/prng/generator.h"

enum { MAX_STATE_BITS = 64 * MAX_STATE_WORDS, MAX_LEAP_EXPONENT = MAX_STATE_BITS / 4 * 3 };

// Some number of steps at once.
typedef struct {
    State
        images[MAX_STATE_BITS]; // Of bit i % 64 of word i / 64. For a Weyl sequence, the first is the addend.
} Leap;

void leap_of_one_step(const Recurrence *recurrence, Leap *leap);
void leap_doubled(const Recurrence *recurrence, const Leap *leap, Leap *doubled);
State leap_from(const Recurrence *recurrence, const Leap *leap, State state);
