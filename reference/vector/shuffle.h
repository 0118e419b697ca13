// OpenCL C, Miscellaneous Vector Functions.
#pragma once

#include <stdint.h>

// The lane that an element of the mask takes, of the operands side by side: shuffle has one, and shuffle2
// two. The mask's other bits are ignored.
static inline uint32_t shuffled_lane(uint64_t mask, uint32_t operand_lanes, uint32_t operands) {
    return (uint32_t)(mask % ((uint64_t)operand_lanes * operands));
}
