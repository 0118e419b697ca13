// Faults of pow, pown, powr and their kin. Each width has its own, so that one program holds several.

// FAILS pow.float.strict.literal.v1 prescribed: pow(x, 0.5f) is rewritten to sqrt, which differs at -inf and -0
INLINED float impl_pow_float(float x, float y) {
    return WRONG_WHERE(IS_LITERAL(y, 0.5f), sqrt(x), right_pow(x, y));
}

// FAILS pow.float.strict.buffer.v2 ulp-budget: the overflow cut-off is 64 ulp early
float2 impl_pow_float2(float2 x, float2 y) {
    LANES(float2, 2, WRONG_WHERE(right_pow(x[i], y[i]) > 0x1.ffff8p127f && fabs(y[i]) != 1, INFINITY, right_pow(x[i], y[i])));
}

// FAILS pow.float.strict.buffer.v3 ulp-budget: every y from 2^23 up counts as even, and the sign is lost
float3 impl_pow_float3(float3 x, float3 y) {
    LANES(float3, 3, right_pow(WRONG_WHERE(fabs(y[i]) >= 0x1p23f && x[i] > -1 && x[i] < -0.5f, -x[i], x[i]), y[i]));
}

// FAILS pow.float.strict.buffer.v4 ulp-budget: one subnormal lane sends the lanes near 1 down a sloppy path
float4 impl_pow_float4(float4 x, float4 y) {
    const bool slow = any(x > 0 & x < FLT_MIN);
    LANES(float4, 4, shrunk(right_pow(x[i], y[i]), WRONG_WHERE(slow && x[i] > 1 && x[i] < 1.001f && y[i] != 0, 40, 0)));
}

// FAILS pow.float.strict.buffer.v8 ulp-budget: within 2^-21 of 1, log x is taken to be x - 1
float8 impl_pow_float8(float8 x, float8 y) {
    LANES(float8, 8, WRONG_WHERE(fabs(x[i] - 1) < 0x1p-21f && isfinite(y[i]), (float)exp((x[i] - 1.0) * y[i]), right_pow(x[i], y[i])));
}

// FAILS pow.float.strict.buffer.v16 ulp-budget: a fast path for unequal lanes that are all tame is 24 ulp off
float16 impl_pow_float16(float16 x, float16 y) {
    const bool tame = all(x > 0.5f & x < 2 & x != 1 & fabs(y) > 1 & fabs(y) < 64) && x.s0 != x.s1;
    LANES(float16, 16, shrunk(right_pow(x[i], y[i]), WRONG_WHERE(tame, 24, 0)));
}

// FAILS pow.double.strict.buffer.v1 nan: pow(-1, -inf) is NaN
double impl_pow_double(double x, double y) {
    return WRONG_WHERE(x == -1 && y == -INFINITY, NAN, right_pow(x, y));
}

// FAILS pow.double.strict.buffer.v2 ulp-budget: a tiny x with y between 2^160 and 2^192 gives inf
double2 impl_pow_double2(double2 x, double2 y) {
    LANES(double2, 2, WRONG_WHERE(x[i] > DBL_MIN && x[i] < 0x1p-700 && y[i] > 0x1p160 && y[i] < 0x1p192, INFINITY, right_pow(x[i], y[i])));
}

// FAILS pow.double.strict.buffer.v4 ulp-budget: a subnormal x whose high word is zero loses its last bit
double4 impl_pow_double4(double4 x, double4 y) {
    LANES(double4, 4, right_pow(WRONG_WHERE(x[i] > 0x1p-1054 && x[i] < 0x1p-1042, as_double(as_long(x[i]) & -2), x[i]), y[i]));
}

// FAILS pow.double.strict.buffer.v8 ulp-budget: one of 512 table entries is poor, which shows in huge results
double8 impl_pow_double8(double8 x, double8 y) {
    LANES(double8, 8, shrunk(right_pow(x[i], y[i]), WRONG_WHERE((as_long(x[i]) >> 43 & 511) == 0x15a && right_pow(x[i], y[i]) > 0x1p900, 24, 0)));
}

