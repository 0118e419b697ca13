// What the references, screens and bounds of the geometric functions share.
#pragma once

#include "reference/math/working.h"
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
LANE uint64_t size_of_lane(Format format, size_t arity, Arguments in) {
    const uint64_t x = magnitude_bits(format, in.bits[0]);
    const uint64_t y = magnitude_bits(format, in.bits[1]) & -(uint64_t)(arity > 1);
    return x > y ? x : y;
}

LANE uint64_t first_largest(const uint64_t *sizes) {
    uint64_t largest = 0, lane = 0;
    UNROLLED for (uint64_t i = 0; i < MOST_DIMENSIONS; i++) {
        lane = sizes[i] > largest ? i : lane;
        largest = sizes[i] > largest ? sizes[i] : largest;
    }
    return lane;
}

LANE bool holds_the_result(const Subject *subject, Arguments in) {
    const Lanes call = lanes_of_call(subject, &in);
    uint64_t sizes[MOST_DIMENSIONS] = {0};
    for (uint32_t i = 0; i < call.count && i < MOST_DIMENSIONS; i++) {
        sizes[i] = size_of_lane(subject->format, subject->arity, call.all[i]);
    }
    return subject->outputs[0]->reduces ? call.own == first_largest(sizes) : call.own < call.count;
}

// The calls of a block, side by side for vector loops. Each has `results`, in the lanes from its `first`.
typedef struct {
    _Alignas(64) double x[MOST_DIMENSIONS][BLOCK_LANES];
    double y[MOST_DIMENSIONS][BLOCK_LANES];
    size_t first[BLOCK_LANES];
    size_t count;
    uint32_t lanes, results;
} CallBlock;

void gather_calls(const Subject *subject, const ArgumentBlock *in, CallBlock *calls);

LANE Vectors vectors_at(const CallBlock *calls, size_t call, uint32_t own) {
    Vectors vectors = {.count = calls->lanes, .own = own};
    UNROLLED for (uint32_t i = 0; i < MOST_DIMENSIONS; i++) {
        vectors.x[i] = calls->x[i][call];
        vectors.y[i] = calls->y[i][call];
    }
    return vectors;
}

// lanes[place], or 0 past the last, in a way that vectorises.
LANE double lane_at(const double *lanes, uint32_t place) {
    uint64_t bits = 0;
    UNROLLED for (uint32_t i = 0; i < MOST_DIMENSIONS; i++) {
        bits |= bits_of(lanes[i]) & -(uint64_t)(i == place);
    }
    return double_of(bits);
}

// The operands whose products are summed in one lane of the result. Those of the fourth are zeros.
LANE Vectors factors_of_cross(Vectors in) {
    const uint32_t next = in.own < 3 ? (in.own + 1) % 3 : MOST_DIMENSIONS;
    const uint32_t last = in.own < 3 ? (in.own + 2) % 3 : MOST_DIMENSIONS;
    return (Vectors){
        {lane_at(in.x, next), -lane_at(in.x, last)}, {lane_at(in.y, last), lane_at(in.y, next)}, 2};
}

// OpenCL C, Additional Requirements Beyond C99 TC2: beside an infinity, the finite lanes count as zeros.
LANE Vectors operand_of_normalize(Vectors in) {
    Vectors operand = {.count = in.count, .own = in.own};
    double largest = 0;
    UNROLLED for (uint32_t i = 0; i < MOST_DIMENSIONS; i++) {
        largest = magnitude(in.x[i]) > largest ? magnitude(in.x[i]) : largest;
    }
    UNROLLED for (uint32_t i = 0; i < MOST_DIMENSIONS; i++) {
        const double x = in.x[i], unit = blend(magnitude(x) == DOUBLE_INFINITY, with_sign_of(1, x), 0 * x);
        operand.x[i] = blend(largest == DOUBLE_INFINITY, unit, x);
    }
    return operand;
}

// A sum of squares that is this many times the least normal number stays normal however it is rounded.
#define ABOVE_LEAST_SUM 0x1.0001p0

// As the screens find them, for finite lanes: the length of x - y, and `lane` divided by that, or by 1 if
// that is 0.
Truth screened_distance(Format format, Vectors in);
Truth screened_over_distance(Format format, Vectors in, double lane);

extern const Screen dot_screen, cross_screen, distance_screen, normalize_screen;
