#include "reference/integer/moments.h"

#include <gmp.h>

#include "reference/screen.h"

Moments moments_exact(const PixelRow *row) {
    Moments moments;
    mpz_t sum, term;
    mpz_inits(sum, term, NULL);
    for (unsigned long order = 0; order < MOMENT_ORDERS; order++) {
        mpz_set_ui(sum, 0);
        for (unsigned long x = 0; x < row->length; x++) {
            mpz_ui_pow_ui(term, x, order);
            mpz_mul_si(term, term, row->binary && row->pixels[x] > 1 ? 1 : row->pixels[x]);
            mpz_add(sum, sum, term);
        }
        moments.sums[order] = mpz_get_si(sum);
    }
    mpz_clears(sum, term, NULL);
    return moments;
}

VECTORISED Moments moments_fast(const PixelRow *row) {
    const int32_t most = row->binary ? 1 : INT32_MAX, length = (int32_t)row->length;
    int64_t m0 = 0, m1 = 0, m2 = 0, m3 = 0;
    for (int32_t x = 0; x < TILE_SIDE; x++) {
        const int32_t pixel = row->pixels[x] < most ? row->pixels[x] : most;
        const int64_t counted = x < length ? pixel : 0;
        m0 += counted;
        m1 += counted * x;
        m2 += counted * (x * x);
        m3 += counted * (x * x * x);
    }
    return (Moments){{m0, m1, m2, m3}};
}
