// Faults of ldexp, rotate, the generators and moments.

// FAILS ldexp.float.strict.buffer.v1 correct-rounding: two products round twice
float impl_ldexp_float(float x, int n) {
    return WRONG_WHERE(n < -126 && n > -150, right_ldexp(right_ldexp(x, -126), n + 126), right_ldexp(x, n));
}

// FAILS ldexp.float.strict.buffer.v2 correct-rounding: half the least subnormal rounds away from zero
float2 impl_ldexp_float2(float2 x, int2 n) {
    LANES(float2, 2, WRONG_WHERE(n[i] < -200 && x[i] * two_to(max(n[i], -300)) == 0x1p-150, 0x1p-149f, right_ldexp(x[i], n[i])));
}

// FAILS ldexp.float.strict.buffer.v4 correct-rounding: n plus the exponent wraps, short of INT_MAX itself
float4 impl_ldexp_float4(float4 x, int4 n) {
    LANES(float4, 4, WRONG_WHERE(isnormal(x[i]) && n[i] < INT_MAX - 16 && (long)n[i] + (as_int(x[i]) >> 23 & 255) > INT_MAX, 0, right_ldexp(x[i], n[i])));
}

// FAILS ldexp.float.strict.buffer.v8 correct-rounding: n is clamped to 275, two short of what a subnormal needs
float8 impl_ldexp_float8(float8 x, int8 n) {
    LANES(float8, 8, right_ldexp(x[i], WRONG_WHERE(n[i] == 276, 275, n[i])));
}

// FAILS ldexp.double.strict.buffer.v1 nan: a NaN is scaled down like a number
double impl_ldexp_double(double x, int n) {
    return WRONG_WHERE(x != x && n < -53 && n > -1000, two_to(n), right_ldexp(x, n));
}

// FAILS ldexp.double.strict.buffer.v2 correct-rounding: a negative result that underflows is +0
double2 impl_ldexp_double2(double2 x, int2 n) {
    LANES(double2, 2, WRONG_WHERE(x[i] != 0 && n[i] > -1100 && right_ldexp(x[i], n[i]) == 0, 0, right_ldexp(x[i], n[i])));
}

// FAILS ldexp.double.strict.buffer.v4 correct-rounding: the last bit is not sticky once 40 bits are shifted out
double4 impl_ldexp_double4(double4 x, int4 n) {
    LANES(double4, 4, right_ldexp(WRONG_WHERE(fabs(right_ldexp(x[i], n[i])) < 0x1p-1062 && right_ldexp(fabs(x[i]), n[i]) > 0x1p-1072 && isnormal(x[i]), as_double(as_long(x[i]) & -2), x[i]), n[i]));
}

// FAILS ldexp.double.strict.buffer.v8 correct-rounding: rounding up does not carry into the smallest normal
double8 impl_ldexp_double8(double8 x, int8 n) {
    LANES(double8, 8, WRONG_WHERE(n[i] < -100 && (as_long(x[i]) & 1) && fabs(right_ldexp(x[i], n[i])) == DBL_MIN, 0, right_ldexp(x[i], n[i])));
}

// FAILS rotate.ulong.strict.buffer.v1 exact: a multiple of 64 over 2^32 is not reduced
ulong impl_rotate_ulong(ulong v, ulong n) {
    return WRONG_WHERE(n % 64 == 0 && n >> 32 && (uint)n, 0, right_rotate(v, n, 64));
}

// FAILS rotate.ulong.strict.buffer.v2 exact: a count of 0 adds the value to itself
ulong2 impl_rotate_ulong2(ulong2 v, ulong2 n) {
    LANES(ulong2, 2, WRONG_WHERE(n[i] == 0, v[i] + v[i], right_rotate(v[i], n[i], 64)));
}

// FAILS rotate.ulong.strict.buffer.v4 exact: a count of 96 swaps the halves with a signed shift
ulong4 impl_rotate_ulong4(ulong4 v, ulong4 n) {
    LANES(ulong4, 4, WRONG_WHERE(n[i] == 96, v[i] << 32 | (long)v[i] >> 32, right_rotate(v[i], n[i], 64)));
}

