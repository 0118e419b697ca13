// The raw moments of one row of an image tile: the sums of p, p x, p x^2 and p x^3 over its pixels p[x].
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { TILE_SIDE = 32, MOMENT_ORDERS = 4 };

typedef struct {
    int32_t pixels[TILE_SIDE];
    uint32_t length; // Pixels past this do not count.
    bool binary;     // Each pixel counts as min(p, 1).
} PixelRow;

typedef struct {
    int64_t sums[MOMENT_ORDERS];
} Moments;

// By GMP.
Moments moments_exact(const PixelRow *row);

// Its screen, which is exact too: no sum reaches 2^31 * 31^3 * 32 < 2^51.
Moments moments_fast(const PixelRow *row);
