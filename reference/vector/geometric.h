// What the references, screens and bounds of the geometric functions share.
#pragma once

#include "reference/vector/vector.h"

enum { MOST_DIMENSIONS = 4 };

// The operands of a call. Lanes past the last are 0, as y is where there is no second operand.
typedef struct {
    double x[MOST_DIMENSIONS], y[MOST_DIMENSIONS];
    uint32_t count, own;
} Vectors;

LANE Vectors vectors_of(const Subject *subject, Arguments in) {
    const Lanes call = lanes_of_call(subject, &in);
    Vectors vectors = {.count = call.count, .own = call.own};
    for (uint32_t i = 0; i < call.count && i < MOST_DIMENSIONS; i++) {
        vectors.x[i] = real_argument(subject->format, call.all[i], 0);
        vectors.y[i] = subject->arity > 1 ? real_argument(subject->format, call.all[i], 1) : 0;
    }
    return vectors;
}

// A scalar result is judged once, in the first lane with the largest operand, so that a fault's region tells
// how large the operands were.
LANE bool holds_the_result(const Subject *subject, Arguments in) {
    const Lanes call = lanes_of_call(subject, &in);
    if (!subject->outputs[0]->reduces) {
        return call.own < call.count;
    }
    uint64_t largest = 0;
    uint32_t lane = 0;
    for (uint32_t i = 0; i < call.count; i++) {
        for (size_t k = 0; k < subject->arity; k++) {
            const uint64_t size = magnitude_bits(subject->format, call.all[i].bits[k]);
            lane = size > largest ? i : lane;
            largest = size > largest ? size : largest;
        }
    }
    return lane == call.own;
}

// The operands whose products are summed in one lane of the result.
LANE Vectors factors_of_cross(Vectors in) {
    const uint32_t next = (in.own + 1) % 3, last = (in.own + 2) % 3;
    return in.own == 3 ? (Vectors){.count = 1}
                       : (Vectors){{in.x[next], -in.x[last]}, {in.y[last], in.y[next]}, 2};
}

// OpenCL C, Additional Requirements Beyond C99 TC2: beside an infinity, the finite lanes count as zeros.
LANE Vectors operand_of_normalize(Vectors in) {
    bool infinite = false;
    for (uint32_t i = 0; i < MOST_DIMENSIONS; i++) {
        infinite = infinite || isinf(in.x[i]);
    }
    for (uint32_t i = 0; infinite && i < MOST_DIMENSIONS; i++) {
        in.x[i] = isinf(in.x[i]) ? copysign(1, in.x[i]) : 0 * in.x[i];
    }
    return in;
}

extern const Screen dot_screen, cross_screen, distance_screen, normalize_screen;