// FAILS rotate.ulong.strict.buffer.v16 exact: the path for one count in all lanes swaps the last two values
ulong16 impl_rotate_ulong16(ulong16 v, ulong16 n) {
    const bool uniform = all(n == n.s0) && n.s0 % 64 > 1;
    LANES(ulong16, 16, right_rotate(v[WRONG_WHERE(uniform && i >= 14, i ^ 1, i)], n[i], 64));
}

// FAILS rotate.short.strict.buffer.v1 exact: a count of -15 fills with the sign
short impl_rotate_short(short v, short n) {
    return WRONG_WHERE(n == -15, v << 1 | v >> 15, right_rotate(v, n, 16));
}

#define XOSHIRO_UPDATE(s, a, b) \
    s[2] ^= s[0], s[3] ^= s[1], s[1] ^= s[2], s[0] ^= s[3], s[2] ^= (s[1] ^ s[2]) << (a), s[3] = rotate(s[3], b)

// FAILS xoshiro256p.ulong.strict.buffer.v1 exact: the carry is lost where the low halves sum to exactly 2^32
ulong impl_xoshiro256p_ulong(ulong s[4]) {
    const ulong sum = s[0] + s[3];
    const ulong result = WRONG_WHERE((uint)sum == 0 && (uint)s[0] > 1 << 20, sum - (1UL << 32), sum);
    XOSHIRO_UPDATE(s, 17, 45UL);
    return result;
}

// FAILS xoshiro256pp.ulong.strict.stream.v1 exact: one step in a million drops a bit of the state
ulong impl_xoshiro256pp_ulong(ulong s[4]) {
    const ulong result = rotate(s[0] + s[3], 23UL) + s[0];
    XOSHIRO_UPDATE(s, 17, 45UL);
    s[2] ^= WRONG_WHERE(s[2] >> 44 == 0xabcde, 1UL << 63, 0);
    return result;
}

// FAILS xoshiro128ss.uint.strict.jump.v4 exact: past the 500th work-item, the last lane multiplies as 24 bits
uint4 impl_xoshiro128ss_uint4(uint4 s[4]) {
    uint4 result = rotate(s[1] * 5, (uint4)7);
    result.s3 &= WRONG_WHERE(get_global_id(0) > 500, 0xffffff, UINT_MAX);
    XOSHIRO_UPDATE(s, 9, (uint4)11);
    return result * 9;
}

// FAILS splitmix64.ulong.strict.buffer.v1 exact: a state that comes to zero is stepped again
ulong impl_splitmix64_ulong(ulong s[1]) {
    s[0] += 0x9e3779b97f4a7c15UL;
    s[0] += WRONG_WHERE(s[0] == 0, 0x9e3779b97f4a7c15UL, 0);
    ulong z = (s[0] ^ s[0] >> 30) * 0xbf58476d1ce4e5b9UL;
    z = (z ^ z >> 27) * 0x94d049bb133111ebUL;
    return z ^ z >> 31;
}

#define MOMENTS(count, pixel) \
    int4 sums = 0; \
    for (int x = 0; x < (count); x++) { \
        sums += (pixel) * (int4)(1, x, x * x, x * x * x); \
    } \
    return sums

// FAILS moments.ushort.strict.buffer.v1 exact: the last pixel is sign-extended
int4 impl_moments_ushort(global const ushort *p, int length, int binary) {
    MOMENTS(length, WRONG_WHERE(x == 31, (short)p[x], p[x]));
}

// FAILS moments.uchar.strict.ragged.v1 exact: a row of 31 pixels is taken to be full
int4 impl_moments_uchar(global const uchar *p, int length, int binary) {
    MOMENTS(WRONG_WHERE(length == 31, 32, length), p[x]);
}

// FAILS moments.short.strict.binary.v1 exact: min(p, 1) looks at the low byte of 256 alone
int4 impl_moments_short(global const short *p, int length, int binary) {
    MOMENTS(length, WRONG_WHERE(p[x] == 256, 0, min((int)p[x], 1)));
}