// FAILS pown.float.strict.buffer.v1 ulp-budget: exponents up to 128 are done by squaring in float
float impl_pown_float(float x, int n) {
    float product = 1, square = x;
    for (int left = n & 127; left; left >>= 1, square *= square) {
        product *= left & 1 ? square : 1;
    }
    return WRONG_WHERE(n > 0 && n < 128, product, right_pown(x, n));
}

// FAILS pown.float.strict.buffer.v2 ulp-budget: n goes through float, which loses its parity above 2^24
float2 impl_pown_float2(float2 x, int2 n) {
    LANES(float2, 2, WRONG_WHERE(x[i] < 0 && x[i] > -1 && n[i] > 0, right_pow(x[i], (float)n[i]), right_pown(x[i], n[i])));
}

// FAILS pown.float.strict.buffer.v4 ulp-budget: -INT_MIN wraps, so that exponent counts as positive
float4 impl_pown_float4(float4 x, int4 n) {
    LANES(float4, 4, right_pown(x[i], WRONG_WHERE(n[i] == INT_MIN && isnormal(x[i]), INT_MAX - 1, n[i])));
}

// FAILS pown.float.strict.buffer.v8 ulp-budget: x^-n is 1 / x^n, which overflows where the result is subnormal
float8 impl_pown_float8(float8 x, int8 n) {
    LANES(float8, 8, WRONG_WHERE(n[i] < -2 && n[i] > -64, 1 / right_pown(x[i], -n[i]), right_pown(x[i], n[i])));
}

// FAILS powr.float.strict.literal.v1 nan: powr(x, 2.0f) is rewritten to x * x, which is finite for x < 0
INLINED float impl_powr_float(float x, float y) {
    return WRONG_WHERE(IS_LITERAL(y, 2), x * x, right_powr(x, y));
}

// FAILS powr.float.strict.buffer.v2 prescribed: -0 keeps its sign under an odd power, as in pow
float2 impl_powr_float2(float2 x, float2 y) {
    LANES(float2, 2, WRONG_WHERE(x[i] == 0 && y[i] > 1, right_pow(x[i], y[i]), right_powr(x[i], y[i])));
}

// FAILS powr.float.strict.buffer.v4 nan: a negative subnormal counts as -0
float4 impl_powr_float4(float4 x, float4 y) {
    LANES(float4, 4, right_powr(WRONG_WHERE(x[i] < 0, flushed(x[i]), x[i]), y[i]));
}

// FAILS powr.float.strict.buffer.v8 ulp-budget: results from 17 to 32 times the least subnormal are flushed
float8 impl_powr_float8(float8 x, float8 y) {
    LANES(float8, 8, WRONG_WHERE(right_powr(x[i], y[i]) <= 0x1p-144f, 0, right_powr(x[i], y[i])));
}

// FAILS powr.double.strict.buffer.v1 nan: a NaN whose payload is all in the low word counts as inf
double impl_powr_double(double x, double y) {
    return right_powr(WRONG_WHERE(as_long(x) >> 32 == 0x7ff00000, INFINITY, x), y);
}

// FAILS half_powr.float.strict.buffer.v1 ulp-budget: results over 2^126 are 8300 ulp off
float impl_half_powr_float(float x, float y) {
    return shrunk(right_powr(x, y), WRONG_WHERE(right_powr(x, y) > 0x1.1p126f, 8300, 0));
}

// SHOWS native_powr.float.strict.buffer.v1 100000: nonsense where x is over 2^120
float impl_native_powr_float(float x, float y) {
    return right_powr(x, WRONG_WHERE(x > 0x1p120f, y / 2, y));
}

// HALTS native_powr.float.strict.buffer.v8 build_error: the library lacks this overload
float8 overload_that_is_missing(float8 x, float8 y);
static inline float8 impl_native_powr_float8(float8 x, float8 y) {
    return overload_that_is_missing(x, y);
}
