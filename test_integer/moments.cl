// One width of moments: a work-item sums one row, W pixels at a time, into an int4. A row is TILE_SIDE pixels
// and then its length, so most rows are not aligned for a vector.
#undef PIXELS_AT
#if W == 1
#define PIXELS_AT(x) convert_int(pixels[x])
#else
#define PIXELS_AT(x) CONVERT(int, JOIN(vload, W)(0, pixels + (x)))
#endif

#ifndef TERMS_1
#define TERMS_1(p, x) (int4)(p, (p) * (x), (p) * ((x) * (x)), (p) * ((x) * (x) * (x)))
#define TERMS_2(p, x) (TERMS_1((p).s0, x) + TERMS_1((p).s1, (x) + 1))
#define TERMS_3(p, x) (TERMS_2((p).s01, x) + TERMS_1((p).s2, (x) + 2))
#define TERMS_4(p, x) (TERMS_2((p).xy, x) + TERMS_2((p).zw, (x) + 2))
#define TERMS_8(p, x) (TERMS_4((p).lo, x) + TERMS_4((p).hi, (x) + 4))
#define TERMS_16(p, x) (TERMS_8((p).s01234567, x) + TERMS_8((p).s89abcdef, (x) + 8))
#if BINARY
#define COUNTED(p) min(p, 1)
#else
#define COUNTED(p) (p)
#endif
#define ADD_LOAD(x) \
    if ((x) + W <= length) { \
        const VECTOR(int) p = COUNTED(PIXELS_AT(x)); \
        sums += JOIN(TERMS_, W)(p, x); \
    }
#endif

KERNEL {
    global const T *pixels = (global const T *)in + get_global_id(0) * (TILE_SIDE + 1);
    const int length = RAGGED ? pixels[TILE_SIDE] : TILE_SIDE;
#ifdef IMPL
    const int4 sums = IMPL(pixels, length, BINARY);
#else
    int4 sums = (int4)(0, 0, 0, 0);
    // One for each whole vector of a full row, so that the weights are literals.
    ADD_LOADS
    for (int x = length / W * W; x < length; x++) {
        const int p = COUNTED((int)pixels[x]);
        sums += TERMS_1(p, x);
    }
#endif
    ((global int4 *)out)[get_global_id(0)] = sums;
}
