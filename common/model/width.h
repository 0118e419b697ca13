// The vector widths of OpenCL C. A set of them is a mask of ONLY(width).
#pragma once

#include "reference/types.h"

typedef enum { V1, V2, V3, V4, V8, V16 } Width;

enum { WIDTH_COUNT = V16 + 1, ALL_WIDTHS = (1 << WIDTH_COUNT) - 1 };

#define FOR_EACH_WIDTH(width, mask)                               \
    for (Width width = V1; (int)(width) < WIDTH_COUNT; (width)++) \
        if ((mask)&ONLY(width))

static inline Width first_width(uint32_t widths) {
    return (Width)__builtin_ctz(widths);
}

static inline uint32_t width_lanes(Width width) {
    return width <= V4 ? width + 1 : ONLY(width - 1);
}
