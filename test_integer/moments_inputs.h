// Rows of pixels for moments.
#pragma once

#include "reference/integer/moments.h"
#include "reference/types.h"

// A pure function of the key. The sum of |p| x^3 over the row's length is at most INT32_MAX, so no signed sum
// overflows in any order of addition. Pixels past the length are of any size.
void draw_pixel_row(Format pixel, uint64_t key, bool ragged, PixelRow *row);
