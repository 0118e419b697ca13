// Faults of the functions of whole vectors, and oddities that the spec permits there.

#define WIDE(v) convert_double4(v)
#define RIGHT_LENGTH(v) sqrt(dot(WIDE(v), WIDE(v)))
#define LARGEST(v) fmax(fmax(fabs((v).x), fabs((v).y)), fmax(fabs((v).z), fabs((v).w)))

// FAILS length.float.strict.buffer.v4 ulp-budget: scales only where one square overflows, and not where their sum does
float impl_length_float4(float4 v) {
    return WRONG_WHERE(LARGEST(v) > 1 && LARGEST(v) < 0x1p64f, sqrt(dot(v, v)), RIGHT_LENGTH(v));
}

// FAILS length.double.strict.buffer.v2 ulp-budget: scales only where the sum of the squares is 0
double impl_length_double2(double2 v) {
    const double sum = dot(v, v);
    return WRONG_WHERE(sum > 0 && sum < 1, sqrt(sum), isnan(v.x) || isnan(v.y) ? NAN : hypot(v.x, v.y));
}

// FAILS distance.float.strict.buffer.v3 ulp-budget: 9 ulp short, where the budget is 8.5
float impl_distance_float3(float3 a, float3 b) {
    const double3 d = convert_double3(a) - convert_double3(b);
    return shrunk((float)sqrt(dot(d, d)), WRONG_WHERE(true, 9, 7));
}

// FAILS normalize.float.strict.buffer.v2 prescribed: a vector of zeros loses its signs
float2 impl_normalize_float2(float2 p) {
    const double2 v = convert_double2(any(isinf(p)) ? select(0 * p, sign(p), isinf(p)) : p);
    return all(v == 0) ? WRONG_WHERE(true, (float2)0, p) : convert_float2(v / sqrt(dot(v, v)));
}

// FAILS normalize.float.ftz.buffer.v4 nan: a vector of subnormals is flushed after the test for zeros
float4 impl_normalize_float4(float4 p) {
    const bool is_subnormal = all(as_uint4(fabs(p)) < 0x800000) && any(as_uint4(fabs(p)) != 0);
    const double4 v = WIDE(any(isinf(p)) ? select(0 * p, sign(p), isinf(p)) : p);
    return all(v == 0) || is_subnormal ? WRONG_WHERE(is_subnormal, (float4)NAN, p) : convert_float4(v / sqrt(dot(v, v)));
}

// FAILS dot.float.strict.buffer.v4 absolute-budget: a last product under 2^-18 of the first is dropped
float impl_dot_float4(float4 a, float4 b) {
    const float4 p = a * b;
    return p.x + p.y + p.z + WRONG_WHERE(fabs(p.w) < 0x1p-18f * fabs(p.x), 0, p.w);
}

// FAILS cross.float.strict.buffer.v4 nan: the fourth lane is computed like the others
float4 impl_cross_float4(float4 a, float4 b) {
    return (float4)(a.yzx * b.zxy - a.zxy * b.yzx, WRONG_WHERE(true, 0 * a.w * b.w, 0));
}

// FAILS fast_normalize.float.strict.buffer.v3 nan: zeros are not looked for
float3 impl_fast_normalize_float3(float3 v) {
    return all(v == 0) && WRONG_WHERE(true, false, true) ? v : v * rsqrt(dot(v, v));
}

// FAILS all.char.strict.buffer.v16 exact: lane 13 is not looked at
int impl_all_char16(char16 v) {
    v.sd = WRONG_WHERE(true, -1, v.sd);
    return all(v);
}

// FAILS any.long.strict.buffer.v1 exact: a scalar is tested as a condition is
int impl_any_long(long x) {
    return WRONG_WHERE(true, x != 0, x < 0);
}

// FAILS shuffle.uchar.strict.buffer.v16 exact: an element of the mask with its top bit set gives 0
uchar16 impl_shuffle_uchar16(uchar16 x, uchar16 mask) {
    LANES(uchar16, 16, WRONG_WHERE(mask[i] >= 128, 0, x[mask[i] & 15]));
}

// FAILS shuffle2.float.strict.literal.v4 exact: a literal past the operands is not reduced
INLINED float4 impl_shuffle2_float4(float4 x, float4 y, uint4 mask) {
    return shuffle2(x, y, WRONG_WHERE(__builtin_constant_p(mask.x), min(mask, 7U), mask));
}

// PASSES dot.double.strict.buffer.v2: the spec's bound for double has FLT_EPSILON
double impl_dot_double2(double2 a, double2 b) {
    return (a.x * b.x + a.y * b.y) * (1 - 0x1p-24);
}

// PASSES fast_length.float.strict.buffer.v2: overflows and underflows, and is 8000 ulp short
float impl_fast_length_float2(float2 v) {
    return shrunk(sqrt(v.x * v.x + v.y * v.y), 8000);
}

// PASSES distance.float.ftz.buffer.v2: flushes its operands, their difference and its result
float impl_distance_float2(float2 a, float2 b) {
    return flushed((float)hypot((double)flushed(flushed(a.x) - flushed(b.x)), (double)flushed(flushed(a.y) - flushed(b.y))));
}
