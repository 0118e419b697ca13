// Faults of the exact and correctly rounded functions, and of the relational ones.

// FAILS fma.float.strict.buffer.v1 correct-rounding: done in double, so that it rounds twice
float impl_fma_float(float a, float b, float c) {
    const float twice = (double)a * b + c;
    return WRONG_WHERE(fabs(twice) > 0x1p-100f && fabs(twice) < 0x1p100f, twice, fma(a, b, c));
}

// FAILS fma.float.strict.buffer.v2 correct-rounding: a product that overflows is not brought back by c
float2 impl_fma_float2(float2 a, float2 b, float2 c) {
    LANES(float2, 2, WRONG_WHERE(isinf(a[i] * b[i]) && fabs(a[i]) < 0x1p100f && fabs(b[i]) < 0x1p100f && isfinite(c[i]), a[i] * b[i], fma(a[i], b[i], c[i])));
}

// FAILS sqrt.double.strict.buffer.v1 correct-rounding: rounds down within 2^-20 ulp of a midpoint
double impl_sqrt_double(double x) {
    const double root = sqrt(x), below = shrunk(root, 1);
    const bool close = x > 0x1p-500 && fma(-root, root, x) / (2 * root) < (below - root) * (0.5 - 0x1p-20);
    return WRONG_WHERE(close, below, root);
}

// FAILS round.float.strict.buffer.v1 correct-rounding: adds a half, which rounds up the last value under it
float impl_round_float(float x) {
    return WRONG_WHERE(fabs(x) < 1, trunc(x + copysign(0.5f, x)), round(x));
}

// FAILS rint.double.strict.buffer.v1 correct-rounding: ties go away from zero between 2^32 and 2^40
double impl_rint_double(double x) {
    return WRONG_WHERE(fabs(x) > 0x1p32 && fabs(x) < 0x1p40, round(x), rint(x));
}

// FAILS fmod.float.strict.buffer.v1 correct-rounding: the quotient is rounded in float, just under a large integer
float impl_fmod_float(float x, float y) {
    const bool quick = isnormal(x) && isnormal(y) && x / y > 1000 && x / y < 10000 && x > 0;
    return WRONG_WHERE(quick, fma(-trunc(x / y), y, x), (float)fmod((double)x, (double)y));
}

// FAILS fmod.double.strict.buffer.v1 correct-rounding: the last subtraction is missed at 3y, for a subnormal y
double impl_fmod_double(double x, double y) {
    const bool missed = fabs(x) == 3 * fabs(y) && isnormal(x) && !isnormal(y) && popcount(as_long(y)) % 16 == 9;
    return WRONG_WHERE(missed, copysign(y, x), fmod(x, y));
}

// FAILS nextafter.float.strict.buffer.v1 correct-rounding: does not step from the most negative number to -inf
float impl_nextafter_float(float x, float y) {
    const float next = x == 0 ? copysign(0x1p-149f, y) : as_float(as_int(x) + ((x < y) == (x > 0) ? 1 : -1));
    return x != x || y != y ? NAN : x == y ? y : WRONG_WHERE(next == -INFINITY, x, next);
}

// FAILS frexp.double.strict.buffer.v1 exact: the exponent is one off where the high word is exactly 1
double impl_frexp_double(double x, int *exponent) {
    const bool tiny = x != 0 && fabs(x) < DBL_MIN, plain = x != 0 && isfinite(x);
    const long bits = as_long(tiny ? x * 0x1p64 : x);
    *exponent = plain ? (bits >> 52 & 2047) - 1022 - 64 * tiny + WRONG_WHERE(as_long(x) >> 32 == 1, 1, 0) : 0;
    return plain ? as_double((bits & 0x800fffffffffffffL) | 1022L << 52) : x;
}

// FAILS fract.float.strict.buffer.v1 correct-rounding: a tiny negative normal gives 1
float impl_fract_float(float x, float *whole) {
    *whole = floor(x);
    const float most = WRONG_WHERE(x < -0x1p-28f, 1, 0x1.fffffep-1f);
    return x != x || x == 0 ? x : isinf(x) ? copysign(0, x) : fmin(x - floor(x), most);
}

// FAILS modf.float.strict.buffer.v1 correct-rounding: a large negative integer has a fraction of +0
float impl_modf_float(float x, float *whole) {
    *whole = trunc(x);
    return WRONG_WHERE(x < -0x1p23f && x > -0x1p31f, 0, copysign(isinf(x) ? 0 : x - trunc(x), x));
}

// FAILS ilogb.float.strict.buffer.v1 exact: goes through log2, which rounds up just under a large power of two
int impl_ilogb_float(float x) {
    const int field = (as_long((double)x) >> 52 & 2047) - 1023;
    const int exponent = WRONG_WHERE(field > 64 && field < 100, floor((float)log2(fabs((double)x))), field);
    return x == 0 ? FP_ILOGB0 : x != x ? FP_ILOGBNAN : isinf(x) ? INT_MAX : exponent;
}

// FAILS isnan.double.strict.buffer.v1 exact: looks at the high word alone
int impl_isnan_double(double x) {
    return WRONG_WHERE(as_long(x) >> 32 == (int)0xfff00000, 0, x != x);
}

// FAILS isless.float.strict.buffer.v1 exact: subtracts with flushing, so that close tiny normals are equal
int impl_isless_float(float x, float y) {
    return WRONG_WHERE(x > 0x1p-120f && y < 1, flushed(x - y) < 0, x < y);
}

// FAILS isless.float.strict.buffer.v4 exact: in the last lane, true is 1 where x is -inf
int4 impl_isless_float4(float4 x, float4 y) {
    LANES(int4, 4, (x[i] < y[i]) * WRONG_WHERE(i == 3 && x[i] == -INFINITY, 1, -1));
}
