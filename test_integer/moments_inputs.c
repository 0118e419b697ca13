#include "test_integer/moments_inputs.h"

#include <stdlib.h>

#include "reference/screen.h"

typedef enum { ANY, DIM, EXTREME, FLAT, SPARSE, NEAR_ONE, FAMILY_COUNT } Family;

// 8191 times the sum of the cubes up to 31 is just under 2^31.
enum { DIM_BITS = 13 };

LANE uint32_t pixel_bits(Format pixel, Family family, uint32_t draw, uint32_t rows_draw) {
    const uint32_t sign = (uint32_t)sign_bit(pixel);
    const uint32_t negated = pixel.is_signed ? 0 - (draw >> 31) : 0;
    const uint32_t dim = (draw & ((1U << DIM_BITS) - 1)) ^ negated;
    const uint32_t extreme = (draw & sign) + (draw & 3) - 2;
    return family == DIM        ? dim
           : family == EXTREME  ? extreme
           : family == FLAT     ? (rows_draw >> 31 ? rows_draw : ~0U >> (rows_draw >> 16) % 32)
           : family == SPARSE   ? (draw >> 28 ? 0 : draw)
           : family == NEAR_ONE ? (draw >> 30 ? draw & 1 : (draw & 3) << (draw >> 8) % 16)
                                : draw;
}

// From a random place on, each pixel is cut to what the sum has room for, so every place sees the type's
// extremes, and the sum comes close to its limit.
static void keep_in_range(PixelRow *row, uint32_t first) {
    int32_t room = INT32_MAX;
    for (uint32_t i = 0; i < TILE_SIDE; i++) {
        const int32_t x = (int32_t)((first + i) % TILE_SIDE);
        if (x >= (int32_t)row->length) {
            continue;
        }
        const int32_t weight = x ? x * x * x : 1; // Weighing place 0 as 1 bounds the lower orders too.
        if (abs(row->pixels[x]) * weight > room) {
            row->pixels[x] = row->pixels[x] < 0 ? -(room / weight) : room / weight;
        }
        room -= abs(row->pixels[x]) * weight;
    }
}

VECTORISED void draw_pixel_row(Format pixel, uint64_t key, bool ragged, PixelRow *row) {
    const uint64_t choice = random_word(key, 0);
    const Family family = (Family)((choice & UINT16_MAX) % FAMILY_COUNT);
    const uint32_t mask = (uint32_t)all_bits(pixel), sign = pixel.is_signed ? (uint32_t)sign_bit(pixel) : 0;
    uint32_t draws[TILE_SIDE];
    for (uint64_t x = 0; x < TILE_SIDE; x++) {
        draws[x] = (uint32_t)random_word(key, x + 1);
    }
    for (size_t x = 0; x < TILE_SIDE; x++) {
        const uint32_t bits = pixel_bits(pixel, family, draws[x], draws[0]) & mask;
        row->pixels[x] = (int32_t)(bits ^ sign) - (int32_t)sign;
    }
    row->length = ragged ? (uint32_t)(choice >> 32) % (TILE_SIDE + 1) : TILE_SIDE;
    if (pixel.bits > 8) {
        keep_in_range(row, (uint32_t)(choice >> 16) % TILE_SIDE);
    }
}
