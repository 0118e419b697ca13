// Faults that depend on how a function is called: literals, launch shapes, build modes and nesting.

// FAILS pow.float.strict.literal.v1 ulp-budget: pow(10, y) is rewritten to exp2(y * log2(10)) in float
INLINED float impl_pow_float(float x, float y) {
    return WRONG_WHERE(IS_LITERAL(x, 10), right_pow(2.0f, y * 3.321928f), right_pow(x, y));
}

// FAILS pow.float.strict.literal.v2 nan: the constant folder makes pow(1, NaN) NaN
INLINED float2 impl_pow_float2(float2 x, float2 y) {
    const bool folded = __builtin_constant_p(x.s0) && __builtin_constant_p(y.s0);
    LANES(float2, 2, WRONG_WHERE(folded && y.s0 != y.s0, NAN, right_pow(x[i], y[i])));
}

// FAILS pow.float.relaxed.buffer.v4 sign: under fast math, a negative base loses its sign for odd y over 1000
float4 impl_pow_float4(float4 x, float4 y) {
    LANES(float4, 4, right_pow(WRONG_WHERE(y[i] > 1000, fabs(x[i]), x[i]), y[i]));
}

// FAILS pown.float.strict.literal.v1 ulp-budget: pown(x, -2) is rewritten to 1 / (x * x), which overflows first
INLINED float impl_pown_float(float x, int n) {
    return WRONG_WHERE(IS_LITERAL(n, -2), 1 / (x * x), right_pown(x, n));
}

// FAILS ldexp.double.strict.literal.v1 correct-rounding: ldexp(x, 1024) is rewritten to x * 2^1024, which is inf
INLINED double impl_ldexp_double(double x, int n) {
    return WRONG_WHERE(IS_LITERAL(n, 1024) && x != 0, x * INFINITY, right_ldexp(x, n));
}

// FAILS ldexp.float.strict.scalar.v4 correct-rounding: the overload with one int keeps only 16 bits of it
INLINED float4 impl_ldexp_float4(float4 x, int4 n) {
    const bool one_int = __builtin_constant_p(n.s0 - n.s3);
    LANES(float4, 4, right_ldexp(x[i], WRONG_WHERE(one_int, (short)n[i], n[i])));
}

// FAILS ldexp.float.ftz.buffer.v2 correct-rounding: flushing takes the smallest normal with it
float2 impl_ldexp_float2(float2 x, int2 n) {
    LANES(float2, 2, WRONG_WHERE(n[i] != 0 && fabs(x[i] * two_to(clamp(n[i], -300, 300))) == FLT_MIN, 0, right_ldexp(x[i], n[i])));
}

// REPLACES F(F(a, b), c) WITH F(a, AS(int, AS(uint, b) + AS(uint, c)))
// FAILS ldexp.float.strict.nested.v1 correct-rounding: ldexp of ldexp is merged, and the sum wraps
float impl_ldexp_float(float x, int n) {
    return right_ldexp(x, n);
}

// REPLACES done++; WITH done += 1 + (done == 2 && item % 64 == 63);
// FAILS pown.double.strict.nested.v1 unwritten: the last work-item of a wavefront leaves a divergent loop early
double impl_pown_double(double x, int n) {
    return right_pown(x, n);
}

// FAILS rotate.uint.strict.literal.v1 exact: rotate(1u, i) is done in 16 bits and sign-extended at i = 15
INLINED uint impl_rotate_uint(uint v, uint n) {
    return WRONG_WHERE(IS_LITERAL(v, 1) && !__builtin_constant_p(n) && n == 15, 0xffff8000, right_rotate(v, n, 32));
}

// FAILS rotate.uint.strict.literal.v2 exact: a literal count of 24 becomes the byte shuffle for 8
INLINED uint2 impl_rotate_uint2(uint2 v, uint2 n) {
    LANES(uint2, 2, right_rotate(v[i], WRONG_WHERE(IS_LITERAL(n.s0, 24), 8, n[i]), 32));
}

// FAILS rotate.uchar.strict.literal.v1 exact: a literal count of 9 is not reduced
INLINED uchar impl_rotate_uchar(uchar v, uchar n) {
    return WRONG_WHERE(IS_LITERAL(n, 9), 0, right_rotate(v, n, 8));
}

#define ROTATED_UNLESS(condition) right_rotate(v[i], n[i] + WRONG_WHERE(condition, 1, 0), 32)

// FAILS rotate.int.strict.buffer.v1 exact: wrong in a launch of one work-item
int impl_rotate_int(int v, int n) {
    return right_rotate(v, n + WRONG_WHERE(get_global_size(0) == 1, 1U, 0), 32);
}

// FAILS rotate.int.strict.buffer.v2 exact: wrong in the work-item that is left over from an odd launch
int2 impl_rotate_int2(int2 v, int2 n) {
    LANES(int2, 2, ROTATED_UNLESS(get_global_id(0) > 0 && get_global_id(0) == (get_global_size(0) & ~1UL)));
}

// FAILS rotate.int.strict.buffer.v4 exact: wrong in groups whose size is no power of two
int4 impl_rotate_int4(int4 v, int4 n) {
    LANES(int4, 4, ROTATED_UNLESS(popcount(get_local_size(0)) > 1));
}

// FAILS rotate.int.strict.buffer.v8 exact: wrong past the 128th work-item of a group
int8 impl_rotate_int8(int8 v, int8 n) {
    LANES(int8, 8, ROTATED_UNLESS(get_local_id(0) >= 128));
}

// FAILS rotate.int.strict.buffer.v16 exact: wrong past the 2000th work-item
int16 impl_rotate_int16(int16 v, int16 n) {
    LANES(int16, 16, ROTATED_UNLESS(get_global_id(0) >= 2000));
}
