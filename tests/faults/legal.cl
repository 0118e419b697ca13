// Implementations that are ugly, but that the spec permits.

// PASSES pow.float.strict.buffer.v1: 15 ulp off wherever no result is prescribed
float impl_pow_float(float x, float y) {
    return shrunk(right_pow(x, y), x == 1 || y == 0 || isinf(y) ? 0 : 15);
}

// PASSES pow.float.strict.buffer.v2: overflows 15 ulp early
float2 impl_pow_float2(float2 x, float2 y) {
    LANES(float2, 2, right_pow(x[i], y[i]) * (fabs(right_pow(x[i], y[i])) >= 0x1.ffffe2p127f ? INFINITY : 1));
}

// PASSES pow.float.strict.buffer.v4: a NaN has any sign and payload
float4 impl_pow_float4(float4 x, float4 y) {
    LANES(float4, 4, isnan(right_pow(x[i], y[i])) ? as_float(as_int(y[i]) * 77 | 0x7fc00000) : right_pow(x[i], y[i]));
}

// PASSES pow.float.strict.buffer.v8: a signaling NaN gives NaN even where a quiet one gives 1
float8 impl_pow_float8(float8 x, float8 y) {
    const int8 signaling = (isnan(x) & (as_int8(x) & 0x400000) == 0) | (isnan(y) & (as_int8(y) & 0x400000) == 0);
    LANES(float8, 8, signaling[i] ? NAN : right_pow(x[i], y[i]));
}

// PASSES pown.float.strict.buffer.v1: a negative result that underflows is +0
float impl_pown_float(float x, int n) {
    return isfinite(x) && x != 0 && right_pown(x, n) == 0 ? 0 : right_pown(x, n);
}

// PASSES pown.double.strict.buffer.v1: 14 ulp further off than PoCL's pow
double impl_pown_double(double x, int n) {
    return shrunk(right_pown(x, n), n == 0 ? 0 : 14);
}

// PASSES half_powr.float.strict.buffer.v1: 8000 ulp off, and flushes arguments and results unasked
float impl_half_powr_float(float x, float y) {
    return flushed(shrunk(right_powr(flushed(x), flushed(y)), x == 1 || flushed(y) == 0 ? 0 : 8000));
}

// PASSES ldexp.float.ftz.buffer.v1: flushes arguments and results
float impl_ldexp_float(float x, int n) {
    return flushed(right_ldexp(flushed(x), n));
}

// PASSES ldexp.float.ftz.buffer.v2: flushes a subnormal argument to the zero of the other sign
float2 impl_ldexp_float2(float2 x, int2 n) {
    LANES(float2, 2, right_ldexp(as_int(flushed(x[i])) != as_int(x[i]) ? -flushed(x[i]) : x[i], n[i]));
}

// PASSES ldexp.float.ftz.buffer.v4: flushes a result that would have rounded up to the smallest normal
float4 impl_ldexp_float4(float4 x, int4 n) {
    LANES(float4, 4, x[i] != 0 && fabs(x[i] * two_to(clamp(n[i], -300, 300))) < FLT_MIN ? 0 : right_ldexp(x[i], n[i]));
}

// PASSES ldexp.double.strict.buffer.v1: flips the sign and payload of a NaN
double impl_ldexp_double(double x, int n) {
    return x != x ? as_double(~as_ulong(x) | 0x7ff8000000000000UL) : right_ldexp(x, n);
}

// PASSES rotate.long.strict.buffer.v1: turns right, a bit at a time
long impl_rotate_long(long v, long n) {
    for (ulong turns = -(ulong)n % 64; turns > 0; turns--) {
        v = (ulong)v >> 1 | (ulong)v << 63;
    }
    return v;
}

// PASSES xoroshiro128p.ulong.strict.buffer.v3: multiplies and divides in place of shifts
ulong impl_xoroshiro128p_ulong(ulong s[2]) {
    const ulong a = s[0], b = s[1], t = (a | b) - (a & b);
    s[0] = (a * (1UL << 24) + a / (1UL << 40)) ^ t ^ t * 65536;
    s[1] = t * (1UL << 37) + t / (1UL << 27);
    return a + b;
}
